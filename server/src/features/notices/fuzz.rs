//! The fuzz target for push services and the endpoints of subscriptions. It sends nothing.

use hyper::Uri;

use super::services::Services;

/// The first line is a list of services, and each line an endpoint. Whatever is accepted for the
/// services here must name one of them, as plainly as a person would read it.
pub(crate) fn push(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let given = text.lines().next().and_then(|line| line.parse::<Services>().ok());
    let fixed: Services = "https://push.test,https://*.many.test".parse().expect("it is valid");
    for line in text.lines() {
        let Ok(endpoint) = line.parse::<Uri>() else { continue };
        if let Some(services) = &given {
            assert!(services.find(&endpoint).is_none_or(|number| number < services.count()));
        }
        if fixed.find(&endpoint).is_some() {
            let line = line.to_ascii_lowercase();
            let rest = line.strip_prefix("https://").expect("it is secure");
            let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
            let (host, port) = authority.split_once(':').unwrap_or((authority, "443"));
            assert!(host == "push.test" || host.ends_with(".many.test"), "{line}");
            assert!(port.parse() == Ok(443) && !host.contains(['@', '\\']), "{line}");
        }
    }
}
