//! Openings that favour neither side, as far as that can be known.

use std::collections::HashSet;

use connect4_engine::{Assessment, Engine};
use connect4_protocol::{Column, Game, Rules};
use fastrand::Rng;

use crate::engines::within;

const FEWEST_DISCS: usize = 4;
/// The opening book ends here, so under the ordinary rules nothing has to be searched.
const MOST_DISCS: usize = 8;
/// How many drawn ones the ordinary rules have with that many discs.
pub(super) const MOST: usize = 7344;
/// With no book, this many are looked at for each that is needed, within `SPARE`.
const SPARE_FOR_EACH: usize = 3;
const SPARE: (usize, usize) = (30, 300);
/// About the milliseconds that each is searched for.
const WORK: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Judged {
    pub(super) game: Game,
    pub(super) fairness: Fairness,
}

/// The fairest first. The number is the size of the lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fairness {
    Drawn,
    Estimated(u16),
    Decided(u16),
}

/// Positions of which no two are equal or mirror images. They all have the same number of discs,
/// as few as will do, so none leads to another. The error says that the board has too few.
pub(super) fn choose(
    engine: &mut Engine,
    rules: Rules,
    (count, seed): (usize, u64),
    stop: &dyn Fn() -> bool,
) -> Result<Vec<Judged>, String> {
    let mut rng = Rng::with_seed(seed);
    let mut openings = match rules.is_default() {
        true => drawn(engine, count),
        false => fairest(engine, rules, count, &mut rng, stop)?,
    };
    rng.shuffle(&mut openings);
    openings.truncate(count);
    // Otherwise most would lie on the left, where the walk meets them first.
    for opening in openings.iter_mut().filter(|_| rng.bool()) {
        opening.game = mirror(&opening.game);
    }
    Ok(openings)
}

fn drawn(book: &mut Engine, count: usize) -> Vec<Judged> {
    let games = shallowest(Rules::default(), count, |game| book.score(game.board()) == 0);
    games.into_iter().map(|game| Judged { game, fairness: Fairness::Drawn }).collect()
}

/// The best of a random sample, by a short search of each.
fn fairest(
    engine: &mut Engine,
    rules: Rules,
    count: usize,
    rng: &mut Rng,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<Judged>, String> {
    let sample = count + (count * SPARE_FOR_EACH).clamp(SPARE.0, SPARE.1);
    let mut games = shallowest(rules, sample, |_| true);
    if games.len() < count {
        let most = 2 * games.len();
        return Err(format!(
            "--games is {most} at most on {rules}, since no opening is used twice"
        ));
    }
    rng.shuffle(&mut games);
    let judge = |game: Game| {
        let fairness = match engine.assess(&game, within(WORK, stop)) {
            Assessment::Exact(0) => Fairness::Drawn,
            Assessment::Exact(score) => Fairness::Decided(score.unsigned_abs()),
            Assessment::Estimate(-100 | 100) => Fairness::Decided(u16::MAX),
            Assessment::Estimate(lead) => Fairness::Estimated(lead.unsigned_abs()),
        };
        Judged { game, fairness }
    };
    let mut openings =
        Vec::from_iter(games.into_iter().take(sample).take_while(|_| !stop()).map(judge));
    openings.sort_by_key(|opening| opening.fairness);
    openings.truncate(count);
    Ok(openings)
}

/// All fit positions with the fewest discs that give `count` of them.
fn shallowest(rules: Rules, count: usize, mut is_fit: impl FnMut(&Game) -> bool) -> Vec<Game> {
    let (mut positions, mut fit) = (vec![Game::new(rules)], Vec::new());
    for discs in 1..=MOST_DISCS {
        positions = successors(&positions);
        fit = Vec::from_iter(positions.iter().copied().filter(&mut is_fit));
        if discs >= FEWEST_DISCS && fit.len() >= count {
            break;
        }
    }
    fit
}

fn successors(positions: &[Game]) -> Vec<Game> {
    let mut seen = HashSet::new();
    let mut next = Vec::new();
    for position in positions {
        for column in position.rules().size().each_column() {
            let mut game = *position;
            if game.play(column).is_ok() && !game.is_over() && seen.insert(game.board()) {
                seen.insert(mirror(&game).board());
                next.push(game);
            }
        }
    }
    next
}

/// An opening has no pops.
fn mirror(game: &Game) -> Game {
    let (mut image, columns) = (Game::new(game.rules()), game.rules().size().columns());
    for drop in game.moves() {
        let opposite = Column::ALL[usize::from(columns - drop.column().number())];
        image.play(opposite).expect("the rules are symmetric");
    }
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(rules: Rules, count: usize, seed: u64) -> Vec<Game> {
        let openings = choose(&mut Engine::with_books(1 << 20), rules, (count, seed), &|| false);
        openings.unwrap().iter().map(|opening| opening.game).collect()
    }

    #[test]
    fn openings_are_drawn_distinct_and_chosen_by_the_seed() {
        let mut solver = Engine::with_books(1 << 20);
        let (ordinary, small) = (Rules::default(), Rules::on("4x4".parse().unwrap(), false));
        for (rules, count) in [(ordinary, 1), (ordinary, 100), (ordinary, 1000), (small, 10)] {
            let openings = games(rules, count, 7);
            let mut boards = HashSet::new();
            for opening in &openings {
                assert_eq!(solver.score(opening.board()), 0, "{opening}");
                assert!(boards.insert(opening.board()), "{opening}");
                boards.insert(mirror(opening).board());
            }
            assert_eq!(openings.len(), count);
            assert_eq!(openings, games(rules, count, 7));
            assert_ne!(openings, games(rules, count, 8));
        }
    }

    #[test]
    fn the_most_is_all_that_there_are() {
        assert_eq!(games(Rules::default(), 100_000, 1).len(), MOST);
    }
}
