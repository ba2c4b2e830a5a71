//! The journal's two files. One takes new entries while those of the other are being folded.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::store::sqlite::file::{create_private, with_suffix};

/// Each file is made for its first entry and deleted once folded, so an idle store has neither.
pub(super) struct Files {
    paths: [PathBuf; 2],
    /// Those of the store, so that whoever can back that up can read these.
    permissions: Permissions,
    current: usize,
    open: Option<Open>,
    other_is_unfolded: bool,
}

struct Open {
    file: File,
    /// Absent after a failed write, since no reader would get past what that may have left.
    length: Option<u64>,
}

pub(super) fn paths(store: &Path) -> [PathBuf; 2] {
    ["-moves-a", "-moves-b"].map(|suffix| with_suffix(store, suffix))
}

/// `None` if there is no such file.
pub(super) fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Files {
    pub(super) fn beside(store: &Path) -> io::Result<Self> {
        let (paths, permissions) = (paths(store), fs::metadata(store)?.permissions());
        Ok(Self { paths, permissions, current: 0, open: None, other_is_unfolded: false })
    }

    pub(super) fn append(&mut self, entries: &[u8]) -> io::Result<()> {
        let open = match &mut self.open {
            Some(open) => open,
            None => {
                let file = create_private(&self.paths[self.current])?;
                // Some file systems have no permissions.
                _ = file.set_permissions(self.permissions.clone());
                self.open.insert(Open { file, length: Some(0) })
            }
        };
        let length =
            open.length.take().ok_or_else(|| io::Error::other("an earlier write failed"))?;
        // Entries that were refused should not come back after a crash.
        open.file.write_all(entries).inspect_err(|_| _ = open.file.set_len(length))?;
        open.length = Some(length + entries.len() as u64);
        Ok(())
    }

    /// Sends later entries to the other file, unless that one is still needed.
    pub(super) fn begin_fold(&mut self) {
        if !self.other_is_unfolded && self.open.take().is_some() {
            (self.current, self.other_is_unfolded) = (1 - self.current, true);
        }
    }

    /// Call it once all that came before `begin_fold` is in the store.
    pub(super) fn end_fold(&mut self) -> io::Result<()> {
        // A file can also turn up again, with a folder that was moved and has been put back.
        let unopened = self.open.is_none().then_some(self.current);
        for index in unopened.into_iter().chain([1 - self.current]) {
            unless_missing(fs::remove_file(&self.paths[index]))?;
        }
        self.other_is_unfolded = false;
        Ok(())
    }
}
