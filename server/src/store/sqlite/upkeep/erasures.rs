//! The players, keys, entrants, rooms and events that have been erased, so that a restore does not
//! bring them back. The list lies with the backups, since it must outlast the store.
//!
//! A server adds to the list, `restore` leaves those that are later than its copy beside the store,
//! and the next server erases them again. A line is a date and what was erased, or the date from
//! which the list is complete.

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

#[derive(Default)]
pub(super) struct List {
    /// Every erasure since then is listed.
    pub(super) begun: Option<Timestamp>,
    pub(super) erasures: Vec<Erasure>,
}

#[derive(Clone, Copy)]
pub(crate) struct Erasure {
    pub(super) date: Timestamp,
    pub(crate) of: Erased,
}

/// They are repeated in this order, since only its event leads to an entrant's games.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Erased {
    Player(PlayerId),
    /// An event, and the entrant's index in it.
    Entrant(RoomCode, usize),
    RoomOrEvent(RoomCode),
    /// The hashes of a key that was ended, and of the one that replaced it.
    Key(PlayerId, PlayerId),
}

/// Makes the list if there is none, so that a restore can tell an empty list from a lost one.
pub(crate) fn begin(folder: &Path) -> Result<(), FileError> {
    let path = folder.join(LIST);
    match read(&path)? {
        List { begun: Some(_), .. } => Ok(()),
        list => Ok(write(&path, &List { begun: Some(Timestamp::now()), ..list })?),
    }
}

pub(crate) fn note(folder: &Path, erased: &[Erased]) -> io::Result<()> {
    let (path, date) = (folder.join(LIST), Timestamp::now());
    let erasures = Vec::from_iter(erased.iter().map(|&of| Erasure { date, of }));
    fs::create_dir_all(folder)?;
    let mut file = private().create(true).append(true).open(&path)?;
    file.write_all(List { begun: None, erasures }.lines().as_bytes())?;
    file.sync_all()?;
    sync_name(&path)
}

/// No backup is older than `oldest`.
pub(crate) fn forget_before(folder: &Path, oldest: Timestamp) -> Result<(), FileError> {
    let (path, from) = (folder.join(LIST), oldest.checked_sub(MARGIN).unwrap_or(oldest));
    let mut list = read(&path)?;
    list.erasures.retain(|it| it.date >= from);
    list.begun = list.begun.map(|begun| begun.max(from));
    Ok(write(&path, &list)?)
}

/// Those that a restore has left for the server.
pub(crate) fn to_repeat(store: &Path) -> Result<Vec<Erasure>, FileError> {
    Ok(read(&with_suffix(&store.canonicalize()?, TO_REPEAT))?.erasures)
}

pub(crate) fn leave_to_repeat(store: &Path, erasures: Vec<Erasure>) -> io::Result<()> {
    write(&with_suffix(&store.canonicalize()?, TO_REPEAT), &List { begun: None, erasures })
}

/// A missing file is an empty list that has never begun.
pub(super) fn read(path: &Path) -> Result<List, FileError> {
    let bytes = unless_missing(fs::read(path)).map_err(FileError::about(path))?;
    Ok(List::parse(&String::from_utf8_lossy(&bytes.unwrap_or_default())))
}

/// With no lines there is no file.
pub(super) fn write(path: &Path, list: &List) -> io::Result<()> {
    let lines = list.lines();
    if lines.is_empty() {
        unless_missing(fs::remove_file(path))?;
    } else {
        let partial = with_suffix(path, ".partial");
        let mut file = private().create(true).truncate(true).open(&partial)?;
        file.write_all(lines.as_bytes())?;
        file.sync_all()?;
        fs::rename(partial, path)?;
    }
    sync_name(path)
}

impl List {
    /// A line that cannot be read is what a crash left of an erasure that was never confirmed.
    pub(super) fn parse(text: &str) -> Self {
        let mut list = Self::default();
        for (date, what) in text.lines().filter_map(|line| line.trim().split_once(' ')) {
            let Ok(date) = date.parse() else { continue };
            if what == "begun" {
                list.begun = Some(date);
            }
            list.erasures.extend(Erased::parse(what).map(|of| Erasure { date, of }));
        }
        list
    }

    /// Each begins its own line, so that none is joined to one that was cut short. An entrant's
    /// code comes last, since a number that was cut short would be someone else's.
    pub(super) fn lines(&self) -> String {
        let line = |Erasure { date, of }: &Erasure| match of {
            Erased::Player(id) => format!("\n{date} player {id}"),
            Erased::Entrant(event, index) => format!("\n{date} entrant {index} {event}"),
            Erased::RoomOrEvent(code) => format!("\n{date} code {code}"),
            Erased::Key(old, new) => format!("\n{date} key {old} {new}"),
        };
        let begun = self.begun.map(|date| format!("\n{date} begun"));
        begun.into_iter().chain(self.erasures.iter().map(line)).collect()
    }
}

impl Erasure {
    /// Its place among those to repeat. Keys go by date, since a new one may be replaced in turn.
    pub(super) fn turn(&self) -> (Option<Timestamp>, Erased) {
        (matches!(self.of, Erased::Key(..)).then_some(self.date), self.of)
    }
}

impl Erased {
    fn parse(text: &str) -> Option<Self> {
        Some(match text.split_once(' ')? {
            ("player", id) => Self::Player(id.parse().ok()?),
            ("entrant", which) => {
                let (index, event) = which.split_once(' ')?;
                Self::Entrant(event.parse().ok()?, index.parse().ok()?)
            }
            ("code", code) => Self::RoomOrEvent(code.parse().ok()?),
            ("key", hashes) => {
                let (old, new) = hashes.split_once(' ')?;
                Self::Key(old.parse().ok()?, new.parse().ok()?)
            }
            _ => return None,
        })
    }
}
