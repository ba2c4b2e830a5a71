//! What each thing costs an address, in the units of the rate that it counts against.

/// For `--storage-rate`. Each is the most that it can add to the store, with its indexes.
pub(crate) mod bytes {
    use connect4_protocol::Rules;

    /// Most take far less, but a long one overflows onto a page of its own.
    const GAME: u32 = 1400;
    /// Apart from its games. It includes the tallies of two players who have never met.
    const ROOM: u32 = 1200;
    /// An event, an entrant or a key.
    pub(crate) const RECORD: u32 = 800;
    /// A subscription to notices, with the reminders that it can begin with.
    pub(crate) const DEVICE: u32 = 10_000;

    pub(crate) fn game(rules: Rules) -> u32 {
        GAME * pages(rules)
    }

    /// With its first game.
    pub(crate) fn room(rules: Rules) -> u32 {
        (ROOM + GAME) * pages(rules)
    }

    /// The 400 moves of PopOut can fill one more page.
    fn pages(rules: Rules) -> u32 {
        1 + u32::from(rules.pop_out())
    }

    /// A long conversation may leave half of its last page empty.
    pub(crate) fn line(length: usize) -> u32 {
        80 + 2 * length as u32
    }
}

/// For `--work-rate`.
pub(crate) mod work {
    /// A message that is only read and answered.
    pub(crate) const LEAST: u32 = 1;
    /// A write to the store, or a room that is read from it.
    pub(crate) const ROOM: u32 = 2;
    /// A way into a room, which takes a few of those.
    pub(crate) const ENTRY: u32 = 6;
    /// An answer or a write that holds a whole list: the lobby, standings or a conversation.
    pub(crate) const LIST: u32 = 20;
    pub(crate) const LISTENERS_PER_UNIT: u32 = 4;
    /// One address's sockets make no larger audience, and a popular game's players must not pay more.
    pub(crate) const MOST_LISTENERS: u32 = 1000;
    pub(crate) const BYTES_PER_UNIT: usize = 1024;
}

/// For `--request-rate`.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) base: u32,
    /// So many bytes of the answer cost one more.
    bytes_per_unit: u64,
}

impl Request {
    pub(crate) const FILE: Self = Self { base: 1, bytes_per_unit: 16 << 10 };
    pub(crate) const OTHER: Self = Self { base: 10, bytes_per_unit: 4 << 10 };
    /// Each few hundred bytes of a player's data are a read of the store.
    pub(crate) const PLAYERS_DATA: Self = Self { base: 10, bytes_per_unit: 512 };
    /// It includes the work that a new socket may always do.
    pub(crate) const SOCKET: Self = Self { base: 80, ..Self::OTHER };
    /// For a connection to the port for HTTPS, whether or not its handshake is ever done.
    pub(crate) const HANDSHAKE: u32 = 20;
    /// For each room and game that a merge, or a replacement of keys, has had to change.
    pub(crate) const REWRITE: u32 = 10;
    /// A body may name a room to look up in each so many bytes.
    pub(crate) const BODY_BYTES_PER_UNIT: u64 = 32;

    /// For adding up a series: its entrants, and the games of the events that were not in memory.
    pub(crate) fn of_season(rows: usize, games_read: usize) -> u32 {
        (rows / 20 + games_read / 10).try_into().unwrap_or(u32::MAX)
    }

    pub(crate) fn of_answer(self, bytes: u64) -> u32 {
        (bytes / self.bytes_per_unit).try_into().unwrap_or(u32::MAX)
    }
}
