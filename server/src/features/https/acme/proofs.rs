//! Answering an authority's challenge, whichever node has made the order.

use std::sync::Arc;

use rcgen::{CertificateParams, CustomExtension, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::ClientHello;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

use super::record_store::RecordStore;
use crate::features::https::certificate::{config_with, provider};

const PROTOCOL: &[u8] = b"acme-tls/1";

pub(crate) struct Proofs {
    domain: String,
    /// Anyone can pose as an authority, so the store gets only one of their reads at a time.
    records: Mutex<RecordStore>,
}

pub(crate) fn is_challenge(hello: &ClientHello<'_>) -> bool {
    hello.alpn().is_some_and(|protocols| protocols.eq([PROTOCOL]))
}

impl Proofs {
    pub(super) fn new(domain: String, records: RecordStore) -> Self {
        Self { domain, records: Mutex::new(records) }
    }

    pub(crate) async fn for_token(&self, token: &str) -> Option<String> {
        self.proof().await.filter(|proof| proof.split('.').next() == Some(token))
    }

    /// Shows a certificate that is made for this one handshake, and holds the proof's hash.
    pub(crate) async fn for_handshake(&self) -> Option<ServerConfig> {
        let hash = Sha256::digest(self.proof().await?);
        let mut contents = CertificateParams::new([self.domain.clone()]).ok()?;
        contents.custom_extensions.push(CustomExtension::new_acme_identifier(&hash));
        let key = KeyPair::generate().ok()?;
        let certificate = contents.self_signed(&key).ok()?;
        let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
        // `with_single_cert` would refuse the extension, which is critical and unknown to it.
        let key = provider().key_provider.load_private_key(key).ok()?;
        let shown = SingleCertAndKey::from(CertifiedKey::new(vec![certificate.into()], key));
        config_with(Arc::new(shown), PROTOCOL).ok()
    }

    async fn proof(&self) -> Option<String> {
        self.records.lock().await.read().await.ok()?.proof
    }
}
