//! Web origins: which pages may open a socket, and where invites point.

use std::fmt;
use std::str::FromStr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Uri};

/// A scheme, host and port in the form that browsers send: lower case, no default port. The `url`
/// crate would drop a path or a password in silence, where an operator's flag must be refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    scheme: String,
    host: String,
    port: Option<u16>,
}

impl Origin {
    pub(crate) fn secure(host: &str, port: u16) -> Self {
        Self { scheme: "https".into(), host: host.into(), port: Some(port).filter(|&it| it != 443) }
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.scheme == "https"
    }

    /// `None` for the scheme's usual one.
    pub(crate) fn port(&self) -> Option<u16> {
        self.port
    }

    pub(crate) fn is_loopback(&self) -> bool {
        let address = self.host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
        let by_name = self.host == "localhost" || self.host.ends_with(".localhost");
        by_name || address.is_ok_and(|it| it.is_loopback() || it.is_unspecified())
    }
}

/// Programs send no `Origin`. A browser does, and it must be this server's or a listed one.
pub(crate) fn is_allowed<'a>(
    headers: &HeaderMap,
    over_tls: bool,
    mut listed: impl Iterator<Item = &'a Origin>,
) -> bool {
    let Some(sent) = headers.get(ORIGIN) else { return true };
    let Some(sent) = sent.to_str().ok().and_then(|sent| sent.parse::<Origin>().ok()) else {
        return false;
    };
    // Behind a proxy that ends TLS our own scheme is unknown, so take the sender's.
    let scheme = if over_tls { "https" } else { &sent.scheme };
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    let own = host.and_then(|host| format!("{scheme}://{host}").parse().ok());
    own.as_ref() == Some(&sent) || listed.any(|origin| *origin == sent)
}

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let uri: Uri = text.trim().to_ascii_lowercase().parse().ok()?;
            let (scheme, authority) = (uri.scheme_str()?, uri.authority()?);
            let host = authority.host();
            let port = match authority.as_str().strip_prefix(host)? {
                "" => None,
                port => Some(port.strip_prefix(':')?.parse().ok()?),
            };
            let port =
                port.filter(|&port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
            let bare = uri.path() == "/" && uri.query().is_none() && !host.is_empty();
            bare.then(|| Self { scheme: scheme.into(), host: host.into(), port })
        };
        parse().ok_or("expected a scheme and a host with no path, such as https://play.example.org")
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", self.scheme, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_are_compared_in_one_form() {
        let read = |text: &str| text.parse::<Origin>().ok().map(|origin| origin.to_string());
        assert_eq!(read("HTTPS://Example.org:443/").unwrap(), "https://example.org");
        assert_eq!(read("http://[::1]:8080").unwrap(), "http://[::1]:8080");
        for text in ["null", "example.org", "https://a.org/play", "http://a@b.org", "http://a:x"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
