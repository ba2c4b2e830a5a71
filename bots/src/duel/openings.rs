//! Openings that favour neither side.

use std::collections::HashSet;

use connect4_engine::Engine;
use connect4_protocol::{Column, Game};
use fastrand::Rng;

const FEWEST_DISCS: usize = 4;
/// The opening book ends here, so nothing has to be searched.
const MOST_DISCS: usize = 8;
/// How many there are with that many discs.
pub(super) const MOST: usize = 7344;

/// Positions that are drawn with best play, of which no two are equal or mirror images. They all
/// have the same number of discs, as few as will do, so none leads to another.
pub(super) fn choose(count: usize, seed: u64) -> Vec<Game> {
    let mut book = Engine::with_books(1 << 20);
    let mut positions = vec![Game::default()];
    let mut drawn = Vec::new();
    for discs in 1..=MOST_DISCS {
        positions = successors(&positions);
        drawn = Vec::from_iter(positions.iter().filter(|it| book.score(it.board()) == 0).copied());
        if discs >= FEWEST_DISCS && drawn.len() >= count {
            break;
        }
    }
    let mut rng = Rng::with_seed(seed);
    rng.shuffle(&mut drawn);
    // Otherwise most would lie on the left, where the walk meets them first.
    let either_way = |game: &Game| if rng.bool() { mirror(game) } else { *game };
    drawn.iter().take(count).map(either_way).collect()
}

fn successors(positions: &[Game]) -> Vec<Game> {
    let mut seen = HashSet::new();
    let mut next = Vec::new();
    for position in positions {
        for column in position.rules().size().each_column() {
            let mut game = *position;
            if game.play(column).is_ok() && !game.board().is_over() && seen.insert(game.board()) {
                seen.insert(mirror(&game).board());
                next.push(game);
            }
        }
    }
    next
}

fn mirror(game: &Game) -> Game {
    let mut image = Game::default();
    for column in game.moves().map(|it| it.column()) {
        image.play(Column::ALL[6 - column.index()]).expect("the rules are symmetric");
    }
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn openings_are_drawn_distinct_and_chosen_by_the_seed() {
        let mut solver = Engine::with_books(1 << 20);
        for count in [1, 100, 1000] {
            let openings = choose(count, 7);
            let mut boards = HashSet::new();
            for opening in &openings {
                assert_eq!(solver.score(opening.board()), 0, "{opening}");
                assert!(boards.insert(opening.board()), "{opening}");
                boards.insert(mirror(opening).board());
            }
            assert_eq!(openings.len(), count);
            assert_eq!(openings, choose(count, 7));
            assert_ne!(openings, choose(count, 8));
        }
    }

    #[test]
    fn the_most_is_all_that_there_are() {
        assert_eq!(choose(100_000, 1).len(), MOST);
    }
}
