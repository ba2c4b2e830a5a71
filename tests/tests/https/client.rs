//! A client that checks certificates as a browser does.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use connect4_tests::{Server, eventually};
use rustls::client::Resumption;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore, SupportedProtocolVersion};
use socket2::SockRef;
use tokio::io::copy_bidirectional;
use tokio::net::TcpStream;
use tokio::net::{TcpListener, TcpSocket};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

pub(super) const NAME: &str = "play.connect4.test";
/// Small, so that a reader who stops soon holds up the server's writes.
const WINDOW_BYTES: u32 = 16 << 10;

#[derive(Clone)]
pub(crate) struct Client(TlsConnector);

impl Client {
    pub(super) fn trusting(root: &str) -> Self {
        Self::speaking(rustls::DEFAULT_VERSIONS, root)
    }

    pub(super) fn speaking(versions: &[&'static SupportedProtocolVersion], root: &str) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_slice(root.as_bytes()).unwrap()).unwrap();
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is quick to build")]
        let provider = rustls::crypto::ring::default_provider();
        let builder = ClientConfig::builder_with_provider(provider.into());
        let builder = builder.with_protocol_versions(versions).unwrap();
        let mut config = builder.with_root_certificates(roots).with_no_client_auth();
        // A resumed session would report the certificate of its first handshake.
        config.resumption = Resumption::disabled();
        Self(Arc::new(config).into())
    }

    pub(super) async fn connect(&self, address: SocketAddr) -> io::Result<TlsStream<TcpStream>> {
        let tcp = TcpSocket::new_v4()?;
        tcp.set_recv_buffer_size(WINDOW_BYTES)?;
        tcp.set_nodelay(true)?;
        self.0.connect(NAME.try_into().unwrap(), tcp.connect(address).await?).await
    }

    /// Waits until a valid certificate is shown.
    pub(super) async fn connect_when_valid(&self, address: SocketAddr) -> TlsStream<TcpStream> {
        let mut stream = None;
        eventually("a valid certificate is shown", async || {
            stream = self.connect(address).await.ok();
            stream.is_some()
        })
        .await;
        stream.unwrap()
    }

    pub(super) async fn certificate(&self, address: SocketAddr) -> Vec<u8> {
        self.connect_when_valid(address).await.get_ref().1.peer_certificates().unwrap()[0].to_vec()
    }

    /// Has the tests' plain clients reach this server through TLS, and gives its real address.
    pub(crate) async fn tunnel(&self, server: &mut Server) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let real = std::mem::replace(&mut server.address, listener.local_addr().unwrap());
        let client = self.clone();
        tokio::task::spawn(async move {
            while let Ok((mut near, _)) = listener.accept().await {
                near.set_nodelay(true).unwrap();
                SockRef::from(&near).set_send_buffer_size(WINDOW_BYTES as usize).unwrap();
                let client = client.clone();
                tokio::spawn(async move {
                    // A short certificate may have run out, if the machine has put its renewal off.
                    let mut far = loop {
                        match client.connect(real).await {
                            Ok(far) => break far,
                            Err(error) if error.to_string().contains("expired") => {}
                            Err(error) => return Err(error),
                        }
                    };
                    copy_bidirectional(&mut near, &mut far).await
                });
            }
        });
        real
    }
}

/// The address of the port for plain HTTP, which the log gives.
pub(super) fn redirecting(server: &Server) -> SocketAddr {
    let log = server.log();
    let (_, rest) = log.rsplit_once("plain HTTP is redirected address=").unwrap();
    rest.lines().next().unwrap().parse().unwrap()
}

pub(super) async fn logged(server: &Server, text: &str) {
    eventually(&format!("the log has `{text}`"), async || server.log().contains(text)).await;
}
