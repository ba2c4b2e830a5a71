//! A checked copy of a SQLite store each day, and the list of erasures that goes with the copies.

mod folder;
mod restored;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use self::folder::Folder;
pub(crate) use self::restored::repeat_erasures;
use crate::metrics::BackupAge;
use crate::store::Location;
use crate::store::sqlite::upkeep::erasures;
pub(crate) use crate::store::sqlite::upkeep::erasures::Erased;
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
    /// Held while the list of erasures changes. It has the entrants who were listed today, since
    /// an organiser can remove one over and over.
    listing: Mutex<BTreeSet<Erased>>,
}

impl Backups {
    /// Makes the folder and its list of erasures, before the store is opened. An error is a
    /// sentence for the operator.
    pub(crate) fn prepare(location: &Location, folder: &Path) -> Result<(), String> {
        let Location::Sqlite(store) = location else {
            let cause = "--backup-to is for SQLite stores; for PostgreSQL use pg_dump. Leave the \
                         flag out, or set CONNECT4_BACKUP_TO to nothing";
            return Err(cause.into());
        };
        let refuse =
            |error: FileError| format!("cannot keep backups in {}: {error}", folder.display());
        let found = Folder::at(folder).prepare().map_err(|error| refuse(error.into()))?;
        // The copies of a new store would push out all that is left of the lost one.
        if !found.is_empty() && store.try_exists().is_ok_and(|exists| !exists) {
            return Err(format!(
                "there is no store at {location}, but {} has backups. Bring one back with \
                 `connect4 restore`, or move them away to start with an empty store",
                folder.display()
            ));
        }
        erasures::begin(folder).map_err(refuse)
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
    pub(crate) async fn note_erasure(self: &Arc<Self>, mut erased: Vec<Erased>) {
        let backups = Arc::clone(self);
        let note = move || {
            let mut listed = backups.listing.lock();
            erased.retain(|&it| !matches!(it, Erased::Entrant(..)) || listed.insert(it));
            if erased.is_empty() {
                return;
            }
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
        let mut listed = self.listing.lock();
        listed.clear();
        erasures::forget_before(self.folder.path(), oldest)
    }

    fn copy(&self, now: Timestamp) -> Result<Report, FileError> {
        self.folder.prepare()?;
        self.copier.copy(self.folder.partial(), &self.folder.backup_of(now), &self.folder.damaged())
    }
}
