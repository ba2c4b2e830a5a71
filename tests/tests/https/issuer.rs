//! Certificates in files, from a root that is made for one test.

use std::fs;

use connect4_tests::Server;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

use super::client::{Client, NAME};

pub(crate) struct Site {
    issuer: CertifiedIssuer<'static, KeyPair>,
    folder: TempDir,
}

impl Site {
    /// Its files hold a certificate that ends in 2100.
    pub(crate) fn new() -> Self {
        let mut root = CertificateParams::default();
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        root.distinguished_name.push(DnType::CommonName, "A root for one test");
        let issuer = CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap();
        let site = Self { issuer, folder: tempfile::tempdir().unwrap() };
        let [chain, key] = site.issue(2100);
        for (name, text) in [("chain.pem", chain), ("key.pem", key), ("root.pem", site.root())] {
            site.write(name, &text);
        }
        site
    }

    pub(crate) fn server(&self, arguments: &[&str]) -> Server {
        let files = ["--tls-cert", &self.path("chain.pem"), "--tls-key", &self.path("key.pem")];
        Server::start(&[&files, arguments].concat())
    }

    /// A certificate that ends as this year begins, and its key.
    pub(super) fn issue(&self, year: i32) -> [String; 2] {
        let mut contents = CertificateParams::new([NAME.into(), "127.0.0.1".into()]).unwrap();
        contents.not_after = rcgen::date_time_ymd(year, 1, 1);
        let key = KeyPair::generate().unwrap();
        [contents.signed_by(&key, &self.issuer).unwrap().pem(), key.serialize_pem()]
    }

    pub(super) fn root(&self) -> String {
        self.issuer.pem()
    }

    pub(crate) fn client(&self) -> Client {
        Client::trusting(&self.root())
    }

    pub(super) fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().into()
    }

    pub(super) fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }
}
