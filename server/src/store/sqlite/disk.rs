//! The store's two files as the system has them: synced, whole, and where a restart will look.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode};

use super::file::{FileError, Held, create_private, with_suffix};
use super::wal::{self, word};

/// About 16 MiB.
const LONG_LOG_FRAMES: u64 = 16_000;
/// About 5 s. An erased name stays in the log's older pages until it starts over.
const OLD_LOG_CHECKPOINTS: u32 = 10;

/// Why a move that was stored now might not last.
#[derive(Debug, thiserror::Error)]
pub(super) enum Trouble {
    #[error("cannot sync the store: {0}")]
    Io(#[from] io::Error),
    #[error("cannot sync the store: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("{0} was deleted, moved or replaced; put it back, or restart")]
    Gone(PathBuf),
    #[error("{0} was cut short or overwritten; restart from a backup")]
    Overwritten(PathBuf),
    #[error("{0} has lost some of the latest moves; restart to go on without them")]
    Torn(PathBuf),
}

pub(super) struct Disk {
    /// To close this while the store is open would drop SQLite's locks on the file.
    main: Held,
    log: Held,
    main_before: Shape,
    /// After a failed sync the system counts the pages as written, and the next sync succeeds
    /// without them. They reach the disk only if they are written again.
    must_rewrite: bool,
    /// How many checkpoints in a row a commit has overtaken, which keeps the log from starting over.
    overtaken: u32,
}

/// What shows that the main file is still the one that SQLite has been writing.
struct Shape {
    length: u64,
    header: [u8; 32],
}

/// The length of the log, and how much of it is in the main file too.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    frames: u64,
    copied: u64,
}

impl Disk {
    /// Call it before the first commit.
    pub(super) fn open(path: &Path, connection: &Connection) -> Result<Self, FileError> {
        // This raises the change counter above that of every older copy of the store.
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        connection.pragma_update(None, "user_version", version)?;
        // The process before may have left a log that its disk never got.
        checkpoint(connection, "TRUNCATE")?;
        let (main, log) = (hold(path.into())?, hold(with_suffix(path, "-wal"))?);
        Ok(Self {
            main_before: Shape::of(&main.file)?,
            main,
            log,
            must_rewrite: false,
            overtaken: 0,
        })
    }

    /// Copies what it can into the main file, if both files are where a restart will look.
    pub(super) fn sync(&mut self, connection: &Connection) -> Result<Progress, Trouble> {
        // Commits sync the log themselves, but SQLite does not say why a sync has failed.
        self.log.file.sync_data()?;
        self.check_names()?;
        self.copy_log(connection)
    }

    /// A checkpoint, unless either file is no longer what SQLite wrote.
    pub(super) fn copy_log(&mut self, connection: &Connection) -> Result<Progress, Trouble> {
        self.check_main()?;
        let Progress { frames, copied } = checkpoint(connection, "NOOP")?;
        self.read_log(copied..frames, |_| ())?;
        let progress = checkpoint(connection, "PASSIVE")?;
        let Progress { frames, copied } = checkpoint(connection, "NOOP")?;
        let is_overtaken = copied < frames && frames > progress.frames;
        self.overtaken = if is_overtaken { self.overtaken.saturating_add(1) } else { 0 };
        self.check_main().map(|()| progress)
    }

    /// Syncs, and says whether the log is so long or so old that it must start over.
    pub(super) fn sync_and_judge(&mut self, connection: &Connection) -> Result<bool, Trouble> {
        Ok(self.sync(connection)?.frames > LONG_LOG_FRAMES || self.overtaken >= OLD_LOG_CHECKPOINTS)
    }

    /// Gets everything into the main file and onto the disk. It succeeds only if a restart would
    /// then find every commit. Nothing may be committed meanwhile.
    pub(super) fn settle(&mut self, connection: &Connection) -> Result<(), Trouble> {
        self.check_main()?;
        let progress = checkpoint(connection, "NOOP")?;
        if self.must_rewrite {
            self.rewrite(progress)?;
            self.must_rewrite = false;
        } else {
            self.read_log(progress.copied..progress.frames, |_| ())?;
        }
        // This saves what a deleted log held, and keeps a log from being applied to a new main file.
        let Progress { frames, copied } = checkpoint(connection, "TRUNCATE")?;
        self.main.file.sync_data()?;
        self.check_main()?;
        if frames == copied && self.main.is_deleted() {
            self.rescue();
        }
        self.check_names()
    }

    pub(super) fn note(&mut self, trouble: &Trouble) {
        self.must_rewrite |= match trouble {
            Trouble::Io(_) => true,
            Trouble::Sqlite(error) => error.sqlite_error_code() != Some(ErrorCode::DiskFull),
            Trouble::Gone(_) | Trouble::Overwritten(_) | Trouble::Torn(_) => false,
        };
    }

    fn check_names(&self) -> Result<(), Trouble> {
        let gone = [&self.main, &self.log].into_iter().find(|held| !held.is_at_its_path());
        gone.map_or(Ok(()), |held| Err(Trouble::Gone(held.path.clone())))
    }

    fn check_main(&mut self) -> Result<(), Trouble> {
        let shape = Shape::of(&self.main.file)?;
        if !shape.can_follow(&self.main_before) {
            return Err(Trouble::Overwritten(self.main.path.clone()));
        }
        self.main_before = shape;
        Ok(())
    }

    fn read_log(
        &self,
        frames: std::ops::Range<u64>,
        visit: impl FnMut(wal::Frame<'_>),
    ) -> Result<(), Trouble> {
        let is_whole = wal::read(&self.log.file, frames, visit)?;
        if is_whole { Ok(()) } else { Err(Trouble::Torn(self.log.path.clone())) }
    }

    /// Writes again the pages that checkpoints have taken from the log. SQLite does not sync those
    /// until the whole log is copied, and never copies them twice.
    fn rewrite(&self, Progress { frames, copied }: Progress) -> Result<(), Trouble> {
        let mut pages = BTreeMap::new();
        self.read_log(0..frames, |frame| {
            if frame.index < copied {
                pages.insert(frame.offset_in_main_file(), frame.page().to_vec());
            }
        })?;
        pages.iter().try_for_each(|(&offset, page)| self.main.write_at(offset, page))?;
        Ok(self.main.file.sync_data()?)
    }

    /// A deleted file lives only as long as this process has it open.
    fn rescue(&self) {
        let path = with_suffix(&self.main.path, "-rescued");
        let Ok(mut copy) = create_private(&path) else { return };
        let mut main = &self.main.file;
        match main.rewind().and_then(|()| io::copy(&mut main, &mut copy)).and(copy.sync_all()) {
            Ok(()) => tracing::warn!("all that the deleted store held is in {}", path.display()),
            Err(_) => _ = fs::remove_file(path),
        }
    }
}

/// Runs one of SQLite's kinds of checkpoint. `NOOP` only reports.
fn checkpoint(connection: &Connection, kind: &str) -> rusqlite::Result<Progress> {
    connection.query_row(&format!("PRAGMA wal_checkpoint({kind})"), [], |row| {
        // Both are -1 while another program is making a checkpoint.
        let count = |column| row.get(column).map(|count: i64| count.max(0).cast_unsigned());
        Ok(Progress { frames: count(1)?, copied: count(2)? })
    })
}

fn hold(path: PathBuf) -> io::Result<Held> {
    Ok(Held { file: File::options().read(true).write(true).open(&path)?, path })
}

impl Shape {
    fn of(mut file: &File) -> io::Result<Self> {
        let mut header = [0; 32];
        file.rewind()?;
        // What a file that is too short lacks stays 0.
        io::copy(&mut file.take(32), &mut &mut header[..])?;
        Ok(Self { length: file.metadata()?.len(), header })
    }

    /// Whether checkpoints, ours or another program's, can have made this out of `before`.
    fn can_follow(&self, before: &Self) -> bool {
        // The magic text, the size of a page and the journal mode.
        let same_format = self.header[..20] == before.header[..20];
        let [changes, changes_before] = [self, before].map(|shape| word(&shape.header, 24));
        let page_bytes = u64::from(word(&self.header, 16) >> 16);
        // A file shrinks rightly after a VACUUM, and its header then says so.
        let declared_length = u64::from(word(&self.header, 28)) * page_bytes;
        same_format
            && changes >= changes_before
            && self.length >= before.length.min(declared_length)
    }
}
