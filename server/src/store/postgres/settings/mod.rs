//! A `postgres://` URL and the `PG…` variables, read as libpq would.

mod dial;
mod files;
mod hosts;
mod parameters;
mod url;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio_postgres::Config;
use tokio_postgres::config::{ChannelBinding, TargetSessionAttrs};

use self::hosts::Host;
pub(super) use self::parameters::Parameters;
use super::link::Shared;
use super::tls::Tls;

/// Its `Display` leaves the password out.
#[derive(Clone)]
pub(crate) struct Settings {
    /// What is the same for every host.
    login: Config,
    password_file: Option<PathBuf>,
    tls: Tls,
    hosts: Vec<Host>,
    shuffle_hosts: bool,
    connect_timeout: Option<Duration>,
    /// The index of the host that last let this node in. All clones share it.
    last_host: watch::Sender<Option<usize>>,
    pub(super) shared: Arc<Shared>,
}

impl Settings {
    /// Its errors never quote the URL.
    pub(crate) fn parse(url: &str) -> Result<Self, String> {
        let given = Parameters::gather(url)?;
        given.only("gssencmode", &["disable", "prefer"])?;
        given.only("replication", &["0", "false", "off", "no"])?;
        given.only("min_protocol_version", &["3.0"])?;
        given.only("max_protocol_version", &["3.0", "3.2", "latest"])?;

        let tls = Tls::read(&given)?;
        let hosts = Host::list(&given, tls.checks_names())?;
        if hosts.iter().any(Host::is_unix_socket) && given.bytes("requirepeer").is_some() {
            return Err(given.refuse("requirepeer", "is not supported"));
        }
        let mut login = login(&given)?;
        tune_tcp(&mut login, &given)?;
        // A node has no use for a standby, so among several hosts it looks for one that can write.
        let roles = [("any", hosts.len() > 1), ("read-write", true), ("primary", true)];
        if given.choice("target_session_attrs", &roles)?.unwrap_or(hosts.len() > 1) {
            login.target_session_attrs(TargetSessionAttrs::ReadWrite);
        }
        let orders = [("disable", false), ("random", true)];
        Ok(Self {
            login,
            password_file: given.file("passfile", ".pgpass")?,
            tls,
            hosts,
            shuffle_hosts: given.choice("load_balance_hosts", &orders)?.unwrap_or(false),
            // libpq up to version 16 waits for 2 s at the least.
            connect_timeout: given.positive("connect_timeout")?.map(|it| seconds(it.max(2))),
            last_host: watch::Sender::default(),
            shared: Arc::default(),
        })
    }

    fn database(&self) -> &str {
        self.login.get_dbname().unwrap_or_default()
    }

    /// An unescaped `/` in a password spills it into the host, the port and the database.
    fn may_hold_password(&self) -> bool {
        self.database().contains('@')
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.may_hold_password() {
            return f.write_str("postgres://…");
        }
        let hosts: Vec<String> = self.hosts.iter().map(Host::to_string).collect();
        write!(f, "postgres://{}/{}", hosts.join(","), self.database())
    }
}

fn login(given: &Parameters) -> Result<Config, String> {
    let user = match given.text("user")? {
        Some(user) => user.to_owned(),
        None => whoami::username().map_err(|_| given.refuse("user", "is missing"))?,
    };
    let application = given.text("application_name")?.or(given.text("fallback_application_name")?);
    let bindings = [
        ("disable", ChannelBinding::Disable),
        ("prefer", ChannelBinding::Prefer),
        ("require", ChannelBinding::Require),
    ];
    let mut config = Config::new();
    config
        .dbname(given.text("dbname")?.unwrap_or(&user))
        .user(user)
        .application_name(application.unwrap_or("connect4"))
        .channel_binding(
            given.choice("channel_binding", &bindings)?.unwrap_or(ChannelBinding::Prefer),
        );
    if let Some(password) = given.bytes("password") {
        config.password(password);
    }
    if let Some(options) = given.text("options")? {
        config.options(options);
    }
    Ok(config)
}

fn tune_tcp(config: &mut Config, given: &Parameters) -> Result<(), String> {
    config
        .keepalives(given.bytes("keepalives").is_none() || given.positive("keepalives")?.is_some());
    // The system's own default is two hours.
    config.keepalives_idle(seconds(given.positive("keepalives_idle")?.unwrap_or(10)));
    if let Some(interval) = given.positive("keepalives_interval")? {
        config.keepalives_interval(seconds(interval));
    }
    if let Some(count) = given.positive("keepalives_count")? {
        config.keepalives_retries(count);
    }
    if let Some(milliseconds) = given.positive("tcp_user_timeout")? {
        config.tcp_user_timeout(Duration::from_millis(milliseconds.into()));
    }
    Ok(())
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}
