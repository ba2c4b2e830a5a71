//! What lasts for the whole command, through each trial of a search.

use std::collections::HashSet;
use std::sync::Arc;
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
}

impl Run {
    pub(crate) fn new(scripts: Vec<Game>, server: Profile) -> Self {
        let tag = format!("load-{}", &RoomCode::from_random(fastrand::u64(..)).as_str()[..6]);
        let names = NAMES.map(|name| Name::new(&format!("{name} ({tag})")).unwrap_or_default());
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self { date, tag, names, scripts: scripts.into(), server, rooms: Mutex::default() }
    }

    /// A room is the run's own unless it may be someone else's too.
    pub(crate) fn note_room(&self, room: RoomCode, is_own: bool) {
        let mut rooms = self.rooms.lock();
        _ = if is_own { rooms.insert(room) } else { rooms.remove(&room) };
    }
}
