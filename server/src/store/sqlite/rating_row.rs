//! The rating that a result gives a player, as the journal keeps it and as SQL stores it.

use rusqlite::{Connection, Result, params};
use serde::{Deserialize, Serialize};

use crate::domain::player::PlayerId;
use crate::domain::rating::{NewRating, Point, Rating};

/// A player and the number of a ladder.
pub(crate) type RatingKey = ([u8; 16], i64);

/// The order of its fields is part of the journal's format.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RatingRow {
    pub(super) key: RatingKey,
    pub(super) rating: Rating,
}

impl RatingRow {
    /// How many games the rating that it is to replace has in SQLite.
    pub(super) fn games_stored(&self, connection: &Connection) -> Result<u32> {
        const SQL: &str =
            "SELECT coalesce(max(games), 0) FROM ratings WHERE player = ? AND ladder = ?";
        connection.prepare_cached(SQL)?.query_row(self.key, |row| row.get(0))
    }

    pub(super) fn follows(&self, games: u32) -> bool {
        self.rating.games.checked_sub(1) == Some(games)
    }

    pub(super) fn store(&self, connection: &Connection) -> Result<()> {
        const MOVE: &str = "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET (games, at, points, deviation, volatility, unproven, opponents, past) =
                (?3, ?4, ?5, ?6, ?7, ?8, ?9,
                    CAST(?10 || substr(past, 1, ?11) || substr(past, ?11 + length(?10) + 1) AS BLOB))";
        const FLOOR: &str = "SELECT coalesce((SELECT points FROM floors WHERE ladder = ?), 0)";
        const RANK: &str =
            "REPLACE INTO leaders SELECT player, ?2, ?3, ?4, ?5 FROM listings WHERE player = ?1";
        const UNRANK: &str = "DELETE FROM leaders WHERE player = ? AND ladder = ?";
        let Self { key: (player, ladder), rating } = self;
        let Rating { games, at_s, points, deviation, volatility, unproven, opponents } = rating;
        let (point, cut) =
            (Point::of(PlayerId(*player), rating).to_bytes(), rating.displaced_offset());
        let row = params![
            player, ladder, games, at_s, points, deviation, volatility, unproven, opponents, point,
            cut
        ];
        let floor = if connection.column_exists(None, c"ratings", c"past")? {
            connection.prepare_cached(MOVE)?.execute(row)?;
            connection.prepare_cached(FLOOR)?.query_row([ladder], |row| row.get(0))?
        } else {
            // An earlier schema's journal is folded in before the upgrade.
            connection
                .execute("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", &row[..9])?;
            0
        };
        match rating.ranked_until().filter(|_| *points >= floor) {
            Some(until) => {
                connection.prepare_cached(RANK)?.execute((player, ladder, points, games, until))
            }
            None => connection.prepare_cached(UNRANK)?.execute(self.key),
        }
        .map(drop)
    }
}

impl From<NewRating> for RatingRow {
    fn from(NewRating { player, ladder, rating }: NewRating) -> Self {
        Self { key: (player.0, ladder.number()), rating }
    }
}
