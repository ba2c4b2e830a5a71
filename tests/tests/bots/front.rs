//! Stand-ins for a server, on loopback, that pass the work on to a real one.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use connect4_tests::Server;
use futures_util::{SinkExt, StreamExt};
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::Value;
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{accept_async, client_async};

/// What has passed over one socket.
#[derive(Default)]
pub(super) struct Peer {
    /// The client's first message.
    pub(super) entry: Value,
    /// All of the client's messages.
    pub(super) sent: Vec<Value>,
    /// The real server's frames before this one.
    pub(super) earlier: Vec<Value>,
}

/// Turns a frame of the real server into those that the client gets.
pub(super) type Edit = fn(&Peer, Value) -> Vec<Value>;

pub(super) struct Mock {
    pub(super) url: String,
    /// Each socket's first message.
    pub(super) entries: Arc<Mutex<Vec<Value>>>,
}

impl Mock {
    pub(super) async fn start(server: &Server, edit: Edit) -> Self {
        let entries = Arc::<Mutex<Vec<Value>>>::default();
        let (behind, log) = (server.address, entries.clone());
        let address = serve(move |tcp| relay(tcp, behind, edit, log.clone())).await;
        Self { url: format!("ws://{address}/ws"), entries }
    }
}

async fn relay(
    tcp: TcpStream,
    behind: SocketAddr,
    edit: Edit,
    entries: Arc<Mutex<Vec<Value>>>,
) -> Result<(), Error> {
    let mut client = accept_async(tcp).await?;
    let (mut server, _) = client_async(format!("ws://{behind}/ws"), connect(behind).await?).await?;
    let mut peer = Peer::default();
    loop {
        tokio::select! {
            frame = client.next() => {
                let Message::Text(text) = frame.ok_or(Error::ConnectionClosed)?? else { continue };
                peer.sent.push(serde_json::from_str(&text).unwrap());
                if peer.entry.is_null() {
                    peer.entry = peer.sent[0].clone();
                    entries.lock().unwrap().push(peer.entry.clone());
                }
                server.send(Message::Text(text)).await?;
            }
            frame = server.next() => {
                let Message::Text(text) = frame.ok_or(Error::ConnectionClosed)?? else { continue };
                let frame: Value = serde_json::from_str(&text).unwrap();
                for edited in edit(&peer, frame.clone()) {
                    client.send(Message::text(edited.to_string())).await?;
                }
                peer.earlier.push(frame);
            }
        }
    }
}

/// A TLS front for `server`. Gives its URL, and its self-signed certificate as PEM.
pub(super) async fn tls(server: &Server) -> (String, String) {
    let signed = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(signed.signing_key.serialize_der());
    #[allow(deprecated, reason = "the provider that the client uses")]
    let provider = rustls::crypto::ring::default_provider();
    let config = rustls::ServerConfig::builder_with_provider(provider.into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![signed.cert.der().clone()], key.into()).unwrap();
    let (acceptor, behind) = (TlsAcceptor::from(Arc::new(config)), server.address);
    let address = serve(move |tcp| {
        let accepting = acceptor.accept(tcp);
        async move { copy_bidirectional(&mut accepting.await?, &mut connect(behind).await?).await }
    });
    (format!("wss://{}/ws", address.await), signed.cert.pem())
}

/// Hands each connection to a new port to `handle`, for as long as the test runs.
pub(super) async fn serve<F>(handle: impl Fn(TcpStream) -> F + Send + 'static) -> SocketAddr
where
    F: Future<Output: Send> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((tcp, _)) = listener.accept().await {
            let _ = tcp.set_nodelay(true);
            tokio::spawn(handle(tcp));
        }
    });
    address
}

pub(super) async fn connect(address: SocketAddr) -> std::io::Result<TcpStream> {
    let tcp = TcpStream::connect(address).await?;
    tcp.set_nodelay(true)?;
    Ok(tcp)
}
