//! The flags of `play`.

use std::convert::Infallible;
use std::time::Duration;

use clap::Args;
use connect4_bots_client::Endpoint;
use connect4_bots_client::Error;
use connect4_bots_common::arguments::{DEFAULT_URL, clock, duration};
use connect4_bots_common::scripts;
use connect4_engine::Level;
use connect4_protocol::{BadRoomCode, Game, Name, RoomCode, TimeControl, Token};

use crate::engines::{Spec, Timing};

#[derive(Args)]
pub(crate) struct Options {
    /// The server [default: that of the link in --room or --event, else ws://127.0.0.1:8080/ws]
    #[arg(long)]
    url: Option<Endpoint>,
    /// The room to join, as a code or an invite link [default: a quick match]
    #[arg(long, value_name = "CODE", group = "place", value_parser = invitation)]
    pub(super) room: Option<Invitation>,
    /// Open a private room and print its invite link
    #[arg(long, group = "place")]
    pub(super) create: bool,
    /// Keep a public room open and play whoever comes, until stopped
    #[arg(long, group = "place")]
    pub(super) stay: bool,
    /// Play through an event, given as a code or a link
    #[arg(long, value_name = "CODE", group = "place", value_parser = invitation)]
    pub(super) event: Option<Invitation>,
    /// random, easy, medium, hard or perfect
    #[arg(long, default_value_t)]
    level: Level,
    /// A level, kaggle:FILE.py, or a command in quotes
    #[arg(long, conflicts_with = "level")]
    engine: Option<Spec>,
    #[command(flatten)]
    pub(super) timing: Timing,
    /// A whole game's moves, of which the bot plays its seat's. The engine plays where it has none
    #[arg(long, value_name = "MOVES", value_parser = scripts::parse)]
    pub(super) script: Option<Game>,
    /// The name that the opponent sees [default: Bot (LEVEL), or Bot]
    #[arg(long, value_parser = Name::new)]
    name: Option<Name>,
    /// The clock of a room that the bot opens or looks for, such as 180+2
    #[arg(long, value_name = "S+S", conflicts_with_all = ["room", "event"], value_parser = clock)]
    pub(super) clock: Option<TimeControl>,
    /// The least time that a move takes
    #[arg(long, value_name = "TIME", default_value = "0ms", value_parser = duration)]
    pub(super) think: Duration,
    /// Makes the bot's choices repeatable [default: random]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// A secret of 22 to 128 characters that makes the bot the same player in every run [default: random]
    #[arg(long, value_name = "SECRET", env = "CONNECT4_BOT_KEY", hide_env_values = true, value_parser = key)]
    pub(super) key: Option<Token>,
    /// With --stay, how many people it plays at once
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) opponents: u16,
    /// With --stay, how long it waits for a move or a rematch before it leaves the room
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    pub(super) patience: Duration,
}

#[derive(Clone)]
pub(super) struct Invitation {
    pub(super) code: RoomCode,
    server: Option<Endpoint>,
}

impl Options {
    pub(super) fn server(&self) -> Result<Endpoint, Error> {
        let linked = self.room.as_ref().or(self.event.as_ref()).and_then(|it| it.server.clone());
        self.url.clone().or(linked).map_or_else(|| DEFAULT_URL.parse(), Ok)
    }

    pub(super) fn engine(&self) -> Spec {
        self.engine.clone().unwrap_or(Spec::Level(self.level))
    }

    /// A command is not shown to strangers, since it may hold a path or a secret.
    pub(super) fn name(&self) -> Option<Name> {
        let by_engine = match self.engine() {
            Spec::Level(level) => format!("Bot ({level})"),
            Spec::Program(_) => "Bot".into(),
        };
        self.name.clone().or_else(|| Name::new(&by_engine).ok())
    }
}

fn invitation(text: &str) -> Result<Invitation, BadRoomCode> {
    Ok(Invitation { code: text.parse()?, server: text.parse().ok() })
}

/// It is checked later, since a refusal here would quote it.
fn key(text: &str) -> Result<Token, Infallible> {
    Ok(Token::new(text))
}
