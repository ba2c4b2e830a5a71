//! The flags for HTTPS. Compose and systemd pass an unset variable on as an empty one, so an empty
//! value counts as none.

use std::net::{IpAddr, SocketAddr};
use std::path::Path;

use clap::Args;
use hyper::Uri;
use rustls::pki_types::DnsName;

use super::acme::Request;
use super::files::Files;

const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

#[derive(Args, Default)]
pub(crate) struct HttpsOptions {
    /// Serve HTTPS for this name on port 443, with a certificate that is got and renewed by ACME.
    /// This accepts the authority's terms
    #[arg(long, env = "CONNECT4_DOMAIN", value_name = "NAME")]
    domain: Option<String>,

    /// The authority for --domain [default: Let's Encrypt]
    #[arg(long, env = "CONNECT4_ACME_DIRECTORY", value_name = "URL")]
    acme_directory: Option<String>,

    /// Serve HTTPS with this chain of certificates, in PEM. Renewed files are taken up
    #[arg(long, env = "CONNECT4_TLS_CERT", value_name = "FILE")]
    tls_cert: Option<String>,

    /// The key for --tls-cert, in PEM
    #[arg(long, env = "CONNECT4_TLS_KEY", value_name = "FILE")]
    tls_key: Option<String>,

    /// Where to redirect plain HTTP from, or `none` [default: port 80 with --domain, else none]
    #[arg(long, env = "CONNECT4_REDIRECT_FROM", value_name = "ADDR")]
    redirect_from: Option<String>,
}

/// Where the certificate comes from.
pub(crate) enum Supply {
    Authority(Request),
    Files(Files),
}

/// Where plain HTTP is taken, to be sent on to HTTPS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Redirect {
    Nowhere,
    /// Port 80, if that can be had.
    Usual,
    From(SocketAddr),
}

impl HttpsOptions {
    pub(crate) fn is_on(&self) -> bool {
        self.has_domain() || given(&self.tls_cert).is_some()
    }

    pub(crate) fn has_domain(&self) -> bool {
        given(&self.domain).is_some()
    }

    pub(crate) fn domain(&self) -> Result<Option<String>, String> {
        given(&self.domain).map(parse_domain).transpose()
    }

    /// `None` for plain HTTP. Errors are sentences for the operator.
    pub(crate) fn supply(&self, store_lasts: bool) -> Result<Option<Supply>, String> {
        let directory = given(&self.acme_directory);
        let cause = match (self.domain()?, given(&self.tls_cert), given(&self.tls_key)) {
            (None, ..) if directory.is_some() => "--acme-directory needs --domain",
            (None, None, None) => return Ok(None),
            (None, Some(chain), Some(key)) => {
                return Ok(Some(Supply::Files(Files::open(Path::new(chain), Path::new(key))?)));
            }
            (None, ..) => "--tls-cert and --tls-key need each other; both may name the same file",
            (Some(_), None, None) if !store_lasts && directory.is_none() => {
                "--domain needs a store that lasts: with `memory`, each start would order a \
                 certificate, and Let's Encrypt gives only a few a week"
            }
            (Some(domain), None, None) => {
                let directory = parse_directory(directory.unwrap_or(LETS_ENCRYPT))?;
                return Ok(Some(Supply::Authority(Request { domain, directory })));
            }
            (Some(_), ..) => {
                "--domain gets its own certificate, so it cannot go with --tls-cert or --tls-key; \
                 with those, give the site's address in --public-url"
            }
        };
        Err(cause.into())
    }

    pub(crate) fn redirect(&self) -> Result<Redirect, &'static str> {
        match given(&self.redirect_from) {
            None if self.has_domain() => Ok(Redirect::Usual),
            // Whatever renews the files may need port 80 for itself.
            None | Some("none") => Ok(Redirect::Nowhere),
            Some(_) if !self.is_on() => Err("--redirect-from needs --domain or --tls-cert"),
            Some(address) => address.parse().map(Redirect::From).map_err(
                |_| "--redirect-from takes an IP address and a port, such as 0.0.0.0:80, or `none`",
            ),
        }
    }
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// It also takes the name as a browser's address bar gives it.
fn parse_domain(text: &str) -> Result<String, String> {
    let lower = text.to_ascii_lowercase();
    let name = lower.strip_prefix("https://").unwrap_or(&lower).trim_end_matches(['/', '.']);
    let cause = if name.parse::<IpAddr>().is_ok() {
        "it takes a name, and for an address you need --tls-cert"
    } else if !name.is_ascii() {
        "give the name in its ASCII form, which has xn-- in it"
    } else if DnsName::try_from(name).is_err() {
        "it takes one name with no port, path or *, such as play.example.org"
    } else {
        return Ok(name.into());
    };
    Err(format!("--domain is {text:?}: {cause}"))
}

fn parse_directory(text: &str) -> Result<String, String> {
    let is_fit = text.parse::<Uri>().is_ok_and(|url| url.scheme_str() == Some("https"));
    let refuse = || format!("--acme-directory is {text:?}, and must be a URL with https://");
    is_fit.then(|| text.into()).ok_or_else(refuse)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_as_people_type_it_or_refused_with_the_cause() {
        for text in ["play.example.org", "Play.Example.org.", "https://play.example.org/"] {
            assert_eq!(parse_domain(text).unwrap(), "play.example.org");
        }
        for (text, cause) in [
            ("192.0.2.1", "--tls-cert"),
            ("vier-gewinnt.münchen.example", "xn--"),
            ("example.org:8443", "no port"),
            ("*.example.org", "one name"),
            ("a.example,b.example", "one name"),
            ("https://", "one name"),
        ] {
            assert!(parse_domain(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn a_domain_takes_port_80_and_needs_a_store_that_lasts() {
        let with = |name: &str| HttpsOptions { domain: Some(name.into()), ..Default::default() };
        assert_eq!(with("a.test").redirect(), Ok(Redirect::Usual));
        assert!(with("a.test").supply(true).unwrap().is_some());
        assert!(with("a.test").supply(false).err().unwrap().contains("a store that lasts"));
        assert_eq!(with(" ").redirect(), Ok(Redirect::Nowhere));
        assert!(with(" ").supply(false).unwrap().is_none());
    }
}
