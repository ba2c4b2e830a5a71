//! The addresses at which people reach this server.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use crate::api::limits::origin::Origin;

/// Bridges and tunnels, whose addresses the phone in the next room cannot reach.
const VIRTUAL_INTERFACES: [&str; 10] =
    ["docker", "br-", "bridge", "virbr", "vmnet", "vbox", "vEthernet", "tun", "utun", "wg"];

pub(crate) struct Site {
    pub(crate) listening_on: SocketAddr,
    /// Whether we speak TLS ourselves.
    pub(crate) is_secure: bool,
    /// The name that we get a certificate for.
    pub(crate) domain: Option<String>,
    pub(crate) public_url: Option<Origin>,
    pub(crate) other_origins: Vec<Origin>,
}

impl Site {
    pub(crate) fn scheme(&self) -> &'static str {
        if self.is_secure { "https" } else { "http" }
    }

    pub(crate) fn url_on_this_machine(&self) -> String {
        self.url_of_domain().unwrap_or_else(|| match self.listening_on {
            address if address.ip().is_unspecified() => {
                format!("{}://localhost:{}", self.scheme(), address.port())
            }
            address => format!("{}://{address}", self.scheme()),
        })
    }

    /// Looked up each time, since a laptop changes networks. `None` if no other machine can connect.
    pub(crate) fn url_on_the_network(&self) -> Option<String> {
        let ip = match self.listening_on.ip() {
            _ if self.domain.is_some() => return self.url_of_domain(),
            ip if ip.is_loopback() => return None,
            ip if ip.is_unspecified() => lan_address()?.into(),
            ip => ip,
        };
        Some(format!("{}://{}", self.scheme(), SocketAddr::new(ip, self.listening_on.port())))
    }

    /// The certificate is good for no other name.
    fn url_of_domain(&self) -> Option<String> {
        Some(Origin::secure(self.domain.as_ref()?, self.listening_on.port()).to_string())
    }
}

fn lan_address() -> Option<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().ok()?.into_iter().filter_map(|interface| {
        let IpAddr::V4(address) = interface.ip() else { return None };
        Some((!interface.is_oper_up(), interface.name, address))
    });
    likeliest(interfaces)
}

/// Chooses among interfaces given as whether each is down, its name and its address.
fn likeliest(interfaces: impl Iterator<Item = (bool, String, Ipv4Addr)>) -> Option<Ipv4Addr> {
    let usable = interfaces.filter(|(_, _, address)| !address.is_loopback());
    let best = usable.min_by_key(|(is_down, name, address)| {
        let is_virtual = VIRTUAL_INTERFACES.iter().any(|prefix| name.starts_with(prefix));
        (is_virtual, address.is_link_local(), *is_down, !address.is_private())
    });
    best.map(|(_, _, address)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefers_the_real_network_to_bridges_tunnels_and_unplugged_cables() {
        let interfaces = [
            (false, "lo", [127, 0, 0, 1]),
            (false, "docker0", [172, 17, 0, 1]),
            (false, "tailscale0", [100, 64, 0, 2]),
            (true, "eth0", [10, 0, 0, 3]),
            (false, "wlan0", [192, 168, 1, 4]),
        ];
        let among = |count| {
            likeliest(interfaces.iter().take(count).map(|it| (it.0, it.1.into(), it.2.into())))
        };
        assert_eq!(among(5), Some([192, 168, 1, 4].into()));
        assert_eq!(among(1), None);
    }
}
