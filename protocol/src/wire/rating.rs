//! Ratings and leaderboards. Every figure is rounded.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Name;

/// The rating of whoever has a seat in a rated game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SeatRating {
    /// As the game began or, once the result has moved it, after that.
    pub rating: i32,
    /// Whether its deviation is over 110.
    pub provisional: bool,
    /// By how much the result has moved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<i32>,
}

/// A player's rating on one board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BoardRating {
    /// Columns and then rows, such as `7x6`.
    pub board: String,
    /// Whether it is for PopOut.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub pop_out: bool,
    /// Whether it was earned as a bot, against bots.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
    /// By Glicko-2, from 1500.
    pub rating: i32,
    /// How uncertain it is today.
    pub deviation: u32,
    /// Whether the deviation is over 110.
    pub provisional: bool,
    /// How many games have moved it.
    pub games: u32,
}

/// What `/api/me/ratings` gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Careers {
    /// The player's name on the leaderboards, if they have joined them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed_as: Option<Name>,
    /// The most played first.
    pub ratings: Vec<Career>,
}

/// A rating, with its past and its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Career {
    /// As it is today.
    #[serde(flatten)]
    pub now: BoardRating,
    /// Its rank on the leaderboard, or the one that it would have if the player joined. Absent if it
    /// is held back, or further down than 10,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<u32>,
    /// Why it is not ranked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_back: Option<HeldBack>,
    /// Oldest first: after each of the last 32 games, and after ever fewer of those before.
    pub history: Vec<PastRating>,
}

/// Why a rating is not on its leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HeldBack {
    /// Its deviation is over 110.
    Provisional,
    /// It comes from fewer than five opponents.
    FewOpponents,
    /// It owes more than 200 points to opponents who had not met five.
    Unproven,
}

/// A rating just after one game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PastRating {
    /// When that game ended, in RFC 3339.
    pub at: String,
    /// What the rating became.
    pub rating: i32,
}

/// What `/api/leaders` gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Leaders {
    /// The best 100, by rank.
    pub leaders: Vec<Leader>,
}

/// One row of a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Leader {
    /// From 1.
    pub rank: u32,
    /// The name under which they have joined.
    pub name: Name,
    /// Their rating on this board.
    pub rating: i32,
    /// How many games have moved it.
    pub games: u32,
}
