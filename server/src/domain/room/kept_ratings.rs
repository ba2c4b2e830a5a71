//! What a rated room and its finished games keep of their players' ratings.

use connect4_protocol::SeatRating;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::domain::rating::{Kind, Rating};

/// Stored as it stands, so its order must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rated {
    pub(super) kind: Kind,
    /// By person, from when they were looked up.
    pub(super) people: [Option<(Rating, Shown)>; 2],
}

/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shown {
    pub(super) rating: i32,
    pub(super) is_provisional: bool,
    pub(super) change: Option<i32>,
}

impl Shown {
    pub(super) fn of(rating: &Rating, date: Timestamp) -> Self {
        Self { rating: rating.rounded(), is_provisional: rating.is_provisional(date), change: None }
    }
}

pub(super) fn on_the_wire(shown: [Option<Shown>; 2]) -> [Option<SeatRating>; 2] {
    shown.map(|shown| {
        let Shown { rating, is_provisional, change } = shown?;
        Some(SeatRating { rating, provisional: is_provisional, change })
    })
}
