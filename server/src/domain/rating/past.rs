//! What a rating has been after its games. It shares the rating's row, which a result changes in place.

use super::Rating;
use crate::domain::player::PlayerId;

/// So many of the latest are all kept. Of those before, half as many for each doubling of the games.
/// A thousand games then fit one of SQLite's pages.
const KEPT_IN_FULL: u32 = 32;
const POINT_BYTES: usize = 8;

/// The bytes of its points, newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Past(pub(crate) Vec<u8>);

/// A rating after one game. It is stored in this order, big-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) at_s: u32,
    pub(crate) rounded: u16,
    /// The lowest byte of its number of games.
    pub(super) games: u8,
    /// The first byte of its player's id. By this a merge tells a copied point from a like one.
    player: u8,
}

impl Past {
    pub(crate) fn newest_first(&self) -> impl DoubleEndedIterator<Item = Point> {
        self.0.as_chunks::<POINT_BYTES>().0.iter().map(|&[a, b, c, d, e, f, games, player]| {
            let (at_s, rounded) = (u32::from_be_bytes([a, b, c, d]), u16::from_be_bytes([e, f]));
            Point { at_s, rounded, games, player }
        })
    }

    /// The newest points, among which none is missing.
    pub(super) fn latest(&self) -> Vec<Point> {
        self.newest_first().take(KEPT_IN_FULL as usize).collect()
    }

    pub(super) fn followed_by(&self, point: Point) -> Self {
        Self([&point.to_bytes(), &self.0[..]].concat())
    }
}

impl Point {
    pub(crate) fn of(player: PlayerId, rating: &Rating) -> Self {
        Self {
            at_s: rating.at_s.clamp(0, u32::MAX.into()) as u32,
            rounded: rating.rounded() as u16,
            games: rating.games as u8,
            player: player.0[0],
        }
    }

    pub(crate) fn to_bytes(self) -> [u8; POINT_BYTES] {
        let ([a, b, c, d], [e, f]) = (self.at_s.to_be_bytes(), self.rounded.to_be_bytes());
        [a, b, c, d, e, f, self.games, self.player]
    }
}

impl Rating {
    /// Where a store cuts a point out of the past, if that is so long, as it puts this one in front.
    /// The more often a point's number of games can be halved, the longer it is kept.
    pub(crate) fn displaced_offset(&self) -> u32 {
        let newer_points = KEPT_IN_FULL - 1 + KEPT_IN_FULL / 2 * self.games.trailing_zeros();
        newer_points * POINT_BYTES as u32
    }
}
