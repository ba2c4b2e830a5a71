//! Sorts failures by cause, each with its cure.

use std::{fmt, io};

use connect4_bots_client::Error;
use connect4_protocol::ErrorCode;
use serde::Serialize;

/// One failure, for the person who runs the tool.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub detail: String,
    pub cure: &'static str,
    /// Whether something that the server once had is gone, and not just late.
    pub is_data_loss: bool,
}

/// Reports give it by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    WrongState,
    LostState,
    ReorderedState,
    WrongClock,
    WrongChat,
    LostChat,
    WrongLobby,
    WrongStandings,
    OutOfTime,
    Protocol,
    ConnectionRefused,
    Unreachable,
    OutOfFiles,
    OutOfPorts,
    Tls,
    UpgradeRefused,
    Timeout,
    Disconnected,
    #[serde(untagged)]
    Refused(ErrorCode),
}

impl Fault {
    pub fn new(cause: Cause, detail: impl fmt::Display) -> Self {
        // The detail may quote a server, which must not steer the terminal.
        let detail = detail.to_string().chars().filter(|c| !c.is_control()).take(400).collect();
        Self { cause, detail, cure: cause.cure(), is_data_loss: false }
    }

    /// The server has forgotten a room, a seat or a state that it had shown.
    pub fn data_loss(detail: impl fmt::Display) -> Self {
        let cure = "The server lost something that it had shown. Check that every node, and every \
                    restart, has the same --store, and that it is not `memory`.";
        Self { cure, is_data_loss: true, ..Self::new(Cause::LostState, detail) }
    }

    /// Says which server or room it was.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { detail: format!("{place}: {}", self.detail), ..self }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let cause = match &error {
            Error::Connect(io) | Error::Resolve(io) if is_out_of_files(io) => Cause::OutOfFiles,
            Error::Connect(io) => match io.kind() {
                io::ErrorKind::ConnectionRefused => Cause::ConnectionRefused,
                io::ErrorKind::AddrNotAvailable | io::ErrorKind::AddrInUse => Cause::OutOfPorts,
                io::ErrorKind::TimedOut => Cause::Timeout,
                _ => Cause::Unreachable,
            },
            Error::Resolve(_) | Error::BadUrl => Cause::Unreachable,
            Error::Tls(_) => Cause::Tls,
            Error::Rejected { status: 429 } | Error::Closed { code: 1008 } => {
                Cause::Refused(ErrorCode::RateLimited)
            }
            Error::Rejected { .. } => Cause::UpgradeRefused,
            Error::Refused(refusal) => Cause::Refused(refusal.code),
            Error::BadName(_) => Cause::Refused(ErrorCode::BadMessage),
            Error::Closed { .. } | Error::Lost(_) => Cause::Disconnected,
            Error::Protocol(_) => Cause::Protocol,
        };
        Self::new(cause, error)
    }
}

/// The standard library has no kind for ENFILE, EMFILE or WSAEMFILE.
fn is_out_of_files(error: &io::Error) -> bool {
    let codes: &[i32] = if cfg!(windows) { &[10024] } else { &[23, 24] };
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

impl Cause {
    /// Whether too much load can be all that is wrong. A full proxy fails as a wrong `--url` does,
    /// so only a smaller load that has passed tells them apart.
    pub fn comes_with_load(self, has_less_passed: bool) -> bool {
        use ErrorCode::{EventFull, RateLimited, ServerFull, Unavailable};
        if matches!(self, Self::Tls | Self::UpgradeRefused) {
            return has_less_passed;
        }
        matches!(
            self,
            Self::LostState
                | Self::LostChat
                | Self::OutOfTime
                | Self::OutOfFiles
                | Self::OutOfPorts
                | Self::Timeout
                | Self::Disconnected
                | Self::Refused(EventFull | RateLimited | ServerFull | Unavailable)
        )
    }

    fn cure(self) -> &'static str {
        match self {
            Self::WrongState
            | Self::ReorderedState
            | Self::WrongClock
            | Self::WrongChat
            | Self::WrongLobby
            | Self::WrongStandings => {
                "This is a fault in the server. The same --seed plays the same games again."
            }
            Self::LostState => {
                "The server lost a move or never sent it. If it is only slow, raise --timeout."
            }
            Self::LostChat => {
                "The server lost a line or never sent it. If it is only slow, raise --timeout."
            }
            Self::OutOfTime => "Give --clock enough time for --think and for the server's delays.",
            Self::Protocol => {
                "Check that --url leads to a connect4 server, with wss:// if it uses TLS."
            }
            Self::ConnectionRefused => {
                "Nothing listens there. Start the server, or correct the host and port in --url."
            }
            Self::Unreachable => "Check the host in --url, and the network between here and there.",
            Self::OutOfFiles => {
                "Raise the hard limit on open files (ulimit -Hn, or LimitNOFILE under systemd), \
                 or share the games among several processes."
            }
            Self::OutOfPorts => {
                "This machine has no local port left for that address. Add a --url with another \
                 address of the server (on loopback, 127.0.0.2), or widen \
                 net.ipv4.ip_local_port_range."
            }
            Self::Tls => {
                "Use ws:// for a server without TLS. To trust a private certificate, name its \
                 authority's PEM file in SSL_CERT_FILE."
            }
            Self::UpgradeRefused => {
                "Check that --url ends in /ws, and that any proxy passes WebSocket upgrades on."
            }
            Self::Timeout => {
                "The server is overloaded or out of open files, or a firewall drops the packets. \
                 Try a longer --ramp-up or --timeout."
            }
            Self::Disconnected => {
                "The server or a proxy ended the connection. Its log should say why."
            }
            Self::Refused(code) => refusal_cure(code),
        }
    }
}

fn refusal_cure(code: ErrorCode) -> &'static str {
    match code {
        ErrorCode::RateLimited => {
            "Start the server with this machine's address in --limit-exempt, or lower the load."
        }
        ErrorCode::ServerFull => {
            "Raise the server's limits on sockets, rooms and open files, or lower the load."
        }
        ErrorCode::EventFull => "Raise the server's --max-entrants, or lower the load.",
        ErrorCode::Unavailable => "The server's store did not answer. Its log should say why.",
        ErrorCode::NoRoom => {
            "Check the room code. If there are several nodes, they must share one PostgreSQL store."
        }
        ErrorCode::RoomFull => "Both seats are taken. Leave out --room to find a quick match.",
        _ => "The server refused a legal message. Check that it speaks version 1 of the protocol.",
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.detail, self.cure)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_machine_that_runs_out_is_told_of_what() {
        let cause = |error| Fault::from(Error::Connect(error)).cause;
        assert_eq!(cause(io::Error::from_raw_os_error(24)), Cause::OutOfFiles);
        assert_eq!(cause(io::ErrorKind::AddrNotAvailable.into()), Cause::OutOfPorts);
    }

    #[test]
    fn a_proxy_that_has_worked_may_only_be_full() {
        let cause = Fault::from(Error::Rejected { status: 502 }).cause;
        assert_eq!([false, true].map(|passed| cause.comes_with_load(passed)), [false, true]);
    }

    #[test]
    fn a_servers_words_cannot_steer_the_terminal() {
        assert_eq!(Fault::new(Cause::Protocol, "a\x1b[2J\nb").detail, "a[2Jb");
    }
}
