//! A certificate with its key, and the one that handshakes show at the moment.

use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{Error, ServerConfig};
use x509_cert::der::Decode;
use x509_cert::time::Time;

use crate::metrics::CertificateMetrics;

#[derive(Clone)]
pub(super) struct Certificate {
    key: Arc<CertifiedKey>,
    pub(super) life: Life,
}

/// When a certificate begins and ends, in Unix seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Life {
    pub(super) start: i64,
    pub(super) end: i64,
}

/// Only a handshake looks at it, so a new certificate leaves open connections alone.
#[derive(Debug)]
pub(super) struct Current {
    key: Mutex<Option<Arc<CertifiedKey>>>,
    metrics: CertificateMetrics,
}

impl Certificate {
    /// Reads a chain and its key from PEM. An error is for the operator.
    pub(super) fn read(chain: &[u8], key: &[u8]) -> Result<Self, String> {
        let (chain, key) = (tidy(chain), tidy(key));
        let certificates = CertificateDer::pem_slice_iter(chain.as_bytes());
        let certificates: Vec<_> = certificates
            .collect::<Result<_, _>>()
            .map_err(|_| "the certificate's file is cut short or damaged")?;
        let own = certificates.first().ok_or_else(|| lacking("certificate", &chain))?;
        let own = x509_cert::Certificate::from_der(own)
            .map_err(|error| format!("the certificate is damaged ({error})"))?;
        let validity = own.tbs_certificate.validity;
        let seconds = |time: Time| time.to_unix_duration().as_secs().cast_signed();
        let life = Life { start: seconds(validity.not_before), end: seconds(validity.not_after) };

        if key.contains("ENCRYPTED") {
            return Err(
                "the key has a passphrase; `openssl pkey -in OLD -out NEW` removes it".into()
            );
        }
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).map_err(|error| match error {
            pem::Error::NoItemsFound => lacking("key", &key),
            _ => "the key's file is cut short or damaged".into(),
        })?;
        let key = provider().key_provider.load_private_key(key).map_err(
            |_| "the key is none of RSA with 2,048 to 4,096 bits, P-256, P-384 and Ed25519",
        )?;
        let key = CertifiedKey::new(certificates, key);
        key.keys_match().map_err(|error| match error {
            Error::InconsistentKeys(_) => {
                "the key does not belong to the first certificate, which must be the site's own"
                    .into()
            }
            _ => format!("browsers would refuse the certificate ({error})"),
        })?;
        Ok(Self { key: Arc::new(key), life })
    }
}

/// Puts each marker at the start of a line. One that follows a byte-order mark, or the end of a file
/// that had no last newline, would be skipped in silence with its certificate.
fn tidy(pem: &[u8]) -> String {
    String::from_utf8_lossy(pem).replace("-----BEGIN", "\n-----BEGIN")
}

fn lacking(what: &str, text: &str) -> String {
    let hint = if text.contains("-\0-\0") {
        "is in UTF-16; save it as UTF-8"
    } else if text.contains("-----BEGIN") {
        "holds something else; are the two files swapped?"
    } else {
        "is not PEM, which is text with a line that starts with -----BEGIN"
    };
    format!("the {what}'s file {hint}")
}

impl Current {
    pub(super) fn new(metrics: CertificateMetrics) -> Arc<Self> {
        Arc::new(Self { key: Mutex::default(), metrics })
    }

    pub(super) fn set(&self, Certificate { key, life }: Certificate) {
        if self.key.lock().replace(Arc::clone(&key)).is_some_and(|old| old.cert == key.cert) {
            return;
        }
        self.metrics.start.set(life.start);
        self.metrics.expiry.set(life.end);
        let expiry = Timestamp::from_second(life.end).unwrap_or(Timestamp::MAX);
        if expiry < Timestamp::now() {
            tracing::warn!(%expiry, "the certificate has expired, so browsers will refuse it");
        } else {
            tracing::info!(%expiry, "a certificate is in use");
        }
    }
}

impl ResolvesServerCert for Current {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.key.lock().clone()
    }
}

pub(super) fn config_with(
    certificate: Arc<dyn ResolvesServerCert>,
    protocol: &[u8],
) -> Result<ServerConfig, Error> {
    let builder = ServerConfig::builder_with_provider(provider().into());
    let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
    let mut config = builder.with_cert_resolver(certificate);
    config.alpn_protocols = vec![protocol.into()];
    Ok(config)
}

pub(super) fn provider() -> CryptoProvider {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is quick to build")]
    rustls::crypto::ring::default_provider()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> (String, String) {
        let made = rcgen::generate_simple_self_signed(["a.test".into()]).unwrap();
        (made.cert.pem(), made.signing_key.serialize_pem())
    }

    #[test]
    fn a_chain_is_whole_however_its_files_were_saved_and_joined() {
        let ((own, key), (issuer, _)) = (pair(), pair());
        let forms: [fn(&str) -> String; 5] = [
            |text| text.into(),
            |text| text.replace('\n', "\r\n"),
            |text| format!("\u{feff}{text}"),
            |text| text.trim_end().into(),
            |text| format!("subject=CN = a.test\n\n{text}\n\n"),
        ];
        for form in forms {
            let all = [&own, &issuer, &key].map(|text| form(text)).concat();
            let certificate = Certificate::read(all.as_bytes(), all.as_bytes()).unwrap();
            assert_eq!(certificate.key.cert.len(), 2, "{all}");
        }
    }

    #[test]
    fn a_wrong_file_is_refused_with_the_cause() {
        let ((own, key), (other, _)) = (pair(), pair());
        let utf_16 = own.encode_utf16().flat_map(u16::to_le_bytes).map(char::from).collect();
        let (backwards, cut) = (other + &own, own[..200].to_owned());
        let locked = key.replace("PRIVATE", "ENCRYPTED PRIVATE");
        for (chain, key, cause) in [
            (&key, &own, "swapped"),
            (&own, &own, "the key's file holds something else"),
            (&backwards, &key, "the first certificate"),
            (&own, &locked, "passphrase"),
            (&utf_16, &key, "UTF-16"),
            (&cut, &key, "cut short"),
            (&String::new(), &key, "not PEM"),
        ] {
            let error = Certificate::read(chain.as_bytes(), key.as_bytes()).err().unwrap();
            assert!(error.contains(cause), "{error}");
        }
    }
}
