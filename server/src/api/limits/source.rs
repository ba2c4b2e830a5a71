//! Whose request this is, seen through the proxies that are trusted.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use axum::http::HeaderMap;
use ipnet::IpNet;

/// Headers that show a request has been through a proxy.
const FORWARDING_HEADERS: [&str; 6] =
    ["x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "forwarded", "x-real-ip", "via"];

/// Where a request comes from, as the per-address limits count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Exempt,
    /// An IPv4 address, or an IPv6 /64, since one subscriber has at least that many addresses.
    At(IpAddr),
}

/// The sender of a request, as far as the trusted proxies tell.
pub(super) struct Client {
    address: IpAddr,
    /// If not, the address is that of a proxy, and anyone may be behind it.
    is_vouched_for: bool,
}

/// Address ranges, written `10.0.0.0/8,::1` or `none`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Networks(Vec<IpNet>);

impl Source {
    pub(crate) fn is_exempt(self) -> bool {
        self == Self::Exempt
    }

    pub(crate) fn address(self) -> Option<IpAddr> {
        if let Self::At(address) = self { Some(address) } else { None }
    }

    pub(super) fn identify(
        peer: IpAddr,
        headers: &HeaderMap,
        proxies: &Networks,
        exempt: &Networks,
    ) -> Self {
        let client = Client::of(peer, headers, proxies);
        if client.is_surely_in(exempt) { Self::Exempt } else { Self::at(client.address) }
    }

    pub(super) fn at(address: IpAddr) -> Self {
        Self::At(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

impl Client {
    pub(super) fn of(peer: IpAddr, headers: &HeaderMap, proxies: &Networks) -> Self {
        // Each proxy appends whom it heard from, so only the right end can be believed.
        let lines = headers.get_all(FORWARDING_HEADERS[0]).into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut address = peer.to_canonical();
        let mut is_vouched_for = !is_forwarded(headers);
        while proxies.contains(address) {
            let Some(hop) = hops.next() else { break };
            let hop = parse_hop(hop);
            (address, is_vouched_for) = (hop.unwrap_or(address), hop.is_some());
            if hop.is_none() {
                break;
            }
        }
        Self { address, is_vouched_for }
    }

    pub(super) fn is_surely_in(&self, networks: &Networks) -> bool {
        self.is_vouched_for && networks.contains(self.address)
    }
}

pub(crate) fn is_forwarded(headers: &HeaderMap) -> bool {
    FORWARDING_HEADERS.iter().any(|&name| headers.contains_key(name))
}

fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()));
    Some(address.ok()?.to_canonical())
}

impl Networks {
    pub(super) fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }
}

impl FromStr for Networks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let network = |item: &str| {
            item.parse()
                .or_else(|_| item.parse::<IpAddr>().map(IpNet::from))
                .map_err(|_| format!("{item:?} is not an address or a range such as 10.0.0.0/8"))
        };
        let items = text.split(',').map(str::trim).filter(|item| !["", "none"].contains(item));
        items.map(network).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identify(peer: &str, forwarded_for: &[&str]) -> Source {
        let mut headers = HeaderMap::new();
        for line in forwarded_for {
            headers.append("x-forwarded-for", line.parse().unwrap());
        }
        let (proxies, exempt) = ("127.0.0.9, 198.51.100.0/24".parse(), "127.0.0.0/8".parse());
        Source::identify(peer.parse().unwrap(), &headers, &proxies.unwrap(), &exempt.unwrap())
    }

    fn at(address: &str) -> Source {
        Source::At(address.parse().unwrap())
    }

    #[test]
    fn believes_only_what_a_trusted_proxy_appended() {
        assert_eq!(identify("127.0.0.9", &["127.0.0.1, 192.0.2.1"]), at("192.0.2.1"));
        assert_eq!(identify("127.0.0.9", &["x", "192.0.2.1:99, 198.51.100.7"]), at("192.0.2.1"));
        assert_eq!(identify("192.0.2.2", &["127.0.0.1"]), at("192.0.2.2"));
    }

    #[test]
    fn a_forwarded_request_is_exempt_only_on_a_trusted_word() {
        assert_eq!(identify("::ffff:127.0.0.1", &[]), Source::Exempt);
        assert_eq!(identify("127.0.0.9", &["127.0.0.1"]), Source::Exempt);
        assert_eq!(identify("127.0.0.1", &["127.0.0.1"]), at("127.0.0.1"));
        assert_eq!(identify("127.0.0.9", &["unknown"]), at("127.0.0.9"));
    }

    #[test]
    fn ipv6_counts_by_its_first_64_bits() {
        assert_eq!(identify("2001:db8:1:2:3:4:5:6", &[]), at("2001:db8:1:2::"));
    }
}
