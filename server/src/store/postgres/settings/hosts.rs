//! The servers that `host`, `hostaddr` and `port` name.

use std::fmt;
use std::net::IpAddr;
use std::path::Path;

use super::Parameters;

#[derive(Clone)]
pub(super) struct Host {
    /// A name, an address, or the folder of a Unix socket.
    pub(super) name: String,
    /// Where to connect, instead of looking `name` up.
    pub(super) address: Option<IpAddr>,
    pub(super) port: u16,
}

impl Host {
    /// At least one host. `checks_names` says that a certificate must be valid for each.
    pub(super) fn list(given: &Parameters, checks_names: bool) -> Result<Vec<Self>, String> {
        let (names, addresses) = (given.list("host")?, given.list("hostaddr")?);
        let count = names.len().max(addresses.len()).max(1);
        if !names.is_empty() && !addresses.is_empty() && names.len() != addresses.len() {
            return Err(given.refuse("hostaddr", "must have one address for each host"));
        }
        let ports = match given.list("port")?[..] {
            [port] => vec![port; count],
            [] => vec![""; count],
            ref ports if ports.len() == count => ports.to_vec(),
            _ => return Err(given.refuse("port", "must have one number, or one for each host")),
        };

        let host = |(index, port): (usize, &str)| {
            let [name, address] =
                [&names, &addresses].map(|list| list.get(index).filter(|item| !item.is_empty()));
            let port = if port.is_empty() { Ok(5432) } else { port.trim().parse() };
            let port = port.map_err(|_| given.refuse("port", "must be a number up to 65535"))?;
            let address: Option<IpAddr> = address
                .map(|address| address.parse())
                .transpose()
                .map_err(|_| given.refuse("hostaddr", "must be an IP address"))?;
            let name = match (name, address) {
                (Some(name), None) if name.starts_with('@') => {
                    return Err(given.refuse("host", "cannot be an abstract socket here"));
                }
                (Some(name), None) => name.to_string(),
                (Some(name), Some(_)) if !name.starts_with('/') => name.to_string(),
                (_, Some(_)) if checks_names => {
                    return Err(given.refuse("hostaddr", "needs a host's name for verify-full"));
                }
                (_, Some(address)) => address.to_string(),
                (None, None) => default_socket_folder().into(),
            };
            Ok(Self { name, address, port })
        };
        ports.into_iter().enumerate().map(host).collect()
    }

    pub(super) fn is_unix_socket(&self) -> bool {
        self.name.starts_with('/')
    }

    /// What the password file calls it.
    pub(super) fn name_for_passwords(&self) -> &str {
        if self.name == default_socket_folder() { "localhost" } else { &self.name }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, port, .. } = self;
        if name.contains(':') { write!(f, "[{name}]:{port}") } else { write!(f, "{name}:{port}") }
    }
}

/// libpq is built with one or the other: the first by Linux distributions, the second by default.
fn default_socket_folder() -> &'static str {
    const PACKAGED: &str = "/var/run/postgresql";
    if Path::new(PACKAGED).is_dir() { PACKAGED } else { "/tmp" }
}
