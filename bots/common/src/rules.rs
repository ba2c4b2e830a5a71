//! The flags that say what games are played by.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use connect4_protocol::{Rules, Size, Start};

// `--board` and `--pop-out`. A doc comment would take the place of a command's own help.
#[derive(Args, Clone, Copy)]
pub struct BoardFlags {
    /// The board, columns first, from 4x4 to 9x9
    #[arg(long, value_name = "COLUMNSxROWS", default_value_t, help_heading = "Rules")]
    board: Size,
    /// PopOut: a player may take a disc of their own from the bottom of a column
    #[arg(long, help_heading = "Rules")]
    pop_out: bool,
}

/// Those flags and `--start`, which have been found to go together.
#[derive(Clone, Copy)]
pub struct RuleFlags(Rules);

#[derive(Args)]
struct Unchecked {
    #[command(flatten)]
    board: BoardFlags,
    /// How games begin: seat 2 may swap after the first disc, or a drawn opening is on the board
    #[arg(long, default_value = "empty", value_parser = start(), help_heading = "Rules")]
    start: Start,
}

impl BoardFlags {
    pub fn rules(self) -> Rules {
        Rules::on(self.board, self.pop_out)
    }
}

impl RuleFlags {
    pub fn rules(self) -> Rules {
        self.0
    }
}

/// The flags that ask for these rules, or for the ordinary ones `--board 7x6`.
pub fn flags_for(rules: Rules) -> String {
    let pop_out = if rules.pop_out() { " --pop-out" } else { "" };
    let start = match rules.start() {
        Start::Empty => String::new(),
        start => format!(" --start {start}"),
    };
    format!("--board {}{pop_out}{start}", rules.size())
}

impl FromArgMatches for RuleFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Unchecked { board, start } = Unchecked::from_arg_matches(matches)?;
        let rules = Rules::new(board.board, board.pop_out, start);
        rules.map(Self).map_err(|why| clap::Error::raw(ErrorKind::ArgumentConflict, why))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        Unchecked::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn start() -> impl TypedValueParser<Value = Start> {
    PossibleValuesParser::new(["empty", "swap", "balanced"]).map(|name| match name.as_str() {
        "swap" => Start::Swap,
        "balanced" => Start::Balanced,
        _ => Start::Empty,
    })
}
