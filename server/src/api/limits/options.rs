//! The flags that set the limits.

use clap::{Args, value_parser};

use super::{Networks, Rate};

#[derive(Args, Clone)]
pub(crate) struct LimitOptions {
    /// Proxies whose X-Forwarded-For is believed
    #[arg(long, env = "CONNECT4_TRUSTED_PROXY", value_name = "CIDR,…", default_value = "none")]
    pub(crate) trusted_proxy: Networks,

    /// Addresses free of the rates and the per-address limits, or `none`
    #[arg(long, env = "CONNECT4_LIMIT_EXEMPT", value_name = "CIDR,…")]
    #[arg(default_value = "127.0.0.0/8,::1")]
    pub(crate) limit_exempt: Networks,

    /// Addresses that may read /metrics without the admin token, or `none`
    #[arg(long, env = "CONNECT4_METRICS_FROM", value_name = "CIDR,…")]
    #[arg(default_value = "127.0.0.0/8,::1")]
    pub(crate) metrics_from: Networks,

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

    /// The work that one address's messages make, where a ping is 1 and a move 2
    #[arg(long, env = "CONNECT4_WORK_RATE", value_name = "RATE", default_value = "60k/m")]
    pub(crate) work_rate: Rate,

    /// HTTP requests from one address, where a small file is 1 and a small lookup 10
    #[arg(long, env = "CONNECT4_REQUEST_RATE", value_name = "RATE", default_value = "480k/2m")]
    pub(crate) request_rate: Rate,

    /// Bytes that one address adds to the store, where a game is 1400
    #[arg(long, env = "CONNECT4_STORAGE_RATE", value_name = "RATE", default_value = "77M/16h")]
    pub(crate) storage_rate: Rate,

    /// New rooms and entrants from one address
    #[arg(long, env = "CONNECT4_ROOM_RATE", value_name = "RATE", default_value = "1200/10m")]
    pub(crate) room_rate: Rate,

    /// New events from one address
    #[arg(long, env = "CONNECT4_EVENT_RATE", value_name = "RATE", default_value = "30/h")]
    pub(crate) event_rate: Rate,

    /// Event games for the entrants at one address, after which an arena makes them wait
    #[arg(long, env = "CONNECT4_PAIRING_RATE", value_name = "RATE", default_value = "12000/10m")]
    pub(crate) pairing_rate: Rate,

    /// Wrong room codes and tokens from one address, and as many wrong keys and secrets
    #[arg(long, env = "CONNECT4_WRONG_CODE_RATE", value_name = "RATE", default_value = "600/10m")]
    pub(crate) wrong_code_rate: Rate,

    /// Quick matches that a socket, or an address, may walk out of before its next are slowed
    #[arg(long, env = "CONNECT4_WALKOUT_RATE", value_name = "RATE", default_value = "2/1m")]
    pub(crate) walkout_rate: Rate,

    /// Reports from one address
    #[arg(long, env = "CONNECT4_REPORT_RATE", value_name = "RATE", default_value = "10/2h")]
    pub(crate) report_rate: Rate,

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
    pub(crate) max_rooms: u64,

    /// Events that are running, or that wait and have changed within a day
    #[arg(long, env = "CONNECT4_MAX_EVENTS", value_name = "N", default_value_t = 100_000)]
    pub(crate) max_events: u64,

    /// Entrants of one event; a round robin takes 32 at most
    #[arg(long, env = "CONNECT4_MAX_ENTRANTS", value_name = "N", default_value_t = 5000)]
    pub(crate) max_entrants: usize,

    /// Seconds to send a request's headers
    #[arg(long, env = "CONNECT4_HEADER_TIMEOUT_S", value_name = "N", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub(crate) header_timeout_s: u32,

    /// Seconds of silence, or of not reading, before a client is dropped
    #[arg(long, env = "CONNECT4_STALL_TIMEOUT_S", value_name = "N", default_value_t = 45)]
    #[arg(value_parser = value_parser!(u32).range(3..))]
    pub(crate) stall_timeout_s: u32,
}

impl LimitOptions {
    /// A browser opens up to six connections for a page's files, and closes them soon after.
    pub(super) fn connections_per_address(&self) -> usize {
        self.sockets_per_address.saturating_mul(4).max(32)
    }

    /// Events open rooms far faster than `room_rate`, so they must leave some for everyone else.
    pub(crate) fn max_rooms_for_events(&self) -> u64 {
        self.max_rooms - self.max_rooms / 10
    }
}
