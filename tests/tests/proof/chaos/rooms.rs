//! The kinds of room that are played in, and whose keys hold their seats.

use connect4_bots::protocol::request::Create;
use connect4_bots::protocol::{Days, First, Rules, Size, Start, TimeControl};
use serde_json::Value;

use crate::proof::orders::{Merge, key};

/// Each player sits in about eight rooms, so that their results race for one rating.
const ROOMS_FOR_A_PLAYER: usize = 4;

pub(super) struct Plan {
    pub(super) create: Create,
    /// The host's and the guest's.
    pub(super) keys: [Option<String>; 2],
    pub(super) takes_back: bool,
}

impl Plan {
    /// The cycles have different lengths, so that more rooms cross more settings.
    pub(super) fn of_room(index: usize, rooms: usize) -> Self {
        let players = players(rooms).len();
        let (host, lap) = (index % players, index / players);
        let guest = (host + 1 + lap % (players - 1)) % players;
        let (columns, rows, pop_out, start) = match index % 7 {
            // A merge keeps one of two ratings on a board, so the second keys have a board to themselves.
            _ if lap == 0 => (5, 5, false, Start::Swap),
            0 | 1 => (7, 6, false, Start::Empty),
            2 => (7, 6, false, Start::Balanced),
            3 => (9, 7, false, Start::Swap),
            4 => (4, 4, true, Start::Swap),
            _ => (5, 4, true, Start::Empty),
        };
        let size = Size::new(columns, rows).unwrap();
        let is_rated = index % 3 != 2;
        let create = Create {
            rules: Some(Rules::new(size, pop_out, start).unwrap()),
            // A stall uses up these clocks, so that time races with moves to end a game.
            clock: (index % 4 == 0).then(|| TimeControl::new(1, 0).unwrap()),
            patient: Some(index % 4 == 1),
            days: (index % 4 == 1).then(|| Days::try_from(3).unwrap()),
            rated: Some(is_rated),
            first: Some([First::Host, First::Guest][index % 2]),
            ..Create::new()
        };
        let keys = match lap {
            0 => [host, guest].map(|player| Some(merge_of(player).goes)),
            _ if !is_rated && index % 2 == 0 => [None, None],
            _ => [host, guest].map(|player| Some(key(player))),
        };
        Self { create, keys, takes_back: !is_rated }
    }
}

/// One key of each player.
pub(super) fn players(rooms: usize) -> Vec<String> {
    (0..rooms / ROOMS_FOR_A_PLAYER).map(key).collect()
}

/// Each player has a second key, which is merged into the first in mid-game.
pub(super) fn merge_of(player: usize) -> Merge {
    Merge { stays: key(player), goes: key(format!("{player}-on-a-phone")) }
}

/// Whether a merge has moved this rating, which is so on the second keys' board.
pub(super) fn was_merged(_key: &str, rating: &Value) -> bool {
    rating["board"] == "5x5"
}
