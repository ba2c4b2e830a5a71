//! The command line.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use connect4_protocol::{RoomCode, Token};
use tracing::level_filters::LevelFilter;

use crate::api::http::Port;
use crate::api::limits::LimitOptions;
use crate::api::limits::origin::Origin;
use crate::domain::player::PlayerId;
use crate::domain::room::Policy;
use crate::features::about::{AboutOptions, Practices};
use crate::features::https::HttpsOptions;
use crate::features::notices::Services;
use crate::live::Settings;
use crate::store::Location;
use crate::store::sqlite::SyncMode;

/// A real-time multiplayer Connect Four server.
#[derive(Parser)]
#[command(name = "connect4")]
pub(crate) struct Options {
    #[command(subcommand)]
    pub(crate) task: Option<Task>,

    /// The address and port to serve on [default: all of IPv4 and IPv6, on port $PORT or 8080, or 443 with --domain]
    #[arg(long, env = "CONNECT4_LISTEN", value_name = "ADDR", global = true)]
    #[arg(value_parser = listen_address)]
    pub(crate) listen: Option<SocketAddr>,

    /// A SQLite file, a postgres:// URL, or `memory` [default: a file in your data directory]
    #[arg(long, env = "CONNECT4_STORE", hide_env_values = true, global = true)]
    pub(crate) store: Option<String>,

    /// When a SQLite commit reaches the disk, which matters only if the power fails
    #[arg(long, env = "CONNECT4_SYNC", value_name = "WHEN", default_value = "always")]
    pub(crate) sync: SyncMode,

    /// A folder that gets a checked copy of a SQLite store each day
    #[arg(long, env = "CONNECT4_BACKUP_TO", value_name = "FOLDER", global = true)]
    backup_to: Option<OsString>,

    /// How many of those copies are kept
    #[arg(long, env = "CONNECT4_BACKUPS", value_name = "N", default_value_t = 7)]
    #[arg(value_parser = value_parser!(u16).range(1..))]
    pub(crate) backups: u16,

    /// The address for invite links, such as https://play.example.org
    #[arg(long, env = "CONNECT4_PUBLIC_URL", value_name = "URL", value_parser = unless_blank)]
    pub(crate) public_url: Option<MaybeOrigin>,

    /// Other sites whose pages may open a socket
    #[arg(long, env = "CONNECT4_ALLOW_ORIGIN", value_name = "ORIGIN,…", value_delimiter = ',')]
    #[arg(value_parser = unless_blank)]
    pub(crate) allow_origin: Vec<MaybeOrigin>,

    /// The push services that notices may go to, or `none` [default: those of Chrome, Firefox, Safari and Edge]
    #[arg(long, env = "CONNECT4_PUSH_ORIGINS", value_name = "ORIGIN,…")]
    #[arg(default_value = "", hide_default_value = true)]
    pub(crate) push_origins: Services,

    /// Days to keep finished games and events; 0 keeps them for ever
    #[arg(long, env = "CONNECT4_KEEP_GAMES_DAYS", value_name = "N", default_value_t = 0)]
    keep_games_days: u16,

    /// How to write the log
    #[arg(long, env = "CONNECT4_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub(crate) log_format: LogFormat,

    /// off, error, warn, info, debug or trace
    #[arg(long, env = "CONNECT4_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    pub(crate) log_level: LevelFilter,

    /// Where other nodes can reach this one [default: its address as the database sees it]
    #[arg(long, env = "CONNECT4_ADVERTISE", value_name = "ADDR", value_parser = listen_address)]
    pub(crate) advertise: Option<SocketAddr>,

    /// Seconds between a node's checks of all its rooms, in case news from another was lost
    #[arg(long, env = "CONNECT4_POLL_S", value_name = "N", default_value_t = 15)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(crate) poll_s: u32,

    #[command(flatten, next_help_heading = "HTTPS")]
    pub(crate) https: HttpsOptions,

    #[command(flatten, next_help_heading = "Fair play")]
    pub(crate) play: PlayOptions,

    #[command(flatten, next_help_heading = "A public server")]
    pub(crate) public: PublicOptions,

    #[command(flatten, next_help_heading = "Your site")]
    pub(crate) about: AboutOptions,

    #[command(flatten, next_help_heading = "Limits")]
    pub(crate) limits: LimitOptions,
}

#[derive(Subcommand)]
pub(crate) enum Task {
    /// Check a SQLite store and copy it to a new file, even while a server is using it
    Backup {
        /// Where to write the copy
        file: PathBuf,
    },
    /// Read every record of a SQLite store, and name any damage. It changes nothing
    Check,
    /// Put a backup in the place of a stopped server's SQLite store, which is set apart
    Restore {
        /// The backup, which is left as it is
        copy: PathBuf,
    },
    /// Exit with 0 if the server that runs here with these settings is healthy
    Health {
        /// Take the flags of this process, as in a container (Linux only)
        #[arg(long, value_name = "PID")]
        flags_of: Option<u32>,
    },
    /// Copy all of a stopped server's store from SQLite to PostgreSQL, or the other way
    CopyStore {
        /// A SQLite file or a postgres:// URL, which is left as it is
        from: String,
        /// The URL of a database with no rooms yet, or a file that does not exist
        to: String,
    },
    /// Find a name or close a room on a running server, with the secret in CONNECT4_ADMIN_TOKEN
    Admin {
        /// The server [default: the one that CONNECT4_LISTEN, CONNECT4_DOMAIN and the like set up here]
        #[arg(long, global = true)]
        url: Option<Origin>,
        #[command(subcommand)]
        order: Order,
    },
}

#[derive(Subcommand)]
pub(crate) enum Order {
    /// Show the server's health, its use of the disk and how many reports wait
    Status,
    /// List the reports that wait, newest first, with the names and lines that they keep
    Reports,
    /// Delete a report that has been dealt with
    Dismiss {
        /// The report's number, as `reports` gives it
        report: u64,
    },
    /// Show the names and the chat of a room, or the names in an event
    Show {
        /// The code of the room or the event, or a link to it
        room: RoomCode,
    },
    /// Keep a player from chat, typed names, public games, quick match and making events
    Restrict {
        /// The code of the room or the event, or a link to it
        room: RoomCode,
        /// In a room 1, 2, host or guest; in an event an entrant's number, or organiser
        seat: String,
        /// For how long. New keys at their address are restricted too, for a week at most
        #[arg(long, default_value_t = 7)]
        days: u32,
    },
    /// List the restrictions that are in force
    Restrictions,
    /// End a restriction
    Lift {
        /// Its number, as `restrictions` gives it
        restriction: u64,
        /// Free only the address and the new keys from there, as for a school
        #[arg(long)]
        address: bool,
    },
    /// List the rooms, finished games, events and leaders that have this text in a name or in chat, in any letter case
    Find {
        /// Any part of a name or a line
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Send everyone in a room away, and delete it with its chat and its games; or delete an event
    Close {
        /// The code of the room or the event, or a link to it
        room: RoomCode,
    },
    /// Remove an entrant from an event, and their name from its games
    Remove {
        /// The event's code, or a link to it
        event: RoomCode,
        /// The entrant's number, as `find` gives it
        entrant: u32,
    },
    /// Take a name off the leaderboards
    Unlist {
        /// The player's id, as `find` gives it
        player: PlayerId,
    },
}

/// What keeps a server clean that anyone can reach.
#[derive(Args)]
pub(crate) struct PublicOptions {
    /// Whether people can chat
    #[arg(long, env = "CONNECT4_CHAT", default_value = "on")]
    chat: Switch,

    /// Whether people choose their names
    #[arg(long, env = "CONNECT4_NAMES", default_value = "typed")]
    names: Names,

    /// 22 to 128 secret characters, which turn on `connect4 admin`
    #[arg(long, env = "CONNECT4_ADMIN_TOKEN", value_name = "SECRET", hide_env_values = true)]
    admin_token: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Names {
    Typed,
    Generated,
}

/// The times that make a game fair.
#[derive(Args)]
pub(crate) struct PlayOptions {
    /// Seconds a player may be away before the opponent can claim the game
    #[arg(long, env = "CONNECT4_GRACE_S", value_name = "N", default_value_t = 60)]
    grace_s: u32,

    /// Seconds for each first move of a quick match or an event's game; 0 is no limit
    #[arg(long, env = "CONNECT4_FIRST_MOVE_S", value_name = "N", default_value_t = 30)]
    first_move_s: u32,

    /// The most of a move's round trip that is not charged to the clock; 0 charges it all
    #[arg(long, env = "CONNECT4_MAX_LAG_MS", value_name = "N", default_value_t = 500)]
    max_lag_ms: u32,

    /// Seconds for which the time of a player whom the service dropped stands; 0 is off
    #[arg(long, env = "CONNECT4_RETURN_S", value_name = "N", default_value_t = 15)]
    return_s: u32,
}

impl Options {
    /// An empty value turns off the backups that the systemd unit and Compose have on.
    pub(crate) fn backup_to(&self) -> Option<&Path> {
        self.backup_to.as_ref().filter(|folder| !folder.is_empty()).map(Path::new)
    }

    pub(crate) fn keep_games(&self) -> Option<Duration> {
        let days = u64::from(self.keep_games_days);
        (days > 0).then(|| Duration::from_secs(days * 24 * 60 * 60))
    }

    /// This is not left to the parser of flags, whose errors would quote the secret.
    pub(crate) fn admin_token(&self) -> Result<Option<Token>, &'static str> {
        let secret = self.public.admin_token.as_deref().map(str::trim).filter(|it| !it.is_empty());
        match secret.map(Token::new) {
            Some(secret) if !secret.is_fit_secret() => Err(
                "the admin token must have 22 to 128 characters; `openssl rand -hex 16` makes one",
            ),
            secret => Ok(secret),
        }
    }

    pub(crate) fn practices(&self, location: &Location) -> Practices {
        Practices {
            policy: self.settings().policy,
            is_in_memory: matches!(location, Location::Memory),
            keep_games_days: self.keep_games_days,
            sends_notices: self.push_origins.count() > 0,
            is_moderated: matches!(self.admin_token(), Ok(Some(_))),
            daily_backups: self.backup_to().map(|_| self.backups),
        }
    }

    /// Where `connect4 admin` finds a server that was started with these same settings.
    pub(crate) fn own_url(&self) -> Result<Origin, String> {
        let address = Port::wanted(self.listen, self.https.has_domain())?;
        let port = address.port();
        if !self.https.is_on() {
            let is_any = address.ip().is_unspecified();
            let host = if is_any { format!("localhost:{port}") } else { address.to_string() };
            return Ok(format!("http://{host}").parse()?);
        }
        Ok(match (self.public_url.clone().flatten(), self.https.domain()?) {
            (Some(public), _) => public,
            (None, Some(domain)) => Origin::secure(&domain, port),
            (None, None) => Origin::secure("localhost", port),
        })
    }

    pub(crate) fn settings(&self) -> Settings {
        let Self { play, public, .. } = self;
        let seconds = |count: u32| Duration::from_secs(count.into());
        let first_move = (play.first_move_s > 0).then(|| seconds(play.first_move_s));
        Settings {
            policy: Policy {
                grace: seconds(play.grace_s),
                first_move,
                has_chat: public.chat == Switch::On,
                generates_names: public.names == Names::Generated,
            },
            max_lag: Duration::from_millis(play.max_lag_ms.into()),
            return_time: seconds(play.return_s),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

/// Compose and systemd pass an unset variable on as an empty one.
type MaybeOrigin = Option<Origin>;

fn unless_blank(text: &str) -> Result<MaybeOrigin, &'static str> {
    (!text.trim().is_empty()).then(|| text.parse()).transpose()
}

fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let address = text.replacen("localhost:", "127.0.0.1:", 1).parse();
    address.map_err(|_| "expected an IP address and a port, such as 0.0.0.0:8080 or [::]:8080")
}
