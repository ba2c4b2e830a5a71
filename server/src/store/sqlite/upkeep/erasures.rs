//! The players who have erased themselves and the rooms that the operator has closed, so that a
//! restore does not bring them back. The list lies with the backups, since it must outlast the store.
//!
//! A server adds to the list, `restore` leaves those that are later than its copy beside the store,
//! and the next server erases them again. A line is a date, and a player's id or a code.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use connect4_protocol::RoomCode;
use jiff::{SignedDuration, Timestamp};

use crate::domain::player::PlayerId;
use crate::store::sqlite::file::{FileError, private, sync_name, unless_missing, with_suffix};

pub(super) const LIST: &str = "connect4-erasures.txt";
pub(super) const TO_REPEAT: &str = "-erasures";
/// A copy goes by the date of its last heartbeat, which is a little before that in its name.
const MARGIN: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Copy)]
pub(crate) struct Erasure {
    pub(super) date: Timestamp,
    pub(crate) of: Erased,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Erased {
    Player(PlayerId),
    RoomOrEvent(RoomCode),
}

pub(crate) fn note(folder: &Path, erased: &[Erased]) -> io::Result<()> {
    let (path, date) = (folder.join(LIST), Timestamp::now());
    let erasures = Vec::from_iter(erased.iter().map(|&of| Erasure { date, of }));
    fs::create_dir_all(folder)?;
    let mut list = private().create(true).append(true).open(&path)?;
    list.write_all(lines(&erasures).as_bytes())?;
    list.sync_all()?;
    sync_name(&path)
}

/// No backup is older than `oldest`.
pub(crate) fn forget_before(folder: &Path, oldest: Timestamp) -> Result<(), FileError> {
    let path = folder.join(LIST);
    let Some(mut erasures) = read(&path)? else { return Ok(()) };
    erasures.retain(|it| oldest.duration_since(it.date) <= MARGIN);
    Ok(write(&path, &erasures)?)
}

/// Those that a restore has left for the server.
pub(crate) fn to_repeat(store: &Path) -> Result<Vec<Erasure>, FileError> {
    Ok(read(&with_suffix(&store.canonicalize()?, TO_REPEAT))?.unwrap_or_default())
}

pub(crate) fn leave_to_repeat(store: &Path, erasures: &[Erasure]) -> io::Result<()> {
    write(&with_suffix(&store.canonicalize()?, TO_REPEAT), erasures)
}

/// `None` if there is no list. A line that cannot be read is what a crash left of an erasure that
/// was never confirmed.
pub(super) fn read(path: &Path) -> Result<Option<Vec<Erasure>>, FileError> {
    let parse = |line: &str| {
        let (date, what) = line.trim().split_once(' ')?;
        let of = match what.split_once(' ')? {
            ("player", id) => Erased::Player(id.parse().ok()?),
            ("code", code) => Erased::RoomOrEvent(code.parse().ok()?),
            _ => return None,
        };
        Some(Erasure { date: date.parse().ok()?, of })
    };
    let bytes = unless_missing(fs::read(path)).map_err(FileError::about(path))?;
    Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).lines().filter_map(parse).collect()))
}

/// With no erasures there is no file.
pub(super) fn write(path: &Path, erasures: &[Erasure]) -> io::Result<()> {
    if erasures.is_empty() {
        unless_missing(fs::remove_file(path))?;
    } else {
        let partial = with_suffix(path, ".partial");
        let mut list = private().create(true).truncate(true).open(&partial)?;
        list.write_all(lines(erasures).as_bytes())?;
        list.sync_all()?;
        fs::rename(partial, path)?;
    }
    sync_name(path)
}

/// Each begins its own line, so that none is joined to one that was cut short.
fn lines(erasures: &[Erasure]) -> String {
    let line = |Erasure { date, of }: &Erasure| match of {
        Erased::Player(id) => format!("\n{date} player {id}"),
        Erased::RoomOrEvent(code) => format!("\n{date} code {code}"),
    };
    erasures.iter().map(line).collect()
}
