//! A server's address, and the way to a WebSocket there.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpSocket, TcpStream, lookup_host};
use tokio::sync::OnceCell;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::{HeaderMap, Uri};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::{Error, tls};

/// A state fits several times. The default of 128 KiB is zeroed before every read.
const READ_BUFFER: usize = 2048;
/// Far above the largest lobby.
const MAX_MESSAGE: usize = 1 << 20;

/// An open WebSocket.
pub type Socket = WebSocketStream<Box<dyn Transport>>;

/// TCP, with or without TLS.
pub trait Transport: AsyncRead + AsyncWrite + Send + Sync + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin> Transport for T {}

/// A WebSocket URL. Its host is looked up once, however many sockets go there.
#[derive(Clone, Debug)]
pub struct Endpoint {
    uri: Uri,
    pub(crate) headers: Arc<HeaderMap>,
    addresses: Arc<OnceCell<Vec<SocketAddr>>>,
}

/// How to make a connection.
#[derive(Clone, Copy, Default)]
pub struct Tcp {
    /// Whether dropping it is a reset, which frees the local port at once.
    pub resets: bool,
    /// Whether `bind` chooses the local port, and not `connect`.
    pub binds_first: bool,
}

impl Endpoint {
    /// Sends these with every handshake and request, in place of its own of the same names.
    pub fn set_headers(&mut self, headers: HeaderMap) {
        self.headers = headers.into();
    }

    /// The start page of the same server.
    pub fn site(&self) -> String {
        let scheme = if self.is_secure() { "https" } else { "http" };
        format!("{scheme}://{}", self.authority())
    }

    /// Opens a WebSocket, with no time limit.
    pub async fn dial(&self, tcp: Tcp) -> Result<Socket, Error> {
        let transport = self.transport(tcp).await?;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_message_size(Some(MAX_MESSAGE))
            .max_frame_size(Some(MAX_MESSAGE));
        let mut request = (&self.uri).into_client_request().map_err(Error::from_socket)?;
        request.headers_mut().extend(HeaderMap::clone(&self.headers));
        let upgraded = client_async_with_config(request, transport, Some(config)).await;
        Ok(upgraded.map_err(Error::from_socket)?.0)
    }

    pub(crate) async fn transport(&self, tcp: Tcp) -> Result<Box<dyn Transport>, Error> {
        let stream = self.connect(tcp).await?;
        Ok(if self.is_secure() {
            Box::new(Box::pin(tls::handshake(self.host(), stream)).await.map_err(Error::Tls)?)
        } else {
            Box::new(stream)
        })
    }

    pub(crate) fn authority(&self) -> &str {
        self.uri.authority().map_or("", |authority| authority.as_str())
    }

    async fn connect(&self, tcp: Tcp) -> Result<TcpStream, Error> {
        let port = self.uri.port_u16().unwrap_or(if self.is_secure() { 443 } else { 80 });
        let resolve = || async { lookup_host((self.host(), port)).await.map(Vec::from_iter) };
        let mut failure = io::Error::from(io::ErrorKind::HostUnreachable);
        for address in self.addresses.get_or_try_init(resolve).await.map_err(Error::Resolve)? {
            match tcp.connect(*address).await {
                Ok(stream) => return Ok(stream),
                // A refusal says more than the failure of an address family that is switched off.
                Err(_) if failure.kind() == io::ErrorKind::ConnectionRefused => {}
                Err(error) => failure = error,
            }
        }
        Err(Error::Connect(failure))
    }

    fn host(&self) -> &str {
        self.uri.host().unwrap_or_default().trim_matches(['[', ']'])
    }

    fn is_secure(&self) -> bool {
        self.uri.scheme_str() == Some("wss")
    }
}

impl Tcp {
    async fn connect(self, address: SocketAddr) -> io::Result<TcpStream> {
        let (socket, any) = match address {
            SocketAddr::V4(_) => (TcpSocket::new_v4()?, Ipv4Addr::UNSPECIFIED.into()),
            SocketAddr::V6(_) => (TcpSocket::new_v6()?, Ipv6Addr::UNSPECIFIED.into()),
        };
        socket.set_nodelay(true)?;
        SockRef::from(&socket).set_linger(self.resets.then_some(Duration::ZERO))?;
        if self.binds_first {
            socket.bind(SocketAddr::new(any, 0))?;
        }
        socket.connect(address).await
    }
}

/// Also takes what people have at hand: the address that the server prints, or an invite link.
impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self, Error> {
        let given: Uri = url.trim().parse().map_err(|_| Error::BadUrl)?;
        let scheme = match given.scheme_str().map(str::to_ascii_lowercase).as_deref() {
            Some("ws" | "http") => "ws",
            Some("wss" | "https") => "wss",
            _ => return Err(Error::BadUrl),
        };
        let authority = given.authority().ok_or(Error::BadUrl)?;
        // Neither a password nor a port out of range may be dropped in silence.
        let port = authority.port().map(|port| format!(":{}", port.as_str())).unwrap_or_default();
        if authority.host().is_empty() || *authority != format!("{}{port}", authority.host()) {
            return Err(Error::BadUrl);
        }
        let is_page =
            |path: &str| path == "/" || path.starts_with("/r/") || path.starts_with("/e/");
        let path = match given.path_and_query() {
            Some(path) if !is_page(path.path()) => path.as_str(),
            _ => "/ws",
        };
        let uri = format!("{scheme}://{authority}{path}").parse().map_err(|_| Error::BadUrl)?;
        Ok(Self { uri, headers: Arc::default(), addresses: Arc::default() })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.uri.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_lead_to_the_socket() {
        for (typed, meant) in [
            ("ws://example.org:81/game/ws?a=1", "ws://example.org:81/game/ws?a=1"),
            ("http://127.0.0.1:8080", "ws://127.0.0.1:8080/ws"),
            ("WS://[::1]:8080/", "ws://[::1]:8080/ws"),
            (" https://example.org/r/k7m2xq9d ", "wss://example.org/ws"),
            ("https://example.org/e/k7m2xq9d", "wss://example.org/ws"),
        ] {
            assert_eq!(typed.parse::<Endpoint>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn other_texts_are_refused() {
        for typed in ["", "example.org:80", "ftp://a/ws", "ws://a:99999", "ws://u:p@a", "ws://:1"] {
            assert!(typed.parse::<Endpoint>().is_err(), "{typed}");
        }
    }
}
