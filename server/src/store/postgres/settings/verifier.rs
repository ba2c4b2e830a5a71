//! rustls's checks of a server, less those that a weaker `sslmode` goes without. rustls itself
//! offers only all of them or none.

use std::sync::Arc;
use std::time::SystemTime;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

#[derive(Debug)]
pub(super) struct Verifier {
    crypto: Arc<CryptoProvider>,
    checks_name: bool,
    /// The server's certificate must pass each of these.
    checks: Vec<Arc<WebPkiServerVerifier>>,
    /// They may lead from the server to a root, but are not trusted by themselves.
    between: Vec<CertificateDer<'static>>,
}

impl Verifier {
    /// Until it is told whom to [`trust`](Self::trust), any certificate will do.
    pub(super) fn of_anyone(crypto: &Arc<CryptoProvider>, checks_name: bool) -> Self {
        Self { crypto: Arc::clone(crypto), checks_name, checks: Vec::new(), between: Vec::new() }
    }

    /// If there are `lists` at all, each authority in the chain must have a current one.
    pub(super) fn trust(
        &mut self,
        certificates: Vec<CertificateDer<'static>>,
        lists: Vec<CertificateRevocationListDer<'static>>,
    ) -> Result<(), String> {
        let (roots, between): (Vec<_>, _) = certificates.into_iter().partition(is_current_root);
        let mut store = RootCertStore::empty();
        if store.add_parsable_certificates(roots).0 == 0 {
            return Err("sslrootcert has no self-signed root that is still valid".into());
        }
        let all = WebPkiServerVerifier::builder_with_provider(store.into(), self.crypto.clone());
        // rustls reads only an authority's first list, which need not be its newest.
        let only = |list| all.clone().with_crls([list]).allow_unknown_revocation_status();
        let mut checks = Vec::from_iter(lists.iter().cloned().map(only));
        checks.push(all.with_crls(lists).enforce_revocation_expiration());
        let checks = checks.into_iter().map(|check| check.build()).collect::<Result<_, _>>();
        self.checks =
            checks.map_err(|error| format!("sslcrl takes lists of version 2: {error}"))?;
        self.between = between;
        Ok(())
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        sent_with_it: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let between = [sent_with_it, &self.between].concat();
        for check in &self.checks {
            match check.verify_server_cert(certificate, &between, host, ocsp, now) {
                // The name is the last thing that rustls checks.
                Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext {
                    ..
                })) if !self.checks_name => {}
                outcome => _ = outcome?,
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.crypto.signature_verification_algorithms;
        verify_tls12_signature(message, certificate, signed, algorithms)
    }

    /// rustls cannot find the key in a certificate of version 1, which PostgreSQL's manual makes.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = Certificate::from_der(certificate)
            .and_then(|it| it.tbs_certificate.subject_public_key_info.to_der())
            .map_err(|_| CertificateError::BadEncoding)?;
        let algorithms = &self.crypto.signature_verification_algorithms;
        verify_tls13_signature_with_raw_key(message, &key.into(), signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.crypto.signature_verification_algorithms.supported_schemes()
    }
}

/// rustls would take anything for a root, even if it has expired or its own issuer has revoked it.
fn is_current_root(certificate: &CertificateDer<'_>) -> bool {
    Certificate::from_der(certificate).is_ok_and(|Certificate { tbs_certificate: it, .. }| {
        it.subject == it.issuer && SystemTime::now() <= it.validity.not_after.to_system_time()
    })
}
