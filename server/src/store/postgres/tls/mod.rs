//! TLS to the database, as libpq's `ssl…` parameters ask for it.

mod chain;
mod files;
mod verifier;

use std::error::Error;
use std::io;
use std::sync::Arc;

use rustls::ClientConfig;
use rustls::crypto::ring;
use rustls::sign::SingleCertAndKey;
use rustls::version::{TLS12, TLS13};
use tokio_postgres::config::{SslMode, SslNegotiation};
use tokio_postgres_rustls::MakeRustlsConnect;

pub(super) use self::files::Unusable;
use self::files::{Files, Roots};
use self::verifier::Verifier;
use super::settings::Parameters;

#[derive(Clone)]
pub(super) struct Tls {
    mode: Mode,
    files: Files,
    versions: Vec<&'static rustls::SupportedProtocolVersion>,
    direct: bool,
    sends_name: bool,
}

/// `sslmode`, weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

const MODES: [(&str, Mode); 6] = [
    ("disable", Mode::Disable),
    ("allow", Mode::Allow),
    ("prefer", Mode::Prefer),
    ("require", Mode::Require),
    ("verify-ca", Mode::VerifyCa),
    ("verify-full", Mode::VerifyFull),
];

impl Tls {
    pub(super) fn read(given: &Parameters) -> Result<Self, String> {
        let files = Files::named_in(given)?;
        let mode = match (given.choice("sslmode", &MODES)?, &files.roots) {
            (Some(Mode::Disable), Roots::System) => {
                return Err(given.refuse("sslmode", "cannot be disable with sslrootcert=system"));
            }
            (Some(Mode::Disable), _) => Mode::Disable,
            // Anyone can have a certificate from a public authority, so only the name says much.
            (Some(Mode::VerifyFull), _) | (_, Roots::System) => Mode::VerifyFull,
            // libpq would fall back to plain text, which nobody wants who names an authority.
            _ if given.is_in_url("sslrootcert") => Mode::VerifyCa,
            (mode, _) => mode.unwrap_or(Mode::Prefer),
        };
        let negotiations = [("postgres", false), ("direct", true)];
        let direct = given.choice("sslnegotiation", &negotiations)?.unwrap_or(false);
        if direct && mode < Mode::Require {
            return Err(
                given.refuse("sslnegotiation", "can be direct only from sslmode=require up")
            );
        }
        let sends_name = given.text("sslsni")?.is_none_or(|on| on.starts_with('1'));
        Ok(Self { mode, files, versions: versions(given)?, direct, sends_name })
    }

    pub(super) fn checks_names(&self) -> bool {
        self.mode == Mode::VerifyFull
    }

    /// How to try first, and how to try again if that is refused.
    pub(super) fn tries(&self) -> (SslMode, Option<SslMode>) {
        match self.mode {
            Mode::Disable => (SslMode::Disable, None),
            Mode::Allow => (SslMode::Disable, Some(SslMode::Require)),
            Mode::Prefer => (SslMode::Prefer, Some(SslMode::Disable)),
            Mode::Require | Mode::VerifyCa | Mode::VerifyFull => (SslMode::Require, None),
        }
    }

    pub(super) fn negotiation(&self) -> SslNegotiation {
        if self.direct { SslNegotiation::Direct } else { SslNegotiation::Postgres }
    }

    /// Reads the files that one try needs, and so it blocks.
    pub(super) fn connector(&self, this_try: SslMode) -> Result<MakeRustlsConnect, Unusable> {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but needs only a C compiler"
        )]
        let provider = Arc::new(ring::default_provider());
        let (trust, identity) = match this_try {
            SslMode::Disable => (None, None),
            _ => (self.files.trust(self.mode)?, self.files.identity(&provider)?),
        };
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Verifier { trust, checks_name: self.checks_names(), algorithms };
        let builder = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&self.versions)
            .map_err(|error| Unusable::ForUs(error.to_string()))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match identity {
            Some(own) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(own))),
            None => builder.with_no_client_auth(),
        };
        config.enable_sni = self.sends_name;
        config.alpn_protocols = vec![b"postgresql".into()];
        Ok(MakeRustlsConnect::new(config))
    }

    /// Adds the parameter that is behind a failure of TLS.
    pub(super) fn explain(&self, cause: String) -> String {
        let mode = MODES.iter().find(|(_, mode)| *mode == self.mode).map_or("", |(word, _)| word);
        if cause.contains("peer certificate") {
            format!("{cause} (sslmode={mode} checks it against sslrootcert)")
        } else if cause.contains("TLS") && self.direct {
            format!("{cause} (sslnegotiation=direct needs PostgreSQL 17 or later, with TLS on)")
        } else if cause.contains("TLS") {
            format!("{cause} (with sslmode={mode})")
        } else {
            cause
        }
    }
}

/// Whether the handshake failed because we refused the server's certificate.
pub(super) fn is_about_certificate(error: &tokio_postgres::Error) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>()?.get_ref());
    matches!(cause.and_then(|it| it.downcast_ref()), Some(rustls::Error::InvalidCertificate(_)))
}

fn versions(given: &Parameters) -> Result<Vec<&'static rustls::SupportedProtocolVersion>, String> {
    let minors = [("TLSv1", 0), ("TLSv1.1", 1), ("TLSv1.2", 2), ("TLSv1.3", 3)];
    let least = given.choice("ssl_min_protocol_version", &minors)?.unwrap_or(2);
    let most = given.choice("ssl_max_protocol_version", &minors[2..])?.unwrap_or(3);
    if least > most {
        return Err(given.refuse("ssl_min_protocol_version", "is above ssl_max_protocol_version"));
    }
    let spoken = [(3, &TLS13), (2, &TLS12)].into_iter();
    Ok(spoken.filter(|(minor, _)| (least..=most).contains(minor)).map(|(_, it)| it).collect())
}
