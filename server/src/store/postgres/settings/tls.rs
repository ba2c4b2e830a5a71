//! TLS to the database, as libpq's `ssl…` parameters ask for it.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use rustls::ClientConfig;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::files::read_secret;
use super::parameters::Parameters;
use super::verifier::Verifier;

#[derive(Clone)]
pub(crate) struct Tls {
    pub(crate) mode: Mode,
    /// Absent for `sslrootcert=system`.
    roots: Option<PathBuf>,
    /// Whether the system's roots stand in where there is no such file.
    takes_system_roots: bool,
    revocations: PathBuf,
    revocation_folder: Option<PathBuf>,
    certificate: PathBuf,
    key: PathBuf,
}

/// `sslmode`, weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
pub(crate) enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

impl Tls {
    pub(super) fn read(given: &Parameters) -> Result<Self, String> {
        let asked = Mode::from_str(given.get("sslmode").unwrap_or("prefer"), false);
        let asked = asked.map_err(|_| given.refuse("sslmode", "is none of libpq's modes"))?;
        let (roots, system) = (given.get("sslrootcert"), Some("system"));
        let mode = match asked {
            Mode::Disable if roots == system => {
                return Err(given.refuse("sslmode", "cannot be disable with sslrootcert=system"));
            }
            Mode::Disable | Mode::VerifyFull => asked,
            // Anyone can have a certificate from a public authority, so only the name says much.
            _ if roots == system => Mode::VerifyFull,
            // libpq would fall back to plain text, which nobody wants who names an authority.
            _ if given.is_in_url("sslrootcert") => Mode::VerifyCa,
            _ => asked,
        };
        Ok(Self {
            mode,
            roots: (roots != system).then(|| given.file("sslrootcert", ".postgresql/root.crt")),
            takes_system_roots: roots.is_none() && mode == Mode::VerifyFull,
            revocations: given.file("sslcrl", ".postgresql/root.crl"),
            revocation_folder: given.get("sslcrldir").map(PathBuf::from),
            certificate: given.file("sslcert", ".postgresql/postgresql.crt"),
            key: given.file("sslkey", ".postgresql/postgresql.key"),
        })
    }

    /// Reads the files that `mode` needs, and so it blocks.
    pub(crate) fn connector(&self, mode: Mode) -> Result<MakeRustlsConnect, String> {
        #[allow(deprecated, reason = "ring lacks post-quantum keys, but needs only a C compiler")]
        let crypto = Arc::new(ring::default_provider());
        let mut verifier = Verifier::of_anyone(&crypto, mode == Mode::VerifyFull);
        if mode > Mode::Disable
            && let Some(roots) = self.roots()?
        {
            verifier.trust(roots, self.revocations()?)?;
        }
        let builder = ClientConfig::builder_with_provider(Arc::clone(&crypto))
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = if mode > Mode::Disable && self.certificate.exists() {
            builder.with_client_cert_resolver(Arc::new(self.identity(&crypto)?))
        } else {
            builder.with_no_client_auth()
        };
        config.alpn_protocols = vec![b"postgresql".into()];
        Ok(MakeRustlsConnect::new(config))
    }

    /// What to check the server's certificate against. If a file of roots exists, every mode does.
    fn roots(&self) -> Result<Option<Vec<CertificateDer<'static>>>, String> {
        match &self.roots {
            Some(file) if file.exists() => read_all("sslrootcert", file).map(Some),
            Some(_) if self.mode < Mode::VerifyCa => Ok(None),
            Some(file) if !self.takes_system_roots => {
                Err(unreadable("sslrootcert", file, "there is no such file"))
            }
            _ => Ok(Some(rustls_native_certs::load_native_certs().certs)),
        }
    }

    fn revocations(&self) -> Result<Vec<CertificateRevocationListDer<'static>>, String> {
        let file = &self.revocations;
        let mut lists = if file.exists() { read_all("sslcrl", file)? } else { Vec::new() };
        if let Some(folder) = &self.revocation_folder {
            let entries = fs::read_dir(folder).map_err(|it| unreadable("sslcrldir", folder, it))?;
            // The folder may hold other files too.
            let found = entries.flatten().flat_map(|entry| read_all("sslcrldir", &entry.path()));
            lists.extend(found.flatten());
            if lists.is_empty() {
                return Err(unreadable("sslcrldir", folder, "it holds no list in PEM form"));
            }
        }
        Ok(lists)
    }

    /// The certificate by which this node logs in. rustls's shorter way refuses one of version 1.
    fn identity(&self, crypto: &CryptoProvider) -> Result<SingleCertAndKey, String> {
        const KINDS: &str = "it is no unencrypted RSA, P-256, P-384 or Ed25519 key";
        let bytes = read_secret(&self.key).map_err(|it| unreadable("sslkey", &self.key, it))?;
        let key = PrivateKeyDer::from_pem_slice(&bytes).or_else(|_| PrivateKeyDer::try_from(bytes));
        let key = key.ok().and_then(|key| crypto.key_provider.load_private_key(key).ok());
        let key = key.ok_or_else(|| unreadable("sslkey", &self.key, KINDS))?;
        Ok(CertifiedKey::new(read_all("sslcert", &self.certificate)?, key).into())
    }
}

impl Mode {
    /// Adds the parameters that are behind a failure of TLS, or its cure.
    pub(crate) fn explain(self, cause: String, is_direct: bool) -> String {
        let mode = self.to_possible_value().unwrap_or_default();
        let mode = mode.get_name();
        if ["CertVersion", "CaUsedAsEndEntity", "for any names"].iter().any(|it| cause.contains(it))
        {
            format!("{cause}. Reissue it as X.509 version 3, with CA:FALSE and a subjectAltName")
        } else if cause.contains("peer certificate") {
            format!("{cause} (sslmode={mode} checks it against sslrootcert)")
        } else if cause.contains("TLS") && is_direct {
            format!("{cause} (sslnegotiation=direct needs PostgreSQL 17 or later, with TLS on)")
        } else if cause.contains("TLS") {
            format!("{cause} (with sslmode={mode})")
        } else {
            cause
        }
    }
}

fn read_all<T: PemObject>(parameter: &str, file: &Path) -> Result<Vec<T>, String> {
    match T::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<T>, _>>) {
        Ok(items) if items.is_empty() => Err(unreadable(parameter, file, "it holds none as PEM")),
        items => items.map_err(|error| unreadable(parameter, file, error)),
    }
}

fn unreadable(parameter: &str, file: &Path, cause: impl Display) -> String {
    format!("cannot read {parameter} {}: {cause}", file.display())
}
