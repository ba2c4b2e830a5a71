//! A `postgres://` URL and the `PG…` variables, read as libpq would.

mod files;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod parameters;
mod tls;
mod url;
mod verifier;

use std::fmt;
use std::path::{Path, PathBuf};

use tokio_postgres::Config;
use tokio_postgres::config::TargetSessionAttrs;

use self::parameters::Parameters;
pub(super) use self::tls::Mode;
use self::tls::Tls;

/// Its `Display` leaves the password out.
#[derive(Clone)]
pub(crate) struct Settings {
    /// What is the same for every host.
    pub(super) login: Config,
    pub(super) hosts: Vec<Host>,
    pub(super) tls: Tls,
    password_file: PathBuf,
}

#[derive(Clone)]
pub(super) struct Host {
    /// A name, an address, or the folder of a Unix socket.
    pub(super) name: String,
    pub(super) port: u16,
}

impl Settings {
    /// Its errors never quote the URL.
    pub(crate) fn parse(url: &str) -> Result<Self, String> {
        let given = Parameters::gather(url)?;
        let (mut login, hosts) = (given.for_the_driver()?, Host::list(&given)?);
        let user = given.get("user").map_or_else(whoami::username, |user| Ok(user.into()));
        let user = user.map_err(|_| given.refuse("user", "is missing"))?;
        login.dbname(given.get("dbname").unwrap_or(&user)).user(user);
        if given.get("hostaddr").is_some() && !matches!(&hosts[..], [one] if !one.is_unix_socket())
        {
            return Err(given.refuse("hostaddr", "needs one host's name beside it"));
        }
        // A node has no use for a standby, so among several hosts it looks for one that can write.
        match given.get("target_session_attrs").unwrap_or("any") {
            "any" if hosts.len() == 1 => {}
            "any" | "read-write" | "primary" => {
                login.target_session_attrs(TargetSessionAttrs::ReadWrite);
            }
            _ => return Err(given.refuse("target_session_attrs", "must allow a primary")),
        }
        let password_file = given.file("passfile", ".pgpass");
        Ok(Self { login, hosts, tls: Tls::read(&given)?, password_file })
    }

    /// It may read the password file, and so it blocks.
    pub(super) fn login_at(&self, Host { name, port }: &Host) -> Config {
        let mut login = self.login.clone();
        login.host(name).port(*port);
        let name = if name == default_socket_folder() { "localhost" } else { name };
        let user = self.login.get_user().unwrap_or_default();
        if login.get_password().is_none()
            && let wanted = [name, &port.to_string(), self.database(), user]
            && let Some(password) = files::password(&self.password_file, wanted)
        {
            login.password(password);
        }
        login
    }

    fn database(&self) -> &str {
        self.login.get_dbname().unwrap_or_default()
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts: Vec<String> = self.hosts.iter().map(Host::to_string).collect();
        write!(f, "postgres://{}/{}", hosts.join(","), self.database())
    }
}

impl Host {
    /// At least one host.
    fn list(given: &Parameters) -> Result<Vec<Self>, String> {
        let [names, ports] = ["host", "port"].map(|it| given.get(it).unwrap_or("").split(','));
        if ![1, names.clone().count()].contains(&ports.clone().count()) {
            return Err(given.refuse("port", "must have one number, or one for each host"));
        }
        let host = |(name, port): (&str, &str)| {
            if name.starts_with('@') {
                return Err(given.refuse("host", "cannot be an abstract socket here"));
            }
            let name = if name.is_empty() { default_socket_folder() } else { name }.into();
            let port = if port.is_empty() { Ok(5432) } else { port.trim().parse() };
            let port = port.map_err(|_| given.refuse("port", "must be a number up to 65535"))?;
            Ok(Self { name, port })
        };
        names.zip(ports.cycle()).map(host).collect()
    }

    pub(super) fn is_unix_socket(&self) -> bool {
        self.name.starts_with('/')
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, port } = self;
        if name.contains(':') { write!(f, "[{name}]:{port}") } else { write!(f, "{name}:{port}") }
    }
}

/// libpq is built with one or the other: the first by Linux distributions, the second by default.
fn default_socket_folder() -> &'static str {
    const PACKAGED: &str = "/var/run/postgresql";
    if Path::new(PACKAGED).is_dir() { PACKAGED } else { "/tmp" }
}
