//! What rustls asks about the server: is this its certificate, and does it hold the key?

use std::net::IpAddr;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_parser::prelude::{ASN1Time, GeneralName, X509Certificate, X509Version};

use super::chain::{Trust, parse};

#[derive(Debug)]
pub(super) struct Verifier {
    /// With none, any certificate will do.
    pub(super) trust: Option<Trust>,
    pub(super) checks_name: bool,
    pub(super) algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        sent_with_it: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(trust) = &self.trust else { return Ok(ServerCertVerified::assertion()) };
        let date = ASN1Time::from_timestamp(now.as_secs().cast_signed());
        let date = date.map_err(|_| Error::FailedToGetCurrentTime)?;
        let server = parse(certificate)?;
        let chain = trust.chain(server.clone(), sent_with_it, date)?;

        let suits_the_web = server.version() == X509Version::V3 && !server.is_ca();
        if let (true, [_, between @ .., root]) = (suits_the_web, &chain[..]) {
            let mut roots = RootCertStore::empty();
            roots.add(root.as_raw().into())?;
            let between: Vec<_> = between.iter().map(|it| it.as_raw().into()).collect();
            let (parsed, algorithms) =
                (ParsedCertificate::try_from(certificate)?, self.algorithms.all);
            verify_server_cert_signed_by_trust_anchor(&parsed, &roots, &between, now, algorithms)?;
        }
        // Only that check holds an authority to the names it may sign, and it skips common names.
        let constrained = chain[1..].iter().any(|it| !matches!(it.name_constraints(), Ok(None)));
        if constrained && !suits_the_web {
            return Err(CertificateError::UnhandledCriticalExtension.into());
        }
        let Names { alternative: mut presented, common } = Names::of(&server, host);
        presented.extend(common.filter(|_| !constrained));
        if self.checks_name && !presented.iter().any(|name| covers(name, &host.to_str())) {
            let expected = host.to_owned();
            return Err(CertificateError::NotValidForNameContext { expected, presented }.into());
        }
        Ok(ServerCertVerified::assertion())
    }

    // rustls's own forms of these two would refuse a version 1 certificate.

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let certificate = parse(certificate)?;
        let key = &certificate.public_key().subject_public_key.data;
        let schemes = self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        schemes
            .flat_map(|(_, algorithms)| *algorithms)
            .any(|algorithm| algorithm.verify_signature(key, message, signed.signature()).is_ok())
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = parse(certificate)?.tbs_certificate.subject_pki.raw.into();
        verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// The names in a certificate that libpq compares with a host.
struct Names {
    alternative: Vec<String>,
    common: Option<String>,
}

impl Names {
    /// The common name counts unless there is an alternative name of the host's own kind.
    fn of(certificate: &X509Certificate<'_>, host: &ServerName<'_>) -> Self {
        let (mut domains, mut addresses) = (Vec::new(), Vec::new());
        let alternatives = certificate.subject_alternative_name().ok().flatten();
        for name in alternatives.iter().flat_map(|extension| &extension.value.general_names) {
            match *name {
                GeneralName::DNSName(domain) => domains.push(domain.to_owned()),
                GeneralName::IPAddress(bytes) => {
                    let v4 = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
                    let address = v4.or(<[u8; 16]>::try_from(bytes).map(IpAddr::from));
                    addresses.extend(address.map(|address| address.to_string()));
                }
                _ => {}
            }
        }
        let of_its_kind =
            if matches!(host, ServerName::IpAddress(_)) { &addresses } else { &domains };
        let common = certificate.subject().iter_common_name().next();
        let common = common.filter(|_| of_its_kind.is_empty()).and_then(|name| name.as_str().ok());
        Self { alternative: [domains, addresses].concat(), common: common.map(str::to_owned) }
    }
}

/// A leading `*.` stands for one label.
fn covers(name: &str, host: &str) -> bool {
    match (name.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((_label, rest))) => domain.eq_ignore_ascii_case(rest),
        _ => name.eq_ignore_ascii_case(host),
    }
}
