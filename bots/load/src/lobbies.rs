//! Reads and checks the lists of public rooms.

use std::collections::{HashSet, VecDeque};

use connect4_bots_client::{Error, wire};
use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::{Listing, RoomCode, ServerMessage};
use parking_lot::Mutex;

const LONGEST_LIST: usize = 100;
/// Enough for the latest of each node.
const FRAMES_KEPT: usize = 8;

#[derive(Default)]
pub(crate) struct Lobbies {
    /// The rooms in use that no list may have.
    private_rooms: Mutex<HashSet<RoomCode>>,
    /// The lists that were read last, newest first.
    frames: Mutex<VecDeque<Box<str>>>,
}

impl Lobbies {
    pub(crate) fn hide(&self, room: RoomCode) {
        self.private_rooms.lock().insert(room);
        // A list that has passed may not pass now.
        self.frames.lock().clear();
    }

    pub(crate) fn forget(&self, room: RoomCode) {
        self.private_rooms.lock().remove(&room);
    }

    /// Reads any frame. Hundreds of sockets get the same long list at once, and reading each copy
    /// would hold up the moves that are being timed. So all copies but the first are given as empty.
    pub(crate) fn decode(&self, frame: &str) -> Result<ServerMessage, Error> {
        if frame.starts_with(r#"{"type":"lobby","#) {
            let mut frames = self.frames.lock();
            if frames.iter().any(|known| **known == *frame) {
                return Ok(ServerMessage::Lobby { rooms: Vec::new() });
            }
            frames.push_front(frame.into());
            frames.truncate(FRAMES_KEPT);
        }
        wire::decode(frame)
    }

    pub(crate) fn check(&self, rooms: &[Listing]) -> Result<(), Fault> {
        let wrong = |what| Err(Fault::new(Cause::WrongLobby, format!("the lobby lists {what}")));
        if rooms.len() > LONGEST_LIST {
            return wrong(format!("{} rooms", rooms.len()));
        }
        let mut codes = Vec::from_iter(rooms.iter().map(|listing| listing.room));
        codes.sort_unstable();
        if let Some(twice) = codes.windows(2).find(|pair| pair[0] == pair[1]) {
            return wrong(format!("room {} twice", twice[0]));
        }
        let private_rooms = self.private_rooms.lock();
        let exposed = codes.iter().find(|code| private_rooms.contains(code));
        exposed.map_or(Ok(()), |room| wrong(format!("the private room {room}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_different_list_is_read_once() {
        let lobbies = Lobbies::default();
        let rooms_in = |room| {
            let listing = format!(
                r#"{{"room":"{room}","status":"waiting","players":[null,null],"spectators":0}}"#
            );
            match lobbies.decode(&format!(r#"{{"type":"lobby","rooms":[{listing}]}}"#)) {
                Ok(ServerMessage::Lobby { rooms }) => rooms.len(),
                other => panic!("{other:?}"),
            }
        };
        assert_eq!(["22222222", "22222222", "33333333", "22222222"].map(rooms_in), [1, 0, 1, 0]);
    }
}
