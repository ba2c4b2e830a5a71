use std::io;

use connect4_protocol::{BadText, ErrorReply};
use tokio_tungstenite::tungstenite;

/// Why a [`Client`](crate::Client) call failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text is not the address of a server.
    #[error("a server's URL looks like ws://HOST:PORT/ws or wss://HOST/ws")]
    BadUrl,
    /// The name is too long.
    #[error("the name {0}")]
    BadName(BadText),
    /// The host name has no address.
    #[error("cannot look up the host: {0}")]
    Resolve(io::Error),
    /// No TCP connection was made.
    #[error("cannot connect: {0}")]
    Connect(io::Error),
    /// The TLS handshake failed, or the certificate is not trusted.
    #[error("TLS failed: {0}")]
    Tls(io::Error),
    /// The answer to the WebSocket upgrade was plain HTTP.
    #[error("the upgrade was answered with HTTP {status}")]
    Rejected {
        /// The HTTP status.
        status: u16,
    },
    /// The server refused a message, and the socket is still usable; or it refused the socket.
    #[error("{0}")]
    Refused(ErrorReply),
    /// The server closed the socket.
    #[error("the server closed the socket with code {code}")]
    Closed {
        /// The WebSocket close code: 1012 when the server shuts down, 1005 if it gave none.
        code: u16,
    },
    /// The connection ended with no close frame, or fell silent.
    #[error("the connection was lost: {0}")]
    Lost(io::Error),
    /// The peer sent something that the protocol does not allow.
    #[error("the server broke the protocol: {0}")]
    Protocol(String),
}

impl Error {
    pub(crate) fn from_socket(error: tungstenite::Error) -> Self {
        use tungstenite::Error as Socket;
        use tungstenite::error::ProtocolError::{
            HandshakeIncomplete, ResetWithoutClosingHandshake, SendAfterClosing,
        };
        match error {
            Socket::Io(error) => Self::Lost(error),
            Socket::ConnectionClosed
            | Socket::AlreadyClosed
            | Socket::Protocol(
                HandshakeIncomplete | ResetWithoutClosingHandshake | SendAfterClosing,
            ) => Self::Lost(io::ErrorKind::UnexpectedEof.into()),
            Socket::Http(response) => {
                let body = response.body().as_deref().unwrap_or_default();
                let status = response.status().as_u16();
                match serde_json::from_slice(body) {
                    Ok(refusal) if matches!(status, 429 | 503) => Self::Refused(refusal),
                    _ => Self::Rejected { status },
                }
            }
            other => Self::Protocol(other.to_string()),
        }
    }
}
