//! The flags of `play`.

use std::convert::Infallible;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use connect4_bots_client::{Endpoint, Error, wire};
use connect4_bots_common::arguments::{DEFAULT_URL, clock, duration};
use connect4_bots_common::rules::RuleFlags;
use connect4_bots_common::scripts::{self, Entry};
use connect4_engine::Level;
use connect4_protocol::request::Create;
use connect4_protocol::{BadRoomCode, First, Name, RoomCode, Rules, TimeControl, Token};

use crate::engines::{Spec, Timing};

#[derive(Args)]
pub(crate) struct Options {
    /// The server [default: that of the link in --room or --event, else ws://127.0.0.1:8080/ws]
    ///
    /// An http:// address will do. For wss://, it trusts the system's certificates, or those in the
    /// PEM file SSL_CERT_FILE.
    #[arg(long)]
    url: Option<Endpoint>,
    /// The room to join, as a code or an invite link [default: a quick match]
    #[arg(long, value_name = "CODE", group = "place", value_parser = invitation)]
    pub(super) room: Option<Invitation>,
    /// Open a private room and print its invite link
    #[arg(long, group = "place")]
    pub(super) create: bool,
    /// Keep a public room open and play whoever comes, until stopped
    ///
    /// It opens the next room as soon as someone joins, and takes rematches. It never takes a free
    /// seat, so two bots that stay never meet. It leaves a room whose opponent has been away for a
    /// minute, unless it can claim the game or a clock runs. With --key, it begins by returning to
    /// that key's games in play, except those of events.
    #[arg(long, group = "place")]
    pub(super) stay: bool,
    /// Play through an event, given as a code or a link
    ///
    /// It plays any format, waits for the end to learn its rank, and resumes if an arena pauses it.
    /// When it is stopped it withdraws, or with --key only resigns and pauses. The exit status is 1
    /// if it is turned away, withdrawn or removed, or if the event is deleted. In a series, give
    /// --key and the current event's code.
    #[arg(long, value_name = "CODE", group = "place", value_parser = invitation)]
    pub(super) event: Option<Invitation>,
    /// random, easy, medium, hard or perfect, which is strongest where it cannot solve the game
    #[arg(long, default_value_t)]
    level: Level,
    /// A level, kaggle:FILE.py, or a command in quotes
    #[arg(long, conflicts_with = "level")]
    engine: Option<Spec>,
    #[command(flatten)]
    pub(super) timing: Timing,
    /// A whole game's moves, of which the bot plays its seat's. The engine plays where it has none
    ///
    /// They must fit the rules of the flags, or of the room or event that is joined.
    #[arg(long, value_name = "MOVES")]
    script: Option<String>,
    /// The name that the opponent sees [default: Bot (LEVEL), or Bot]
    #[arg(long, value_parser = Name::new)]
    name: Option<Name>,
    /// The clock of a room that the bot opens or looks for, such as 180+2
    #[arg(long, value_name = "S+S", conflicts_with_all = ["room", "event"], value_parser = clock)]
    pub(super) clock: Option<TimeControl>,
    /// Make a room that the bot opens or looks for a rated one. Only bots can then take the other seat
    #[arg(long, requires = "key", conflicts_with_all = ["room", "event"])]
    rated: bool,
    /// Who has seat 1 in a room that the bot opens [default: host]
    #[arg(long, value_name = "WHO", requires = "place", conflicts_with_all = ["room", "event"], value_parser = first())]
    first: Option<First>,
    /// The least time that a move takes
    #[arg(long, value_name = "TIME", default_value = "0ms", value_parser = duration)]
    pub(super) think: Duration,
    /// Makes the bot's choices repeatable [default: random]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// A secret of 22 to 128 characters that makes the bot the same player in every run [default: random]
    ///
    /// Prefer the variable, since other users of this machine can see a command line.
    #[arg(long, value_name = "SECRET", env = "CONNECT4_BOT_KEY", hide_env_values = true, value_parser = key)]
    pub(super) key: Option<Token>,
    /// With --stay, how many people it plays at once
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) opponents: u16,
    /// With --stay, how long it waits for a move or a rematch before it leaves the room
    ///
    /// A running clock is left to end the game. When the bot has all its --opponents, it does not
    /// wait for one who has left a finished game.
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    pub(super) patience: Duration,
    #[command(flatten)]
    flags: RuleFlags,
    /// Those of the room or the event to be entered, if the bot has had to look them up.
    #[arg(skip)]
    pub(super) found_rules: Option<Rules>,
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

    /// Those that the bot asks for, or expects. It plays whatever its room has.
    pub(super) fn rules(&self) -> Rules {
        self.found_rules.unwrap_or(self.flags.rules())
    }

    /// Where to read the rules of the room or the event, if the bot must know them before it enters:
    /// to read a script that does not fit the flags, or so as not to call itself perfect in vain.
    pub(super) fn rules_path(&self) -> Option<String> {
        let is_named_perfect =
            self.name.is_none() && matches!(self.engine(), Spec::Level(Level::Perfect));
        let room = self.room.as_ref().map(|room| format!("/api/rooms/{}", room.code));
        let event = self.event.as_ref().map(|event| format!("/api/events/{}", event.code));
        room.or(event).filter(|_| is_named_perfect || self.script().is_err())
    }

    /// With no script, a game of no moves.
    pub(super) fn script(&self) -> Entry {
        scripts::parse(self.script.as_deref().unwrap_or_default(), self.rules())
    }

    /// A private room on the bot's terms.
    pub(super) fn room_request(&self) -> Create {
        let (name, rules) = (self.name(), wire::rules(self.rules()));
        Create {
            name,
            rules,
            clock: self.clock,
            first: self.first,
            rated: self.rated(),
            ..Create::new()
        }
    }

    pub(super) fn rated(&self) -> Option<bool> {
        self.rated.then_some(true)
    }

    pub(super) fn engine(&self) -> Spec {
        self.engine.clone().unwrap_or(Spec::Level(self.level))
    }

    /// A command is not shown to strangers, since it may hold a path or a secret.
    pub(super) fn name(&self) -> Option<Name> {
        let by_engine = match self.engine() {
            Spec::Level(level) => format!("Bot ({})", level.name_under(self.rules())),
            Spec::Program(_) => "Bot".into(),
        };
        self.name.clone().or_else(|| Name::new(&by_engine).ok())
    }
}

fn invitation(text: &str) -> Result<Invitation, BadRoomCode> {
    Ok(Invitation { code: text.parse()?, server: text.parse().ok() })
}

fn first() -> impl TypedValueParser<Value = First> {
    PossibleValuesParser::new(["host", "guest", "random"]).map(|who| match who.as_str() {
        "guest" => First::Guest,
        "random" => First::Random,
        _ => First::Host,
    })
}

/// It is checked later, since a refusal here would quote it.
fn key(text: &str) -> Result<Token, Infallible> {
    Ok(Token::new(text))
}
