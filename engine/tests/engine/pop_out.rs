//! Exact PopOut, against analyses that know only the rules.

use std::collections::{HashMap, VecDeque};

use connect4_engine::{Engine, Level};
use connect4_protocol::{Board, Game, Move};
use fastrand::Rng;

use crate::{TABLE_BYTES, after, children, game, rules};

const WON: i16 = 201;

/// The score of a finished game.
fn at_the_end(board: Board) -> i16 {
    board.winner().map_or(0, |winner| if winner == board.turn() { WON } else { -WON })
}

/// The score of a move, from that of the position after it.
fn of_move(next: i16) -> i16 {
    -next - i16::from(next < 0)
}

/// Every position that play can reach, with its score: from the finished games backwards, until
/// nothing changes. What is left over is drawn.
fn retrograde(start: Board) -> Vec<(Board, i16)> {
    let (mut boards, mut numbers) = (vec![start], HashMap::from([(start, 0)]));
    let (mut parents, mut open_moves) = (vec![Vec::new()], Vec::new());
    while let Some(&board) = boards.get(open_moves.len()) {
        // Calling the tie is a move that never turns out to lose.
        let mut moves = u8::from(board.is_full());
        for child in children(board) {
            let number = *numbers.entry(child).or_insert_with(|| {
                boards.push(child);
                parents.push(Vec::new());
                boards.len() - 1
            });
            parents[number].push(open_moves.len());
            moves += 1;
        }
        open_moves.push(moves);
    }
    let mut scores: Vec<_> = boards.iter().map(|&board| at_the_end(board)).collect();
    // Within a length, wins are passed on before losses, so the queue stays in order of length.
    let with = |score| (0..boards.len()).filter(|&it| scores[it] == score).collect::<Vec<_>>();
    let mut queue = VecDeque::from([with(WON), with(-WON)].concat());
    while let Some(child) = queue.pop_front() {
        let score = of_move(scores[child]);
        for &parent in &parents[child] {
            open_moves[parent] -= 1;
            if scores[parent] == 0 && (score > 0 || open_moves[parent] == 0) {
                scores[parent] = score;
                if score > 0 { queue.push_back(parent) } else { queue.push_front(parent) }
            }
        }
    }
    boards.into_iter().zip(scores).collect()
}

/// The score if the game were a tie after `plies` more moves, by playing them all.
fn play_out(game: &Game, plies: usize) -> i16 {
    if game.is_over() || plies == 0 {
        return at_the_end(game.board());
    }
    let moves = game.board().legal_moves();
    let scores = moves.map(|chosen| of_move(play_out(&with_move(game, chosen), plies - 1)));
    scores.chain(game.can_call_tie().then_some(0)).max().expect("a move")
}

fn with_move(game: &Game, chosen: Move) -> Game {
    let mut next = *game;
    next.play(chosen).expect("a legal move");
    next
}

/// The game after a random one of the moves that `liking` likes best, of those that do not end it.
fn wander(game: &Game, rng: &mut Rng, liking: impl Fn(&Game) -> bool) -> Option<Game> {
    let games = game.board().legal_moves().map(|chosen| with_move(game, chosen));
    games.filter(|next| !next.is_over()).max_by_key(|next| (liking(next), rng.u32(..)))
}

#[test]
fn the_smallest_board_agrees_with_a_retrograde_analysis() {
    let all = retrograde(Board::new(rules("4x4 PopOut")));
    let scores: HashMap<_, _> = all.iter().copied().collect();
    let mut engine = Engine::new(4 * TABLE_BYTES);
    let longest = all.iter().filter(|it| it.1 != 0).min_by_key(|it| it.1.abs()).unwrap();
    let mut results = [0; 3];
    for &(board, score) in all.iter().step_by(97).chain([longest]) {
        assert_eq!(engine.score(board), score, "{:?}", board.grid());
        match engine.choose(board, Level::Perfect, 1) {
            Some(chosen) => assert_eq!(of_move(scores[&board.play(chosen).unwrap()]), score),
            None => assert!(board.is_over() || board.is_full() && score == 0),
        }
        results[(score.signum() + 1) as usize] += usize::from(!board.is_over());
    }
    println!("{} positions, {results:?} checked, longest {}", all.len(), WON - longest.1.abs());
    assert!(results.iter().all(|&count| count > 50), "{results:?}");
}

#[test]
fn a_draw_is_proved_in_slices_too() {
    let (mut engine, start) = (Engine::new(4 * TABLE_BYTES), game("4x4 PopOut", ""));
    let mut slices = (1..20_000).map(|slice| (slice, engine.try_score_game(&start, after(3))));
    let (slices, score) = slices.find(|(_, score)| score.is_ok()).expect("it makes progress");
    assert!(slices > 1);
    assert_eq!(score, Ok(0));
}

#[test]
fn quick_results_heed_repetitions_on_narrow_and_wide_boards() {
    const PLIES: usize = 3;
    let mut rng = Rng::with_seed(21);
    let mut engine = Engine::new(1 << 16);
    let (mut decided, mut changed) = (0, 0);
    for name in ["4x4 PopOut", "5x5 PopOut", "7x6 PopOut", "4x8 PopOut", "9x7 PopOut"].repeat(6) {
        let mut game = game(name, "");
        let repeats = |game: &Game| game.earlier_boards().any(|it| it == game.board());
        while let Some(next) = wander(&game, &mut rng, repeats).filter(|it| it.ply() < 50) {
            game = next;
            let expected = play_out(&game, PLIES);
            let score = engine.try_score_game(&game, after(1));
            if expected == 0 {
                assert!(score.unwrap_or(0).abs() < WON - 2 || score == Ok(2 - WON), "{game:?}");
            } else {
                assert_eq!(score, Ok(expected), "{game:?}");
                decided += 1;
            }
            let alone = engine.try_score(game.board(), after(1));
            changed += usize::from(alone.is_ok_and(|it| it.abs() == WON - 1) && alone != score);
        }
    }
    assert!(decided > 100 && changed > 0, "{decided} and {changed}");
}

#[test]
fn no_win_comes_after_move_400() {
    let mut rng = Rng::with_seed(22);
    let mut engine = Engine::new(1 << 16);
    let mut too_late = 0;
    for _ in 0..6 {
        let mut game = game("6x6 PopOut", "");
        let is_quiet = |game: &Game| !crate::can_win_now(game.board());
        while game.ply() < Game::LONGEST - 1 {
            let back = game.ply().saturating_sub(rng.usize(1..40));
            game = wander(&game, &mut rng, is_quiet).or_else(|| game.at(back)).unwrap();
            if game.ply() >= Game::LONGEST - 4 {
                let score = play_out(&game, 4);
                assert_eq!(engine.try_score_game(&game, || false), Ok(score), "{game:?}");
                let chosen = engine.try_choose(&game, Level::Perfect, 0, after(50)).unwrap();
                let kept = chosen.map_or(0, |it| of_move(play_out(&with_move(&game, it), 4)));
                assert_eq!(kept, score, "{game:?}");
                let unlimited = engine.try_score(game.board(), after(1));
                too_late += usize::from(unlimited.is_ok_and(|it| it != score));
            }
        }
    }
    assert!(too_late > 0);
}

#[test]
fn a_pop_that_makes_four_for_both_wins() {
    let mut rng = Rng::with_seed(23);
    let start = game("5x5 PopOut", "");
    let has_fours = |board: Board| {
        let has_four = |seat| {
            let discs = board.discs(seat);
            [1, 5, 6, 7].iter().any(|step| (0..4).fold(!0, |all, n| all & discs >> (n * step)) != 0)
        };
        connect4_protocol::Seat::BOTH.into_iter().all(has_four)
    };
    let only_so = |board: Board| {
        let mut wins = children(board).filter(|it| it.winner() == Some(board.turn()));
        wins.next().is_some_and(has_fours) && wins.next().is_none()
    };
    let mut game = start;
    while !only_so(game.board()) {
        game = wander(&game, &mut rng, |_| true).unwrap_or(start);
    }
    let mut engine = Engine::new(0);
    assert_eq!(engine.score(game.board()), WON - 1);
    for level in [Level::Medium, Level::Hard, Level::Perfect] {
        let chosen = engine.choose(game.board(), level, 0).unwrap();
        assert!(has_fours(game.board().play(chosen).unwrap()), "{level}");
    }
}

#[test]
fn a_disc_on_top_of_a_blocked_stack_does_not_fall_into_it() {
    let board = game("5x5 PopOut", "213121113").board();
    assert_ne!(Engine::new(0).try_score(board, after(1)), Ok(WON - 1));
}
