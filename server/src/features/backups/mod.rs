//! A checked copy of a SQLite store each day, and the list of erasures that goes with the copies.

mod folder;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use self::folder::Folder;
use crate::metrics::BackupAge;
use crate::store::sqlite::upkeep::erasures::{self, Erased};
use crate::store::sqlite::upkeep::{Copier, FileError, Report};
use crate::supervisor::Supervisor;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const AFTER_A_FAILURE: Duration = Duration::from_secs(60 * 60);
/// A timer stands still while the machine sleeps, and someone may delete the backups.
const BETWEEN_LOOKS: Duration = Duration::from_secs(60);

pub(crate) struct Backups {
    folder: Folder,
    copier: Copier,
    kept: usize,
    age: BackupAge,
    /// Held while the list of erasures changes.
    listing: Mutex<()>,
}

impl Backups {
    /// Makes the folder, and fails unless it can be written. It says how many backups are there.
    pub(crate) fn prepare(folder: &Path) -> Result<usize, String> {
        let count = Folder::at(folder).prepare().map(|found| found.len());
        count.map_err(|error| format!("cannot keep backups in {}: {error}", folder.display()))
    }

    pub(crate) fn new(
        store: &Path,
        folder: &Path,
        kept: u16,
        age: BackupAge,
    ) -> Result<Arc<Self>, FileError> {
        let (folder, copier) = (Folder::at(folder), Copier::of(store)?);
        age.set(folder.backups(Timestamp::now())?.last().map(|newest| newest.date));
        Ok(Arc::new(Self { folder, copier, kept: kept.into(), age, listing: Mutex::default() }))
    }

    pub(crate) fn start(self: &Arc<Self>, supervisor: &Supervisor) {
        let backups = Arc::clone(self);
        supervisor.spawn("makes backups", async move {
            loop {
                let backups = Arc::clone(&backups);
                let Ok(wait) = spawn_blocking(move || backups.tend()).await else { return };
                sleep(wait).await;
            }
        });
    }

    /// A copy that is under way would keep the store from closing into one file.
    pub(crate) fn stop(&self) {
        self.copier.interrupt();
    }

    /// The erasure itself is done, so a failure here is only for the operator to know.
    pub(crate) async fn note_erasure(self: &Arc<Self>, erased: Vec<Erased>) {
        let backups = Arc::clone(self);
        let note = move || {
            let _listing = backups.listing.lock();
            if let Err(error) = erasures::note(backups.folder.path(), &erased) {
                let folder = backups.folder.path().display();
                tracing::error!(
                    "cannot note an erasure in {folder}, so a restore would undo it: {error}"
                );
            }
        };
        _ = spawn_blocking(note).await;
    }

    /// Says how long to wait until the next time.
    fn tend(&self) -> Duration {
        match self.back_up_if_due() {
            Ok(due_in) => due_in.min(BETWEEN_LOOKS),
            Err(error) if error.is_interruption() => AFTER_A_FAILURE,
            Err(error) => {
                let folder = self.folder.path().display();
                tracing::error!("cannot back up to {folder}, and will try in an hour: {error}");
                AFTER_A_FAILURE
            }
        }
    }

    /// Old backups go only once there is a good one to take their place.
    fn back_up_if_due(&self) -> Result<Duration, FileError> {
        let now = Timestamp::now();
        let found = self.folder.backups(now).inspect_err(|_| self.age.set(None))?;
        let newest = found.last().filter(|it| !it.is_misdated).map(|it| it.date);
        self.age.set(newest);
        let age =
            newest.map_or(DAY, |date| now.duration_since(date).try_into().unwrap_or_default());
        // After --backups was lowered, perhaps to make room.
        if found.len() > self.kept {
            self.thin_out(now)?;
        }
        if age >= DAY {
            let report = self.copy(now)?;
            self.age.set(Some(now));
            tracing::info!("backed up to {}: {report}", self.folder.backup_of(now).display());
            self.thin_out(now)?;
        }
        Ok(DAY.saturating_sub(age))
    }

    fn thin_out(&self, now: Timestamp) -> Result<(), FileError> {
        let oldest = self.folder.keep_newest(self.kept, now)?;
        let _listing = self.listing.lock();
        erasures::forget_before(self.folder.path(), oldest)
    }

    fn copy(&self, now: Timestamp) -> Result<Report, FileError> {
        self.folder.prepare()?;
        self.copier.copy(self.folder.partial(), &self.folder.backup_of(now), &self.folder.damaged())
    }
}
