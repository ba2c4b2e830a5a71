use connect4_protocol::Board;

use crate::bits;

/// A board as a search needs it: seen by the side to move, with what is costly to work out again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub(crate) mine: u64,
    pub(crate) occupied: u64,
    /// The free cells that would give the side to move a four.
    pub(crate) my_threats: u64,
    pub(crate) their_threats: u64,
    /// The occupied cells plus the first player's, as a sum; and the same for the mirror image.
    keys: [u64; 2],
    pub(crate) ply: i32,
}

impl Position {
    pub(crate) fn theirs(&self) -> u64 {
        self.occupied ^ self.mine
    }

    /// 49 bits that this position shares with its mirror image and with no other.
    pub(crate) fn key(&self) -> u64 {
        self.keys[0].min(self.keys[1])
    }

    pub(crate) fn playable(&self) -> u64 {
        bits::playable(self.occupied)
    }

    pub(crate) fn winning_moves(&self) -> u64 {
        self.playable() & self.my_threats
    }

    /// The moves after which the opponent cannot win at once.
    pub(crate) fn safe_moves(&self) -> u64 {
        let playable = self.playable();
        let blocks = playable & self.their_threats;
        let candidates = match blocks {
            0 => playable,
            _ if blocks == bits::first(blocks) => blocks,
            _ => 0,
        };
        candidates & !(self.their_threats >> 1)
    }

    /// The position after a disc lands on `cell`, which is playable and in column `index`.
    pub(crate) fn play(&self, cell: u64, index: usize) -> Self {
        let occupied = self.occupied | cell;
        let mirrored = cell >> (7 * index) << (7 * (6 - index));
        let doubled = !self.ply & 1;
        Self {
            mine: self.theirs(),
            occupied,
            my_threats: self.their_threats & !cell,
            their_threats: bits::threats(self.mine | cell) & !occupied,
            keys: [self.keys[0] + (cell << doubled), self.keys[1] + (mirrored << doubled)],
            ply: self.ply + 1,
        }
    }

    /// The score of a win by the side to move with its next disc.
    pub(crate) fn win_now(&self) -> i32 {
        (43 - self.ply) / 2
    }

    /// The score of a loss to the opponent's next disc.
    pub(crate) fn loss_next(&self) -> i32 {
        -((42 - self.ply) / 2)
    }
}

impl From<Board> for Position {
    fn from(board: Board) -> Self {
        let mine = board.discs(board.turn()) as u64;
        let theirs = board.discs(board.turn().other()) as u64;
        let occupied = mine | theirs;
        let key = occupied + board.discs(connect4_protocol::Seat::One) as u64;
        Self {
            mine,
            occupied,
            my_threats: bits::threats(mine) & !occupied,
            their_threats: bits::threats(theirs) & !occupied,
            keys: [key, bits::mirror(key)],
            ply: board.disc_count() as i32,
        }
    }
}
