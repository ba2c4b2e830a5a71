//! One of the journal's two files.
//!
//! It is filled with zeros before it is used. A write then changes no length and takes no new
//! block, so the file system has nothing of its own to sync.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::store::sqlite::file::{Held, private, sync_name, with_suffix};

/// A write that goes past the system's cache must keep to multiples of this, in memory too.
const BLOCK: usize = 4096;
const SHORTEST: u64 = 256 << 10;

pub(crate) const SUFFIXES: [&str; 2] = ["-moves-a", "-moves-b"];

/// When a commit reaches the disk itself. Either way it survives the death of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SyncMode {
    /// Before anyone sees it.
    Always,
    /// Within a second.
    Second,
}

pub(crate) struct Segment {
    held: Held,
    store: PathBuf,
    pub(super) sync: SyncMode,
    length: u64,
    /// How much of it has been written to, or may have been.
    used: u64,
    /// Begins with the last block that is in use, which each write repeats.
    blocks: Blocks,
}

/// Memory that starts at a multiple of [`BLOCK`].
#[derive(Default)]
struct Blocks {
    memory: Vec<u8>,
    start: usize,
}

pub(super) fn paths(store: &Path) -> [PathBuf; 2] {
    SUFFIXES.map(|suffix| with_suffix(store, suffix))
}

/// What is on the disk. After a failed write the system's cache may say something else.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let read_from = |mut file: File| {
        let (mut bytes, mut blocks) = (Vec::new(), Blocks::default());
        let piece = blocks.first(SHORTEST as usize);
        loop {
            let length = file.read(piece)?;
            bytes.extend(&piece[..length]);
            if length < piece.len() {
                return Ok(bytes);
            }
        }
    };
    past_the_cache(path, File::options().read(true), 0).and_then(read_from)
}

impl Segment {
    /// Wipes the file, or makes it. Whoever may back the store up may read it.
    pub(super) fn create(path: PathBuf, store: &Path, sync: SyncMode) -> io::Result<Self> {
        let mut options = private();
        options.create(true);
        let file = match sync {
            SyncMode::Always => past_the_cache(&path, &mut options, SYNCS_EACH_WRITE)?,
            SyncMode::Second => options.open(&path)?,
        };
        // Some file systems have no permissions.
        _ = fs::metadata(store).and_then(|store| file.set_permissions(store.permissions()));
        sync_name(&path)?;
        let (held, blocks) = (Held { file, path }, Blocks::default());
        let mut segment = Self { held, store: store.into(), sync, length: 0, used: 0, blocks };
        segment.wipe_to(SHORTEST).map(|()| segment)
    }

    pub(super) fn used(&self) -> u64 {
        self.used
    }

    /// Whether a restart would find what is written to it.
    pub(super) fn is_in_place(&self) -> bool {
        self.held.is_at_its_path()
            && self.held.file.metadata().is_ok_and(|it| it.len() >= self.length)
    }

    /// With [`SyncMode::Always`] the frame is on the disk when this returns. After a failure,
    /// wipe it before it is written to again.
    pub(super) fn append(&mut self, frame: &[u8]) -> io::Result<()> {
        let kept = self.used as usize % BLOCK;
        let (offset, end) = (self.used - kept as u64, kept + frame.len());
        self.used += frame.len() as u64;
        let blocks = self.blocks.first(end.next_multiple_of(BLOCK));
        blocks[kept..end].copy_from_slice(frame);
        blocks[end..].fill(0);
        self.held.write_at(offset, blocks)?;
        blocks.copy_within(end - end % BLOCK..end, 0);
        let is_synced = self.sync == SyncMode::Second || SYNCS_EACH_WRITE != 0;
        if is_synced { Ok(()) } else { self.held.file.sync_data() }
    }

    /// Fills it with zeros again, so that no erased name stays, and leaves room for a busier time.
    /// A file that is no longer in its place is made again.
    pub(super) fn wipe(&mut self) -> io::Result<()> {
        if !self.is_in_place() {
            *self = Self::create(self.held.path.clone(), &self.store, self.sync)?;
            return Ok(());
        }
        let needed = (2 * self.used).next_multiple_of(SHORTEST).max(SHORTEST);
        let is_about_right = (self.used * 3 / 2..=needed * 4).contains(&self.length);
        self.wipe_to(if is_about_right { self.length } else { needed })
    }

    fn wipe_to(&mut self, length: u64) -> io::Result<()> {
        let dirty = 0..self.used.next_multiple_of(BLOCK as u64).min(length);
        let new = self.length.max(dirty.end)..length;
        let mut zeros = Blocks::default();
        for range in [dirty, new] {
            for offset in range.clone().step_by(SHORTEST as usize) {
                let piece = (range.end - offset).min(SHORTEST);
                self.held.write_at(offset, zeros.first(piece as usize))?;
            }
        }
        if length != self.length {
            self.held.file.set_len(length)?;
        }
        self.held.file.sync_data()?;
        (self.length, self.used, self.blocks) = (length, 0, Blocks::default());
        Ok(())
    }
}

impl Blocks {
    /// Grows if it must, and keeps its first block.
    fn first(&mut self, length: usize) -> &mut [u8] {
        if self.memory.len() < self.start + length {
            let mut memory = vec![0; length + BLOCK];
            let start = memory.as_ptr().addr().wrapping_neg() % BLOCK;
            if let Some(block) = self.memory.get(self.start..self.start + BLOCK) {
                memory[start..start + BLOCK].copy_from_slice(block);
            }
            *self = Self { memory, start };
        }
        &mut self.memory[self.start..self.start + length]
    }
}

/// The flag that saves a second system call. On macOS it would stop at the drive's own cache.
#[cfg(target_os = "linux")]
const SYNCS_EACH_WRITE: i32 = libc::O_DSYNC;
#[cfg(not(target_os = "linux"))]
const SYNCS_EACH_WRITE: i32 = 0;

#[cfg(target_os = "linux")]
fn past_the_cache(path: &Path, options: &mut OpenOptions, flags: i32) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    match options.custom_flags(flags | libc::O_DIRECT).open(path) {
        // Some file systems have no way past the cache.
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            options.custom_flags(flags).open(path)
        }
        outcome => outcome,
    }
}

#[cfg(not(target_os = "linux"))]
fn past_the_cache(path: &Path, options: &mut OpenOptions, _: i32) -> io::Result<File> {
    options.open(path)
}
