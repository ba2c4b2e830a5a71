//! How a chess knight moves.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// Files to the right and ranks up.
type Direction = (i8, i8);

/// Right comes before left, and up before down: `positions` takes the first path of each that fits.
const ACROSS: [Direction; 2] = [(1, 0), (-1, 0)];
const UPRIGHT: [Direction; 2] = [(0, 1), (0, -1)];

/// A square of a chessboard. Its file and rank count from 0.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(with = "String", description = "A square of a chessboard, such as `G1`.")]
pub(crate) struct Square {
    file: u8,
    rank: u8,
}

/// Where a knight can go from one square.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "KnightMoves")]
pub(crate) struct Moves {
    from: Square,
    /// One path whose long leg goes across, then one whose long leg goes up or down.
    positions: Vec<Square>,
    moves: Vec<Move>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "KnightMove")]
struct Move {
    to: Square,
    /// The squares stepped on, the long leg first.
    path: [Square; 3],
}

impl Square {
    /// The square called `A1` to `H8`, in either letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let [letter, digit] = *name.as_bytes() else { return None };
        Self::new(letter.to_ascii_uppercase().checked_sub(b'A')?, digit.checked_sub(b'1')?)
    }

    pub(crate) fn knight_moves(self) -> Moves {
        let groups = [self.paths(ACROSS, UPRIGHT), self.paths(UPRIGHT, ACROSS)];
        Moves {
            from: self,
            positions: groups.iter().filter_map(|paths| paths.first()).flatten().copied().collect(),
            moves: groups.into_iter().flatten().map(|path| Move { to: path[2], path }).collect(),
        }
    }

    fn new(file: u8, rank: u8) -> Option<Self> {
        (file < 8 && rank < 8).then_some(Self { file, rank })
    }

    /// The paths of two `long` steps and a `short` one that stay on the board.
    fn paths(self, long: [Direction; 2], short: [Direction; 2]) -> Vec<[Self; 3]> {
        let path = |long, short| {
            let first = self.step(long)?;
            let corner = first.step(long)?;
            Some([first, corner, corner.step(short)?])
        };
        long.into_iter().flat_map(|long| short.map(|short| path(long, short))).flatten().collect()
    }

    fn step(self, (files, ranks): Direction) -> Option<Self> {
        Self::new(self.file.checked_add_signed(files)?, self.rank.checked_add_signed(ranks)?)
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}{}", char::from(b'A' + self.file), self.rank + 1))
    }
}
