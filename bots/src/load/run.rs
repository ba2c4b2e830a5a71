//! What lasts for the whole command, through each trial of a search.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::SystemTime;

use connect4_protocol::{Game, Name, RoomCode};
use parking_lot::Mutex;

use super::probe::Profile;
use super::replica::NAMES;
use crate::secret::random;

pub(super) struct Run {
    pub(super) began: SystemTime,
    /// It is in every bot's name, so that an operator can find the run's rooms.
    pub(super) tag: String,
    /// By person.
    pub(super) names: [Name; 2],
    pub(super) scripts: Arc<[Game]>,
    pub(super) server: Profile,
    /// The rooms to delete afterwards. Absent without `--clean-up`.
    rooms: Option<Mutex<HashSet<RoomCode>>>,
}

impl Run {
    pub(super) fn new(scripts: Vec<Game>, server: Profile, cleans_up: bool) -> Self {
        let tag = format!("load-{}", &RoomCode::from_random(random()).as_str()[..6]);
        let names = NAMES.map(|name| Name::new(&format!("{name} ({tag})")).unwrap_or_default());
        let rooms = cleans_up.then(Mutex::default);
        Self { began: SystemTime::now(), tag, names, scripts: scripts.into(), server, rooms }
    }

    pub(super) fn own_room(&self, room: RoomCode) {
        if let Some(rooms) = &self.rooms {
            rooms.lock().insert(room);
        }
    }

    /// The room is someone else's too.
    pub(super) fn disown_room(&self, room: RoomCode) {
        if let Some(rooms) = &self.rooms {
            rooms.lock().remove(&room);
        }
    }

    pub(super) fn rooms(&self) -> Vec<RoomCode> {
        self.rooms.iter().flat_map(|rooms| rooms.lock().clone()).collect()
    }
}
