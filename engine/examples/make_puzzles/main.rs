//! Makes the collection of puzzles from games between the computer's levels.
//! See `docs/internals/engine.md`.

mod puzzle;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use connect4_engine::{Engine, Level};
use connect4_protocol::Game;
use fastrand::Rng;
use puzzle::{Puzzle, TABLE_BYTES, can_make_four, identity};

const DIFFICULTIES: usize = 10;
/// The series has so many of each difficulty.
const IN_SERIES: usize = 200;
/// The difficulty of the puzzle of the day, from Monday to Sunday.
const WEEK: RangeInclusive<usize> = 1..=7;
const WEEKS: usize = 105;
/// A position that takes more polls to prove is passed over, so that a phone judges every move at once.
const MOST_WORK: u32 = 3;
/// Fewer discs make an opening, whose wins are learnt and not worked out.
const FEWEST_DISCS: usize = 8;
/// One move in so many is a beginner's, which varies the games and makes the slips that puzzles punish.
const CARELESS_EVERY: u32 = 6;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let parsed = match &arguments[..] {
        [seed, folder] => seed.to_str().and_then(|seed| seed.parse().ok()).zip(Some(folder)),
        _ => None,
    };
    let Some((seed, folder)) = parsed else {
        eprintln!("usage: make_puzzles SEED OUTPUT_FOLDER, where SEED is a whole number");
        return ExitCode::from(2);
    };
    let folder = Path::new(folder);
    if let Err(error) = fs::create_dir_all(folder).and_then(|()| write(collect(seed), folder)) {
        eprintln!("make_puzzles: {}: {error}", folder.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// The puzzles of each difficulty. A game gives one at most, so that no puzzle is a step of another.
fn collect(seed: u64) -> [Vec<Puzzle>; DIFFICULTIES] {
    let wanted = |difficulty| IN_SERIES + if WEEK.contains(&difficulty) { WEEKS } else { 0 };
    let (mut rng, mut engine) = (Rng::with_seed(seed), Engine::new(TABLE_BYTES));
    let mut found: [Vec<Puzzle>; DIFFICULTIES] = Default::default();
    let mut seen = HashSet::new();
    let mut games = 0;
    while (1..=DIFFICULTIES).any(|difficulty| found[difficulty - 1].len() < wanted(difficulty)) {
        games += 1;
        let game = play(&mut engine, &mut rng);
        let filled = |it: &Puzzle| 1000 * found[it.difficulty - 1].len() / wanted(it.difficulty);
        let scarcest = puzzles_in(&game, &mut engine)
            .into_iter()
            .filter(|puzzle| !seen.contains(&identity(puzzle.game.board())))
            .filter(|puzzle| filled(puzzle) < 1000)
            .min_by_key(filled);
        if let Some(puzzle) = scarcest {
            seen.insert(identity(puzzle.game.board()));
            found[puzzle.difficulty - 1].push(puzzle);
        }
        if games % 1000 == 0 {
            println!("{games} games, by difficulty {:?}", found.each_ref().map(Vec::len));
        }
    }
    println!("{} puzzles from {games} games", seen.len());
    found
}

/// From the game's end back to the first position that takes too much work, since earlier ones take more.
fn puzzles_in(game: &Game, engine: &mut Engine) -> Vec<Puzzle> {
    let mut puzzles = Vec::new();
    for position in (FEWEST_DISCS..game.ply()).rev().filter_map(|ply| game.at(ply)) {
        let mut polls = 0;
        puzzles.extend(Puzzle::prove(engine, position, || {
            polls += 1;
            polls >= MOST_WORK
        }));
        if polls >= MOST_WORK {
            break;
        }
    }
    puzzles
}

/// A game up to the first chance to make four, so that nobody in it has overlooked one.
fn play(engine: &mut Engine, rng: &mut Rng) -> Game {
    let levels = [(); 2].map(|()| if rng.u32(..3) == 0 { Level::Hard } else { Level::Medium });
    let mut game = Game::default();
    while !can_make_four(game.board()) {
        let is_careless = rng.u32(..CARELESS_EVERY) == 0;
        let level = if is_careless { Level::Easy } else { levels[game.ply() % 2] };
        let chosen = engine.choose(game.board(), level, rng.u64(..));
        if chosen.is_none_or(|chosen| game.play(chosen).is_err()) {
            break;
        }
    }
    game
}

fn write(mut found: [Vec<Puzzle>; DIFFICULTIES], folder: &Path) -> io::Result<()> {
    let line = |puzzle: Puzzle| format!("{puzzle}\n");
    let days = (0..WEEKS).flat_map(|_| WEEK);
    let daily: String =
        days.filter_map(|difficulty| found[difficulty - 1].pop()).map(line).collect();
    fs::write(folder.join("daily.txt"), daily)?;
    fs::write(folder.join("series.txt"), found.into_iter().flatten().map(line).collect::<String>())
}
