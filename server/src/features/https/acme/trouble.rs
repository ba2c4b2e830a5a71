//! Why an order has failed, and what the operator can do about it.

use instant_acme::{Error, Problem};

use super::record::Pace;
use super::request::{Ports, Request, Way};
use crate::cause::root_of;

const LONGEST_QUOTE: usize = 400;

/// Each text is what the authority, or the attempt to reach it, has said.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    NoRoots,
    Unreachable(String),
    NoDirectory,
    RefusedName(String),
    UnknownName(String),
    Forbidden(String),
    ClosedPort(String),
    OtherServer(String),
    NotOffered,
    TooMany(String),
    Slow,
    Other(String),
}

impl Trouble {
    /// For the first requests, before anything has been ordered.
    pub(super) fn of_account(error: Error) -> Self {
        match error {
            Error::Other(error) => Self::Unreachable(root_of(&*error).to_string()),
            Error::Json(_) => Self::NoDirectory,
            error => error.into(),
        }
    }

    /// A new order has nothing in it but the name.
    pub(super) fn of_order(error: Error) -> Self {
        match error {
            Error::Api(problem) if kind(&problem) == "malformed" => {
                Self::RefusedName(quote(&problem))
            }
            error => error.into(),
        }
    }

    /// Authorities differ in the type that they give a failure, so its words count too.
    pub(super) fn of_challenge(problem: Problem) -> Self {
        let said = quote(&problem);
        match kind(&problem) {
            kind if kind == "dns" || said.contains("not resolve") => Self::UnknownName(said),
            kind if kind == "connection" || said.contains("to connect") => Self::ClosedPort(said),
            "tls" | "unauthorized" | "incorrectResponse" => Self::OtherServer(said),
            _ => Error::Api(problem).into(),
        }
    }

    pub(super) fn pace(&self) -> Pace {
        match self {
            Self::NoRoots | Self::Unreachable(_) => Pace::Brisk,
            Self::TooMany(_) => Pace::Slowest,
            _ => Pace::Usual,
        }
    }

    /// Whole sentences, to follow "cannot get a certificate for NAME: ".
    pub(super) fn explain(&self, request: &Request, way: Way, ports: Ports) -> String {
        let (Request { domain, directory }, port) = (request, way.port());
        let (advice, said) = match self {
            Self::NoRoots => {
                return "this machine has no root certificates. Install ca-certificates, or name a \
                        file of them in SSL_CERT_FILE."
                    .into();
            }
            Self::Unreachable(cause) if cause.contains("UnknownIssuer") => {
                return format!(
                    "this machine does not trust the authority at {directory}. Name its root \
                     certificate in SSL_CERT_FILE."
                );
            }
            Self::Unreachable(cause) => {
                return format!(
                    "cannot reach the authority at {directory} ({cause}). Check this machine's \
                     network, and --acme-directory if you gave it."
                );
            }
            Self::NoDirectory => {
                return format!("{directory} does not answer as an ACME directory.");
            }
            Self::NotOffered => return format!("the authority has no challenge for port {port}."),
            Self::Slow => return "the authority has not finished the order in time.".into(),
            Self::Other(cause) => return format!("the order has failed ({cause})."),
            Self::RefusedName(said) => (
                "the authority gives none for that name. --domain must be a public name of yours"
                    .into(),
                said,
            ),
            Self::UnknownName(said) => (
                "the name is not in the DNS. Check the spelling of --domain, and give the name an \
                 A or AAAA record with this machine's public address"
                    .into(),
                said,
            ),
            Self::Forbidden(said) => {
                ("a CAA record in the name's DNS forbids this authority".into(), said)
            }
            Self::ClosedPort(said) => (
                format!(
                    "the authority cannot connect to port {port} of {domain}. Open that port in \
                     each firewall and router, and check that the name's A and AAAA records have \
                     this machine's public address, with no other server in between{}",
                    where_we_listen(way, ports)
                ),
                said,
            ),
            Self::OtherServer(said) => (
                format!(
                    "another server answers on port {port} of {domain}. Check that the name's A and \
                     AAAA records have this machine's public address, with no proxy in between{}",
                    where_we_listen(way, ports)
                ),
                said,
            ),
            Self::TooMany(said) => ("the authority has had too many orders for now".into(), said),
        };
        format!("{advice}. The authority says: \"{said}\".")
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        match error {
            Error::Api(problem) => match (kind(&problem), quote(&problem)) {
                ("rateLimited", said) => Self::TooMany(said),
                ("rejectedIdentifier" | "unsupportedIdentifier", said) => Self::RefusedName(said),
                ("caa", said) => Self::Forbidden(said),
                (_, said) => Self::Other(said),
            },
            Error::Timeout(_) => Self::Slow,
            error => Self::Other(root_of(&error).to_string()),
        }
    }
}

fn where_we_listen(way: Way, ports: Ports) -> String {
    let (address, port) = (ports.taking(way), way.port());
    if address.port() == port && !address.ip().is_loopback() {
        return String::new();
    }
    let flag = if way == Way::Handshake { "--listen" } else { "--redirect-from" };
    format!(". This server listens on {address}, so forward port {port} to that, or change {flag}")
}

fn kind(problem: &Problem) -> &str {
    problem.r#type.as_deref().and_then(|urn| urn.rsplit(':').next()).unwrap_or_default()
}

/// It can hold what a stranger's server has answered, so it is kept to one short line.
fn quote(problem: &Problem) -> String {
    let said = problem.detail.as_deref().unwrap_or(kind(problem));
    said.chars().take(LONGEST_QUOTE).map(|it| if it.is_control() { ' ' } else { it }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pebble gives none of these types for a challenge, so only this test meets them.
    #[test]
    fn the_standard_types_are_told_apart_and_a_quote_stays_on_its_line() {
        let said = || "a b".to_owned();
        for (kind, expected) in [
            ("dns", Trouble::UnknownName(said())),
            ("tls", Trouble::OtherServer(said())),
            ("caa", Trouble::Forbidden(said())),
            ("rateLimited", Trouble::TooMany(said())),
            ("serverInternal", Trouble::Other(said())),
        ] {
            let r#type = Some(format!("urn:ietf:params:acme:error:{kind}"));
            let problem =
                Problem { r#type, detail: Some("a\nb".into()), status: None, subproblems: vec![] };
            assert_eq!(Trouble::of_challenge(problem), expected);
        }
    }
}
