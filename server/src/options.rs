//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use tracing::level_filters::LevelFilter;

use crate::limits::origin::Origin;
use crate::limits::{Networks, Rate};
use crate::store::sqlite::SyncMode;

/// A real-time multiplayer Connect Four server.
#[derive(Parser)]
#[command(name = "connect4", version)]
pub(crate) struct Options {
    #[command(subcommand)]
    pub(crate) task: Option<Task>,

    /// The address and port to serve on [default: all of IPv4 and IPv6, on port $PORT or 8080]
    #[arg(long, env = "CONNECT4_LISTEN", value_name = "ADDR")]
    #[arg(value_parser = listen_address)]
    pub(crate) listen: Option<SocketAddr>,

    /// A SQLite file, a postgres:// URL, or `memory` [default: a file in your data directory]
    #[arg(long, env = "CONNECT4_STORE", hide_env_values = true, global = true)]
    pub(crate) store: Option<String>,

    /// When a SQLite commit reaches the disk, which matters only if the power fails
    #[arg(long, env = "CONNECT4_SYNC", value_name = "WHEN", default_value = "second")]
    pub(crate) sync: SyncMode,

    /// The address for invite links, such as https://play.example.org
    #[arg(long, env = "CONNECT4_PUBLIC_URL", value_name = "URL", value_parser = unless_blank)]
    pub(crate) public_url: Option<MaybeOrigin>,

    /// Other sites whose pages may open a socket
    #[arg(long, env = "CONNECT4_ALLOW_ORIGIN", value_name = "ORIGIN,…", value_delimiter = ',')]
    #[arg(value_parser = unless_blank)]
    pub(crate) allow_origin: Vec<MaybeOrigin>,

    /// Seconds a player may be away before the opponent can claim the game
    #[arg(long, env = "CONNECT4_GRACE_S", value_name = "N", default_value_t = 60)]
    pub(crate) grace_s: u32,

    /// Days to keep finished games; 0 keeps them for ever
    #[arg(long, env = "CONNECT4_KEEP_GAMES_DAYS", value_name = "N", default_value_t = 0)]
    pub(crate) keep_games_days: u16,

    /// How to write the log
    #[arg(long, env = "CONNECT4_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub(crate) log_format: LogFormat,

    /// off, error, warn, info, debug or trace
    #[arg(long, env = "CONNECT4_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    pub(crate) log_level: LevelFilter,

    #[command(flatten, next_help_heading = "Limits")]
    pub(crate) limits: LimitOptions,
}

#[derive(Subcommand)]
pub(crate) enum Task {
    /// Copy a SQLite store to a new file, even while a server is using it
    Backup {
        /// Where to write the copy
        file: PathBuf,
    },
    /// Copy every room, token and game of a stopped server's SQLite store into PostgreSQL
    CopyStore {
        /// The SQLite file, which is left as it is
        from: String,
        /// The postgres:// URL of a database with no rooms yet
        to: String,
    },
}

#[derive(Args, Clone)]
pub(crate) struct LimitOptions {
    /// Proxies whose X-Forwarded-For is believed
    #[arg(long, env = "CONNECT4_TRUSTED_PROXY", value_name = "CIDR,…", default_value = "none")]
    pub(crate) trusted_proxy: Networks,

    /// Addresses free of the rates and the per-address limits, or `none`
    #[arg(long, env = "CONNECT4_LIMIT_EXEMPT", value_name = "CIDR,…")]
    #[arg(default_value = "127.0.0.0/8,::1")]
    pub(crate) limit_exempt: Networks,

    /// The longest message that a client may send
    #[arg(long, env = "CONNECT4_MAX_MESSAGE_BYTES", value_name = "N", default_value_t = 4096)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(256..=1 << 20))]
    pub(crate) max_message_bytes: usize,

    /// Messages from one socket: a burst, and the time in which it is earned back
    #[arg(long, env = "CONNECT4_MESSAGE_RATE", value_name = "RATE", default_value = "60/3s")]
    pub(crate) message_rate: Rate,

    /// Chat lines from one socket
    #[arg(long, env = "CONNECT4_CHAT_RATE", value_name = "RATE", default_value = "5/10s")]
    pub(crate) chat_rate: Rate,

    /// New rooms from one address
    #[arg(long, env = "CONNECT4_ROOM_RATE", value_name = "RATE", default_value = "600/10m")]
    pub(crate) room_rate: Rate,

    /// Wrong room codes and tokens from one address, over sockets and HTTP
    #[arg(long, env = "CONNECT4_WRONG_CODE_RATE", value_name = "RATE", default_value = "600/10m")]
    pub(crate) wrong_code_rate: Rate,

    /// Open sockets from one address
    #[arg(long, env = "CONNECT4_SOCKETS_PER_ADDRESS", value_name = "N", default_value_t = 1000)]
    pub(crate) sockets_per_address: usize,

    /// Open sockets that hold one seat
    #[arg(long, env = "CONNECT4_SOCKETS_PER_SEAT", value_name = "N", default_value_t = 32)]
    pub(crate) sockets_per_seat: usize,

    /// Open sockets in all; the open-file limit caps it too
    #[arg(long, env = "CONNECT4_MAX_SOCKETS", value_name = "N", default_value_t = 100_000)]
    pub(crate) max_sockets: usize,

    /// Unexpired rooms in the store
    #[arg(long, env = "CONNECT4_MAX_ROOMS", value_name = "N", default_value_t = 2_000_000)]
    pub(crate) max_rooms: usize,

    /// Seconds to send a request's headers
    #[arg(long, env = "CONNECT4_HEADER_TIMEOUT_S", value_name = "N", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(crate) header_timeout_s: u32,

    /// Seconds of silence, or of not reading, before a client is dropped
    #[arg(long, env = "CONNECT4_STALL_TIMEOUT_S", value_name = "N", default_value_t = 45)]
    #[arg(value_parser = value_parser!(u32).range(3..))]
    pub(crate) stall_timeout_s: u32,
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
