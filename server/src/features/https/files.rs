//! A certificate in files that some other program renews.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::certificate::{Certificate, Current};

/// The files are compared by content, since a renewal may change only a link, or keep a date.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_FILE_BYTES: u64 = 1 << 20;

/// Files that have held a sound certificate.
pub(crate) struct Files {
    paths: [PathBuf; 2],
    contents: Contents,
    first: Certificate,
}

/// The chain and the key, or why they cannot be read.
type Contents = Result<[Vec<u8>; 2], String>;

impl Files {
    pub(super) fn open(chain: &Path, key: &Path) -> Result<Self, String> {
        let paths = [chain.into(), key.into()];
        let contents = read(&paths);
        Ok(Self { first: parse(&paths, &contents)?, paths, contents })
    }

    /// Shows the certificate at once, and gives the task that takes up its successors.
    pub(super) fn show_in(self, current: Arc<Current>) -> impl Future<Output = ()> {
        let Self { paths, contents: mut seen, first } = self;
        current.set(first);
        async move {
            let mut complaint = None;
            loop {
                sleep(LOOK_INTERVAL).await;
                let to_read = paths.clone();
                let Ok(contents) = spawn_blocking(move || read(&to_read)).await else { return };
                if contents != seen {
                    complaint = parse(&paths, &contents).map(|it| current.set(it)).err();
                    seen = contents;
                } else if let Some(complaint) = complaint.take() {
                    // Only now, since a renewal writes one file after the other.
                    tracing::warn!("the old certificate stays in use: {complaint}");
                }
            }
        }
    }
}

fn read([chain, key]: &[PathBuf; 2]) -> Contents {
    let read = |flag, path: &Path| {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LONGEST_FILE_BYTES).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot read {flag} {}: {error}", path.display()))?;
        Ok::<_, String>(bytes)
    };
    Ok([read("--tls-cert", chain)?, read("--tls-key", key)?])
}

fn parse(paths: &[PathBuf; 2], contents: &Contents) -> Result<Certificate, String> {
    let [chain, key] = contents.as_ref()?;
    Certificate::read(chain, key).map_err(|why| {
        let [chain, key] = paths.each_ref().map(|path| path.display());
        format!("cannot use --tls-cert {chain} with --tls-key {key}: {why}")
    })
}
