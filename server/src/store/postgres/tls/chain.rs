//! The path from a server's certificate to a trusted root, checked as OpenSSL checks it for libpq.
//!
//! The web's rules alone will not do. They refuse what the recipes in PostgreSQL's manual make
//! (version 1 certificates, and a server's that is its own authority), and they accept a root that
//! has expired or is not self-signed.

use rustls::CertificateError;
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer};
use x509_parser::oid_registry::{OID_PKCS1_SHA1WITHRSA, OID_SHA1_WITH_RSA};
use x509_parser::prelude::{
    ASN1Time, CertificateRevocationList, FromDer, ParsedExtension, X509Certificate, X509Version,
};

const LONGEST_CHAIN: usize = 8;

#[derive(Debug)]
pub(super) struct Trust {
    /// Roots, and perhaps authorities between them and the server.
    pub(super) certificates: Vec<CertificateDer<'static>>,
    /// If there are lists at all, each authority in the chain must have a current one.
    pub(super) revocations: Option<Vec<CertificateRevocationListDer<'static>>>,
}

impl Trust {
    /// The checked chain, with the server's certificate first and the root last.
    pub(super) fn chain<'a>(
        &'a self,
        server: X509Certificate<'a>,
        sent_with_it: &'a [CertificateDer<'a>],
        now: ASN1Time,
    ) -> Result<Vec<X509Certificate<'a>>, CertificateError> {
        let chain = self.find_chain(server, sent_with_it, now)?;
        for (depth, certificate) in chain.iter().enumerate() {
            let issuer = chain.get(depth + 1);
            if now < certificate.validity().not_before {
                return Err(CertificateError::NotValidYet);
            }
            if now > certificate.validity().not_after {
                return Err(CertificateError::Expired);
            }
            check_extensions(certificate, depth)?;
            // Roots from before version 3 had no way to say that they are authorities.
            let is_old_root = issuer.is_none() && certificate.version() == X509Version::V1;
            if depth > 0 && !certificate.is_ca() && !is_old_root {
                return Err(CertificateError::InvalidPurpose);
            }
            self.check_revocation(certificate, issuer.unwrap_or(certificate), now)?;
        }
        Ok(chain)
    }

    fn find_chain<'a>(
        &'a self,
        server: X509Certificate<'a>,
        sent_with_it: &'a [CertificateDer<'a>],
        now: ASN1Time,
    ) -> Result<Vec<X509Certificate<'a>>, CertificateError> {
        let known = self.certificates.iter().chain(sent_with_it);
        let mut unused: Vec<_> = known.flat_map(|der| parse(der)).collect();
        // An authority that has been renewed may be here twice.
        unused.sort_by_key(|certificate| !certificate.validity().is_valid_at(now));

        let (mut chain, mut last) = (Vec::new(), server);
        while !self.is_root(&last) {
            let issuer = unused.iter().position(|issuer| has_signed(issuer, &last));
            let issuer = issuer.filter(|_| chain.len() < LONGEST_CHAIN);
            chain.push(last);
            last = unused.remove(issuer.ok_or(CertificateError::UnknownIssuer)?);
        }
        chain.push(last);
        Ok(chain)
    }

    fn is_root(&self, certificate: &X509Certificate<'_>) -> bool {
        certificate.subject().as_raw() == certificate.issuer().as_raw()
            && self.certificates.iter().any(|trusted| **trusted == *certificate.as_raw())
    }

    fn check_revocation(
        &self,
        certificate: &X509Certificate<'_>,
        issuer: &X509Certificate<'_>,
        now: ASN1Time,
    ) -> Result<(), CertificateError> {
        let Some(lists) = &self.revocations else { return Ok(()) };
        let newest = lists
            .iter()
            .flat_map(|der| CertificateRevocationList::from_der(der).map(|(_rest, list)| list))
            .filter(|list| list.issuer().as_raw() == issuer.subject().as_raw())
            // A critical extension makes a list cover only some certificates, or only changes.
            .filter(|list| list.extensions().iter().all(|extension| !extension.critical))
            .filter(|list| list.last_update() <= now)
            .filter(|list| list.verify_signature(issuer.public_key()).is_ok())
            .max_by_key(|list| (list.last_update(), list.crl_number().cloned()))
            .ok_or(CertificateError::UnknownRevocationStatus)?;
        if newest.iter_revoked_certificates().any(|it| *it.serial() == certificate.serial) {
            Err(CertificateError::Revoked)
        } else if newest.next_update().is_some_and(|due| due < now) {
            Err(CertificateError::ExpiredRevocationList)
        } else {
            Ok(())
        }
    }
}

pub(super) fn parse(der: &[u8]) -> Result<X509Certificate<'_>, CertificateError> {
    X509Certificate::from_der(der).map(|(_rest, it)| it).map_err(|_| CertificateError::BadEncoding)
}

fn has_signed(issuer: &X509Certificate<'_>, certificate: &X509Certificate<'_>) -> bool {
    let forgeable = [OID_PKCS1_SHA1WITHRSA, OID_SHA1_WITH_RSA];
    issuer.subject().as_raw() == certificate.issuer().as_raw()
        && !forgeable.contains(&certificate.signature_algorithm.algorithm)
        && certificate.verify_signature(Some(issuer.public_key())).is_ok()
}

/// Whether its extensions allow it to stand `depth` places above a server's certificate.
fn check_extensions(
    certificate: &X509Certificate<'_>,
    depth: usize,
) -> Result<(), CertificateError> {
    certificate.extensions_map().map_err(|_repeated| CertificateError::BadEncoding)?;
    for extension in certificate.extensions() {
        let allowed = match extension.parsed_extension() {
            ParsedExtension::BasicConstraints(basic) => basic
                .path_len_constraint
                .is_none_or(|most_between| depth.saturating_sub(1) <= most_between as usize),
            ParsedExtension::KeyUsage(usage) if depth > 0 => usage.key_cert_sign(),
            ParsedExtension::KeyUsage(usage) => {
                usage.digital_signature() || usage.key_encipherment() || usage.key_agreement()
            }
            ParsedExtension::ExtendedKeyUsage(usage) => usage.server_auth,
            ParsedExtension::NSCertType(kind) => depth > 0 || kind.ssl_server(),
            // The verifier sees to names, and libpq asks for no policy.
            ParsedExtension::SubjectAlternativeName(_)
            | ParsedExtension::NameConstraints(_)
            | ParsedExtension::CertificatePolicies(_) => true,
            ParsedExtension::ParseError { .. } => return Err(CertificateError::BadEncoding),
            _ if extension.critical => return Err(CertificateError::UnhandledCriticalExtension),
            _ => true,
        };
        if !allowed {
            return Err(CertificateError::InvalidPurpose);
        }
    }
    Ok(())
}
