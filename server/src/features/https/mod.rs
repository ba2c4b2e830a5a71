//! HTTPS: the certificate, from an authority or from files, and the handshakes that show it.

mod acme;
mod certificate;
mod files;
mod options;

use std::error::Error;
use std::io;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::crypto::ring::Ticketer;
use rustls::server::Acceptor;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::server::TlsStream;

pub(crate) use self::acme::Ports;
#[cfg(feature = "fuzzing")]
pub(crate) use self::acme::fuzz;
use self::acme::{Proofs, Renewer};
use self::certificate::{Current, config_with};
pub(crate) use self::options::{HttpsOptions, Redirect, Supply};
use crate::metrics::Metrics;
use crate::store::Store;
use crate::supervisor::Supervisor;

pub(crate) struct Https {
    config: Arc<ServerConfig>,
    /// Present if the certificate comes from an authority.
    proofs: Option<Proofs>,
}

impl Https {
    /// Takes up the certificate that there is, and starts the task that keeps it fresh.
    pub(crate) async fn start(
        supply: Supply,
        ports: Ports,
        store: Arc<dyn Store>,
        metrics: &Metrics,
        supervisor: &Supervisor,
    ) -> Result<Self, Box<dyn Error>> {
        let (current, proofs) = match supply {
            Supply::Files(files) => {
                let current = Current::new(metrics.certificate("files"));
                supervisor.spawn("reads the certificate", files.show_in(Arc::clone(&current)));
                (current, None)
            }
            Supply::Authority(request) => {
                let current = Current::new(metrics.certificate("acme"));
                let renewer = Renewer::new(request, ports, store, Arc::clone(&current)).await?;
                let proofs = renewer.proofs();
                supervisor.spawn("renews the certificate", renewer.keep_renewing());
                (current, Some(proofs))
            }
        };
        let mut config = config_with(current, b"http/1.1")?;
        // A phone that comes back is spared the certificate, and we keep nothing for it.
        config.ticketer = Ticketer::new()?;
        Ok(Self { config: Arc::new(config), proofs })
    }

    /// Does the handshake. It gives `None` for an authority, which only wanted to see its proof.
    pub(crate) async fn accept(&self, tcp: TcpStream) -> io::Result<Option<TlsStream<TcpStream>>> {
        let begun = LazyConfigAcceptor::new(Acceptor::default(), tcp).await?;
        let is_challenge = acme::is_challenge(&begun.client_hello());
        let Some(proofs) = self.proofs.as_ref().filter(|_| is_challenge) else {
            return begun.into_stream(Arc::clone(&self.config)).await.map(Some);
        };
        if let Some(config) = proofs.for_handshake().await {
            begun.into_stream(Arc::new(config)).await?.shutdown().await?;
        }
        Ok(None)
    }

    /// The answer to an authority that asks for this token over plain HTTP.
    pub(crate) async fn proof_for(&self, token: &str) -> Option<String> {
        self.proofs.as_ref()?.for_token(token).await
    }
}
