//! Rooms and finished games as the bytes that are stored.

#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
mod layout;
mod read;
mod write;

pub(crate) use self::read::{decode_game, decode_room, glance_at};
pub(crate) use self::write::{encode_game, encode_room, erase_name};

const ROOM_FORMAT: u8 = 4;
const GAME_FORMAT: u8 = 4;
