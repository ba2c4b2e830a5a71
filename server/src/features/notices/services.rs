//! The push services that endpoints may point to. The server connects to no other.

use std::str::FromStr;

use hyper::Uri;

/// Those of Chrome, Firefox, Safari and Edge.
const USUAL_SERVICES: &str = "https://fcm.googleapis.com,https://updates.push.services.mozilla.com,\
    https://*.push.apple.com,https://*.notify.windows.com";

/// The default is none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Services(Vec<Service>);

#[derive(Clone, Debug)]
struct Service {
    is_secure: bool,
    /// With `*.` in front, it stands for every name below the rest.
    host: String,
    port: u16,
}

impl Services {
    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// The number of the service that an endpoint belongs to.
    pub(super) fn find(&self, endpoint: &Uri) -> Option<usize> {
        let asked = Service::of(endpoint)?;
        let is_below =
            |domain: &str| asked.host.ends_with(domain) && asked.host.len() > domain.len();
        self.0.iter().position(|it| {
            (it.is_secure, it.port) == (asked.is_secure, asked.port)
                && it.host.strip_prefix('*').map_or(it.host == asked.host, is_below)
        })
    }
}

impl Service {
    fn of(uri: &Uri) -> Option<Self> {
        let (authority, host) = (uri.authority()?.as_str(), uri.host()?);
        let is_secure = match uri.scheme_str()? {
            "https" => true,
            "http" => false,
            _ => return None,
        };
        // Whatever else stands in the authority, such as a user's name, is refused.
        let port = match authority.strip_prefix(host)? {
            "" if is_secure => 443,
            "" => 80,
            port => port.strip_prefix(':')?.parse().ok()?,
        };
        Some(Self { is_secure, host: host.to_ascii_lowercase(), port })
    }
}

impl FromStr for Services {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let service = |text: &str| {
            let uri: Uri = text.trim().parse().ok()?;
            let is_plain = |it: &Service| !it.host.trim_start_matches("*.").contains('*');
            Service::of(&uri)
                .filter(is_plain)
                .filter(|_| uri.path() == "/" && uri.query().is_none())
        };
        let services = match text.trim() {
            "none" => Some(Vec::new()),
            // Compose and systemd pass an unset variable on as an empty one.
            "" => return USUAL_SERVICES.parse(),
            list => list.split(',').map(service).collect(),
        };
        services.map(Self).ok_or(
            "expected none, or origins such as https://push.example.org,https://*.example.net",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_listed_services_are_found() {
        let usual: Services = "".parse().unwrap();
        let find = |endpoint: &str| usual.find(&endpoint.parse().unwrap());
        assert_eq!(find("https://FCM.googleapis.com:443/fcm/send/a:b"), Some(0));
        assert_eq!(find("https://web.push.apple.com/a"), Some(2));
        assert_eq!(find("https://wns2-db5p.notify.windows.com/w/?token=a"), Some(3));
        for other in [
            "http://fcm.googleapis.com/a",
            "https://fcm.googleapis.com:8443/a",
            "https://fcm.googleapis.com.example.org/a",
            "https://fcm.googleapis.com@example.org/a",
            "https://example.org@fcm.googleapis.com/a",
            "https://notpush.apple.com/a",
            "https://example.org/web.push.apple.com",
            "/fcm.googleapis.com",
        ] {
            assert_eq!(find(other), None, "{other}");
        }
        for flag in ["example.org", "https://*", "https://*example.org", "https://example.org/push"]
        {
            assert!(flag.parse::<Services>().is_err(), "{flag}");
        }
    }
}
