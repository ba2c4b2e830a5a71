//! What lasts for the whole command, through each trial of a search.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use connect4_protocol::{Game, Name, RoomCode};
use parking_lot::Mutex;

use crate::probe::Profile;
use crate::replica::NAMES;

pub(crate) struct Run {
    /// When it began, in RFC 3339.
    pub(crate) date: String,
    /// It is in every bot's name, so that an operator can find the run's rooms.
    pub(crate) tag: String,
    /// By person.
    pub(crate) names: [Name; 2],
    pub(crate) scripts: Arc<[Game]>,
    pub(crate) server: Profile,
    /// The rooms that `--clean-up` deletes.
    pub(crate) rooms: Mutex<HashSet<RoomCode>>,
    /// It deletes these too, with their rooms.
    pub(crate) events: Mutex<Vec<RoomCode>>,
    /// The moves that the check of the clocks took, once it has passed.
    pub(crate) clock_check: OnceLock<usize>,
}

impl Run {
    pub(crate) fn new(scripts: Vec<Game>, server: Profile) -> Self {
        let tag = format!("load-{}", &RoomCode::from_random(fastrand::u64(..)).as_str()[..6]);
        let names = NAMES.map(|name| tagged(name, &tag));
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self {
            date,
            tag,
            names,
            scripts: scripts.into(),
            server,
            rooms: Mutex::default(),
            events: Mutex::default(),
            clock_check: OnceLock::new(),
        }
    }

    /// An event has no two names alike.
    pub(crate) fn name(&self, entrant: u64) -> Name {
        tagged(format_args!("Bot {entrant}"), &self.tag)
    }

    /// A room is the run's own unless it may be someone else's too.
    pub(crate) fn note_room(&self, room: RoomCode, is_own: bool) {
        let mut rooms = self.rooms.lock();
        _ = if is_own { rooms.insert(room) } else { rooms.remove(&room) };
    }
}

fn tagged(name: impl Display, tag: &str) -> Name {
    Name::new(&format!("{name} ({tag})")).unwrap_or_default()
}
