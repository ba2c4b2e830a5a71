//! Stand-ins for a server, on loopback, that pass the work on to a real one.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use connect4_tests::Server;
use futures_util::{SinkExt, StreamExt};
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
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

/// Changes the JSON with which the real server answers a GET.
pub(super) type Rewrite = fn(&mut Value);

/// A front that rewrites the answers about events, and passes all else on. Gives its URL.
pub(super) async fn rewriting(server: &Server, rewrite: Rewrite) -> String {
    let behind = server.address;
    let address = serve(move |mut tcp| async move {
        let (head, mut server) = (read_head(&mut tcp).await?, connect(behind).await?);
        if !head.starts_with("GET /api/events/") {
            server.write_all(head.as_bytes()).await?;
            return copy_bidirectional(&mut tcp, &mut server).await.map(drop);
        }
        server
            .write_all(head.replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n").as_bytes())
            .await?;
        let mut body = Vec::new();
        read_head(&mut server).await?;
        server.read_to_end(&mut body).await?;
        let mut answer = serde_json::from_slice(&body)?;
        rewrite(&mut answer);
        tcp.write_all(format!("HTTP/1.1 200 OK\r\n\r\n{answer}").as_bytes()).await
    });
    format!("ws://{}/ws", address.await)
}

/// Reads up to the end of the headers, and no further.
pub(super) async fn read_head(tcp: &mut TcpStream) -> std::io::Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(tcp.read_u8().await?.into());
    }
    Ok(head)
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
