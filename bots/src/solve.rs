//! `connect4-bots solve`: exact scores, from standard input to standard output.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use connect4_bots_common::arguments::duration;
use connect4_bots_common::rules::BoardFlags;
use connect4_bots_common::scripts::{self, Entry, Notation, Numbering};
use connect4_bots_common::terminal::{Progress, warn};
use connect4_engine::Engine;
use connect4_protocol::{Game, Rules, Size};

/// A search that takes longer than this shows on a terminal that it is alive.
const QUIET_TIME: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    numbering: Numbering,
    /// Give up on a position after this long, and go on to the next [default: never]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    max_time: Option<Duration>,
    /// The table of what has been proved, in MiB. PopOut can take three times as much
    /// [default: 32; 256 for PopOut; 512 for other boards of 36 cells or more]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u16).range(1..))]
    memory: Option<u16>,
    #[command(flatten)]
    board: BoardFlags,
}

pub(crate) fn run(options: &Options) -> Result<ExitCode, String> {
    let notation = Notation { numbering: options.numbering, rules: options.board.rules() };
    let mut engine = Engine::with_books(options.table_bytes()?);
    let mut status = ExitCode::SUCCESS;
    let answer = |number, entry: Entry| {
        let solved = entry.and_then(|game| Ok((game, score(&mut engine, &game, options, number)?)));
        match solved {
            Ok((game, score)) => writeln!(io::stdout(), "{} {score}", notation.write(&game)),
            Err(cause) => {
                status = ExitCode::FAILURE;
                writeln!(io::stderr(), "line {number}: {cause}")
            }
        }
    };
    match scripts::each_entry(io::stdin().lock(), notation, |note| warn(&note), answer) {
        // A reader such as `head` has had enough.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(status),
    }
}

fn score(engine: &mut Engine, game: &Game, options: &Options, line: usize) -> Result<i16, String> {
    if let Some(seat) = game.board().winner() {
        return Err(format!("the game is already won, by seat {seat}"));
    }
    let (began, mut bar, mut next_sign) = (Instant::now(), None, QUIET_TIME);
    let stop = || {
        let spent = began.elapsed();
        if spent >= next_sign {
            next_sign += Duration::from_secs(1);
            let done = options.max_time.map_or(0.0, |most| spent.div_duration_f64(most));
            let words = format!("searching for {} s; Ctrl-C stops", spent.as_secs());
            bar.get_or_insert_with(Progress::start).show(&format!("line {line}"), done, &words);
        }
        options.max_time.is_some_and(|most| spent >= most)
    };
    engine.try_score_game(game, stop).map_err(|_| "not solved within --max-time".into())
}

impl Options {
    fn table_bytes(&self) -> Result<usize, String> {
        let mebibytes = self.memory.unwrap_or_else(|| default_mebibytes(self.board.rules()));
        let bytes = usize::from(mebibytes).saturating_mul(1 << 20);
        // The engine's own allocation would end the process with no word of the cure.
        let is_there = Vec::<u8>::new().try_reserve_exact(bytes).is_ok();
        is_there.then_some(bytes).ok_or(format!("{mebibytes} MiB are not free. Lower --memory"))
    }
}

/// A large table only slows a short search down, by the pages that it touches.
fn default_mebibytes(rules: Rules) -> u16 {
    match rules.size() {
        _ if rules.pop_out() => 256,
        size if size == Size::CLASSIC || size.cells() < 36 => 32,
        _ => 512,
    }
}
