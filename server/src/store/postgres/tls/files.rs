//! The certificates, keys and revocation lists that libpq reads, by default from `~/.postgresql`.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateRevocationListDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;

use super::chain::Trust;
use super::{Mode, Parameters};

#[derive(Clone)]
pub(super) struct Files {
    pub(super) roots: Roots,
    revocations: Option<PathBuf>,
    revocation_folder: Option<PathBuf>,
    certificate: Option<PathBuf>,
    key: Option<PathBuf>,
}

/// `sslrootcert`.
#[derive(Clone)]
pub(super) enum Roots {
    System,
    Named(PathBuf),
    Default(PathBuf),
}

/// Why a file cannot be used.
pub(crate) enum Unusable {
    ForAnyone(String),
    /// libpq can use it.
    ForUs(String),
}

impl Files {
    pub(super) fn named_in(given: &Parameters) -> Result<Self, String> {
        let roots = match given.text("sslrootcert")? {
            Some("system") => Roots::System,
            Some(file) => Roots::Named(file.into()),
            None => Roots::Default(
                given.file("sslrootcert", ".postgresql/root.crt")?.unwrap_or_default(),
            ),
        };
        let revocation_folder = given.text("sslcrldir")?.map(PathBuf::from);
        let revocations = match revocation_folder {
            Some(_) => given.text("sslcrl")?.map(PathBuf::from),
            None => given.file("sslcrl", ".postgresql/root.crl")?,
        };
        let sends_own = given.choice("sslcertmode", &[("disable", false), ("allow", true)])?;
        let certificate = given.file("sslcert", ".postgresql/postgresql.crt")?;
        Ok(Self {
            roots,
            revocations,
            revocation_folder,
            certificate: certificate.filter(|_| sends_own.unwrap_or(true)),
            key: given.file("sslkey", ".postgresql/postgresql.key")?,
        })
    }

    /// What to check the server's certificate against. If a file of roots exists, every mode does.
    pub(super) fn trust(&self, mode: Mode) -> Result<Option<Trust>, Unusable> {
        let certificates = match (&self.roots, mode) {
            (Roots::Named(file) | Roots::Default(file), _) if file.exists() => {
                read_all("sslrootcert", file)?
            }
            (Roots::System, _) | (Roots::Default(_), Mode::VerifyFull) => {
                rustls_native_certs::load_native_certs().certs
            }
            (Roots::Named(file) | Roots::Default(file), Mode::VerifyCa | Mode::VerifyFull) => {
                return Err(unreadable("sslrootcert", file, "there is no such file"));
            }
            _ => return Ok(None),
        };
        Ok(Some(Trust { certificates, revocations: self.revocations()? }))
    }

    /// The certificate by which this node logs in, if it has one.
    pub(super) fn identity(
        &self,
        crypto: &CryptoProvider,
    ) -> Result<Option<CertifiedKey>, Unusable> {
        let Some(certificate) = self.certificate.as_ref().filter(|file| file.exists()) else {
            return Ok(None);
        };
        let chain = read_all("sslcert", certificate)?;
        let file = self.key.as_deref().unwrap_or(Path::new(""));
        let bytes = fs::read(file).map_err(|error| unreadable("sslkey", file, error))?;
        #[cfg(unix)]
        if is_exposed(file) {
            return Err(unreadable("sslkey", file, "others can reach it: chmod it to 600"));
        }
        let key = PrivateKeyDer::from_pem_slice(&bytes).or_else(|_| PrivateKeyDer::try_from(bytes));
        let key = key.ok().and_then(|key| crypto.key_provider.load_private_key(key).ok());
        let key = key.ok_or_else(|| {
            Unusable::ForUs(format!(
                "sslkey {} is not an unencrypted RSA, P-256, P-384 or Ed25519 key \
                 (sslpassword is not supported)",
                file.display()
            ))
        })?;
        Ok(Some(CertifiedKey::new(chain, key)))
    }

    /// `None` where revocation is not checked.
    fn revocations(&self) -> Result<Option<Vec<CertificateRevocationListDer<'static>>>, Unusable> {
        let file = self.revocations.as_ref().filter(|file| file.exists());
        let mut lists = file.map(|file| read_all("sslcrl", file)).transpose()?;
        if let Some(folder) = &self.revocation_folder {
            let entries = fs::read_dir(folder).map_err(|it| unreadable("sslcrldir", folder, it))?;
            // The folder may hold other files too.
            let found = entries.flatten().flat_map(|entry| read_all("sslcrldir", &entry.path()));
            lists.get_or_insert_default().extend(found.flatten());
        }
        Ok(lists)
    }
}

fn read_all<T: PemObject>(parameter: &str, file: &Path) -> Result<Vec<T>, Unusable> {
    match T::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<T>, _>>) {
        Ok(items) if items.is_empty() => Err(Unusable::ForUs(format!(
            "{parameter} {} holds nothing of its kind in PEM form",
            file.display()
        ))),
        items => items.map_err(|error| unreadable(parameter, file, error)),
    }
}

/// A key that root owns may be read by its group, so that a service can be given one.
#[cfg(unix)]
fn is_exposed(key: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(key).is_ok_and(|it| it.mode() & if it.uid() == 0 { 0o037 } else { 0o077 } != 0)
}

fn unreadable(parameter: &str, file: &Path, cause: impl Display) -> Unusable {
    Unusable::ForAnyone(format!("cannot read {parameter} {}: {cause}", file.display()))
}
