//! The levels, the timed search and the swap rule on other boards.

use connect4_engine::{Assessment, Engine, Level};
use connect4_protocol::{Game, Rules, Seat, Start};
use fastrand::Rng;

use crate::{TABLE_BYTES, after, game, rules, sizes};

/// Plays to the end, or until a side calls the tie. A timed level gets little time.
fn play(engine: &mut Engine, rules: Rules, levels: [Level; 2], seed: u64) -> Game {
    let mut game = Game::new(rules);
    loop {
        let level = levels[game.board().turn().index()];
        let stop = after(if level.is_timed(rules) { 4 } else { u32::MAX });
        match engine.try_choose(&game, level, seed, stop).expect("an answer") {
            Some(chosen) => game.play(chosen).expect("a legal move"),
            None => return game,
        }
    }
}

fn with_swap(name: &str, moves: &str) -> Game {
    let rules = rules(name);
    let rules = Rules::new(rules.size(), rules.pop_out(), Start::Swap).expect("possible rules");
    Game::parse(rules, moves).expect("a legal game")
}

#[test]
fn every_level_plays_every_board_to_the_end() {
    let mut engine = Engine::with_books(TABLE_BYTES);
    for rules in sizes().flat_map(|size| [false, true].map(|pops| Rules::on(size, pops))) {
        for levels in [
            [Level::Random, Level::Medium],
            [Level::Hard, Level::Easy],
            [Level::Easy, Level::Perfect],
        ] {
            let game = play(&mut engine, rules, levels, 1);
            assert!(game.is_over() || game.can_call_tie(), "{levels:?}: {game:?}");
        }
    }
}

#[test]
fn each_level_beats_the_one_below_on_a_large_board_and_in_pop_out() {
    let mut engine = Engine::new(1 << 20);
    for name in ["9x7", "7x6 PopOut"] {
        for pair in Level::ALL.windows(2) {
            let mut lead = 0;
            for (seed, seat) in (0..12).zip(Seat::BOTH.into_iter().cycle()) {
                let levels = Seat::BOTH.map(|it| pair[usize::from(it == seat)]);
                let winner = play(&mut engine, rules(name), levels, seed).board().winner();
                lead += winner.map_or(0, |winner| if winner == seat { 1 } else { -1 });
            }
            println!("{name}: {} leads {} by {lead} in 12 games", pair[1], pair[0]);
            assert!(lead >= 4, "{name}: {pair:?}");
        }
    }
}

#[test]
fn only_the_top_level_is_timed_and_only_where_it_cannot_be_perfect() {
    let names = ["7x6", "6x5", "4x4 PopOut", "9x7", "7x7", "7x6 PopOut"];
    let top = names.map(|name| Level::Perfect.name_under(rules(name)));
    assert_eq!(top, ["perfect", "perfect", "perfect", "strongest", "strongest", "strongest"]);
    assert_eq!("strongest".parse(), Ok(Level::Perfect));
    assert_eq!(Level::Hard.name_under(rules("9x9")), "hard");
}

#[test]
fn a_timed_level_answers_as_soon_as_it_is_stopped() {
    for name in ["9x9", "9x9 PopOut"] {
        let mut asked = 0;
        let chosen = Engine::new(0).try_choose(&game(name, "445"), Level::Perfect, 0, || {
            asked += 1;
            true
        });
        // Anything else lets three in a row be made with both ends free.
        assert!(["3", "6"].contains(&&*chosen.unwrap().unwrap().to_string()), "{name}");
        assert_eq!(asked, 1);
    }
}

#[test]
fn an_assessment_is_exact_only_once_it_is_proved() {
    let mut engine = Engine::new(TABLE_BYTES);
    assert_eq!(engine.assess(&game("9x9", "4455"), after(5)), Assessment::Exact(38));
    assert_eq!(engine.assess(&game("9x9", "4455326"), || true), Assessment::Exact(-38));
    for name in ["7x6", "9x7", "9x9 PopOut"] {
        // The first player has the middle, and the second has the corners.
        let last = rules(name).size().columns();
        let [good, bad] = [format!("414{last}"), format!("14{last}4")].map(|moves| {
            match engine.assess(&game(name, &moves), after(2)) {
                Assessment::Estimate(value) | Assessment::Exact(value) => value,
            }
        });
        assert!(good > 0 && good > bad, "{name}: {good} and {bad}");
        let start = engine.assess(&game(name, ""), after(2));
        assert!(matches!(start, Assessment::Estimate(-99..=99)), "{name}: {start:?}");
    }
}

#[test]
fn slices_end_in_the_exact_score_and_never_claim_a_false_win() {
    let mut rng = Rng::with_seed(31);
    let (mut engine, mut judge) = (Engine::new(TABLE_BYTES), Engine::new(TABLE_BYTES));
    let mut estimates = 0;
    for seed in (0..6).map(|_| rng.u64(..)) {
        let played = play(&mut engine, rules("8x6"), [Level::Hard; 2], seed);
        let Some(game) = played.at(17) else { continue };
        let score = judge.score(game.board());
        engine.clear();
        while let Assessment::Estimate(value) = engine.assess(&game, after(5)) {
            assert!(value.abs() < 100 || value.signum() == score.signum(), "{game:?}");
            estimates += 1;
        }
        assert_eq!(engine.assess(&game, after(5)), Assessment::Exact(score));
        let chosen = engine.try_choose(&game, Level::Perfect, seed, || false).unwrap().unwrap();
        assert_eq!(-judge.score(game.board().play(chosen).unwrap()), score);
    }
    assert!(estimates > 0);
}

#[test]
fn perfect_swaps_a_winning_disc_and_opens_with_a_drawn_one() {
    let mut engine = Engine::with_books(0);
    let mut swaps = |game: Game| engine.wants_swap(&game, Level::Perfect, 0, || false);
    assert_eq!(["1", "3", "4"].map(|moves| swaps(with_swap("7x6", moves))), [false, false, true]);
    assert!(!swaps(game("7x6", "4")) && !swaps(with_swap("7x6", "4").after_swap().unwrap()));
    for seed in 0..8 {
        let first = engine.try_choose(&with_swap("7x6", ""), Level::Perfect, seed, || false);
        assert!([3, 5].contains(&first.unwrap().unwrap().column().number()));
    }
}

#[test]
fn on_a_large_board_the_middle_is_swapped_and_so_not_opened_with() {
    let mut engine = Engine::new(TABLE_BYTES);
    for &level in &Level::ALL[1..] {
        let mut swaps = |moves| engine.wants_swap(&with_swap("9x9", moves), level, 0, after(30));
        assert_eq!([swaps("5"), swaps("1")], [true, false], "{level}");
        let first = engine.try_choose(&with_swap("9x9", ""), level, 0, after(30));
        assert!(level == Level::Easy || first.unwrap().unwrap().column().number() != 5, "{level}");
    }
}

#[test]
fn every_level_but_random_calls_the_tie_rather_than_lose() {
    let mut engine = Engine::new(1 << 16);
    let loses = |game: &Game| {
        let is_lost = |next: connect4_protocol::Board| match next.winner() {
            Some(winner) => winner == next.turn(),
            None => crate::children(next).any(|it| it.winner() == Some(next.turn())),
        };
        game.can_call_tie() && crate::children(game.board()).all(is_lost)
    };
    let mut games =
        (0..).map(|seed| play(&mut engine, rules("5x4 PopOut"), [Level::Easy; 2], seed));
    let game = games.find(loses).unwrap();
    for &level in &Level::ALL[1..] {
        assert_eq!(engine.try_choose(&game, level, 0, after(20)), Ok(None), "{level}");
    }
}
