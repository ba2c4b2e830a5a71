//! A `postgres://` URL, read as libpq would.

use std::fmt;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls::{self, Check};

/// Its `Display` leaves the password out.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(super) config: Config,
    pub(super) tls: MakeRustlsConnect,
}

impl Settings {
    /// Its errors never quote the URL.
    pub(crate) fn parse(url: &str) -> Result<Self, String> {
        // tokio-postgres knows neither `sslrootcert` nor the modes that verify.
        let query_start = url.rfind('@').unwrap_or(0);
        let query_start = url[query_start..].find('?').map_or(url.len(), |at| query_start + at);
        let (base, query) = url.split_at(query_start);
        let (mut mode, mut roots, mut others) = ("prefer", None, Vec::new());
        for parameter in query.trim_start_matches('?').split('&') {
            match parameter.split_once('=') {
                Some(("sslmode", value)) => mode = value,
                Some(("sslrootcert", path)) => {
                    roots = Some(percent_decode_str(path).decode_utf8_lossy())
                }
                _ => others.push(parameter),
            }
        }
        let (ssl_mode, check) = match (mode, roots.as_deref()) {
            ("disable", _) => (SslMode::Disable, Check::Nothing),
            ("allow" | "prefer", None) => (SslMode::Prefer, Check::Nothing),
            ("require", None) => (SslMode::Require, Check::Nothing),
            ("verify-full", _) | (_, Some("system")) => (SslMode::Require, Check::IssuerAndName),
            ("allow" | "prefer" | "require" | "verify-ca", _) => (SslMode::Require, Check::Issuer),
            _ => return Err("sslmode is disable, prefer, require, verify-ca or verify-full".into()),
        };

        let mut config: Config = format!("{base}?{}", others.join("&")).parse().map_err(|_| {
            "the PostgreSQL URL is not valid: expected postgres://USER:PASSWORD@HOST:PORT/DATABASE, \
             with special characters percent-encoded"
        })?;
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("connect4");
        }
        config.ssl_mode(ssl_mode).keepalives_idle(Duration::from_secs(10));
        let roots = roots.filter(|path| path != "system");
        Ok(Self { config, tls: tls::connector(check, roots.as_deref())? })
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An unescaped `@` in a password spills the rest of it into the host or the database.
        let plain = |text: &str| if text.contains('@') { "…".into() } else { text.to_owned() };
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) => plain(name),
            _ => String::new(),
        };
        let port = self.config.get_ports().first().unwrap_or(&5432);
        write!(
            f,
            "postgres://{host}:{port}/{}",
            plain(self.config.get_dbname().unwrap_or_default())
        )
    }
}
