//! Who has joined the leaderboards, and which of their ratings are ranked, written once for both stores.

use async_trait::async_trait;
use connect4_protocol::Name;

use super::queries::each;
use super::select::Parameter::{Bytes, Number, Player};
use super::select::Row;
use super::select::Sql::Shared;
use super::{Ratings, StoreError};
use crate::domain::player::PlayerId;
use crate::domain::rating::{Ladder, Rating};

pub(crate) struct LeaderRow {
    pub(crate) player: PlayerId,
    pub(crate) name: Name,
    /// In thousandths.
    pub(crate) points: i32,
    pub(crate) games: u32,
}

/// Every date here is a Unix second. `leaders` holds only what is ranked, or was until lately, so a
/// leaderboard is the front of an index.
#[async_trait]
pub(crate) trait Leaderboards: Ratings {
    async fn leaders(
        &self,
        ladder: Ladder,
        now: i64,
        most: u32,
    ) -> Result<Vec<LeaderRow>, StoreError> {
        const SQL: &str = "SELECT * FROM (
                SELECT player, (SELECT name FROM connect4.listings WHERE player = leaders.player) AS name,
                    points, games
                FROM connect4.leaders WHERE ladder = $1 AND until >= $2
                ORDER BY points DESC, player DESC LIMIT $3
            ) AS best WHERE name IS NOT NULL ORDER BY points DESC, player DESC";
        let values = [Number(ladder.number()), Number(now), Number(most.into())];
        each(&self.select(Shared(SQL), &values).await?, |row| {
            let (player, name) = listing(row)?;
            Ok(LeaderRow { player, name, points: row.get(2)?, games: row.get(3)? })
        })
    }

    /// How many are ranked above this rating. It stops counting at `most`, which is also the answer
    /// below the floor.
    async fn count_above(
        &self,
        (player, ladder, rating): (PlayerId, Ladder, &Rating),
        now: i64,
        most: u32,
    ) -> Result<u32, StoreError> {
        const SQL: &str = "SELECT (SELECT count(*) FROM (SELECT 1 FROM connect4.leaders
                WHERE ladder = $1 AND (points, player) > ($2, $3) AND player <> $3 AND until >= $4
                ORDER BY points, player LIMIT $5) AS above)
            WHERE $2 >= coalesce((SELECT points FROM connect4.floors WHERE ladder = $1), 0)";
        let (ladder, points) = (Number(ladder.number()), Number(rating.points.into()));
        let values = [ladder, points, Player(player), Number(now), Number(most.into())];
        Ok(each(&self.select(Shared(SQL), &values).await?, |row| row.get(0))?.pop().unwrap_or(most))
    }

    async fn listing_of(&self, player: PlayerId) -> Result<Option<Name>, StoreError> {
        const SQL: &str = "SELECT player, name FROM connect4.listings WHERE player = $1";
        let rows = self.select(Shared(SQL), &[Player(player)]).await?;
        Ok(each(&rows, listing)?.pop().map(|(_, name)| name))
    }

    /// In the order of the ids.
    async fn listings_after(
        &self,
        after: PlayerId,
        most: u32,
    ) -> Result<Vec<(PlayerId, Name)>, StoreError> {
        const SQL: &str =
            "SELECT player, name FROM connect4.listings WHERE player > $1 ORDER BY player LIMIT $2";
        each(&self.select(Shared(SQL), &[Player(after), Number(most.into())]).await?, listing)
    }

    /// Lists a player with the ratings that they have. From then on each result keeps its row right.
    async fn list(&self, player: PlayerId, name: &Name, now: i64) -> Result<(), StoreError> {
        const LIST: &str = "INSERT INTO connect4.listings VALUES ($1, $2, $3)
            ON CONFLICT (player) DO UPDATE SET name = $2, at = $3";
        const DROP_OUTDATED: &str = "DELETE FROM connect4.leaders WHERE player = $1 AND games <>
            (SELECT games FROM connect4.ratings WHERE player = $1 AND ladder = leaders.ladder)";
        self.write(Shared(LIST), &[Player(player), Bytes(name.as_str().into()), Number(now)])
            .await?;
        self.write(Shared(DROP_OUTDATED), &[Player(player)]).await?;
        for (ladder, rating) in self.ratings_of(player).await? {
            self.rank(player, ladder, &rating.now).await?;
        }
        Ok(())
    }

    /// Does nothing unless the player is listed, and this is still their rating.
    async fn rank(
        &self,
        player: PlayerId,
        ladder: Ladder,
        rating: &Rating,
    ) -> Result<(), StoreError> {
        const SQL: &str = "INSERT INTO connect4.leaders
            SELECT player, $2, $3, $4, $5 FROM connect4.listings WHERE player = $1
                AND $4 = (SELECT games FROM connect4.ratings WHERE player = $1 AND ladder = $2)
                AND $3 >= coalesce((SELECT points FROM connect4.floors WHERE ladder = $2), 0)
            ON CONFLICT DO NOTHING";
        let Some(until) = rating.ranked_until() else { return Ok(()) };
        let row = [ladder.number(), rating.points.into(), rating.games.into(), until].map(Number);
        self.write(Shared(SQL), &[&[Player(player)], &row[..]].concat()).await.map(drop)
    }

    /// Says whether they were listed.
    async fn unlist(&self, player: PlayerId) -> Result<bool, StoreError> {
        const UNLIST: &str = "DELETE FROM connect4.listings WHERE player = $1 RETURNING player";
        const UNRANK: &str = "DELETE FROM connect4.leaders WHERE player = $1";
        let listings = self.write(Shared(UNLIST), &[Player(player)]).await?;
        self.write(Shared(UNRANK), &[Player(player)]).await?;
        Ok(!listings.is_empty())
    }

    /// Deletes the rows that idle time has made provisional, that are below their floor, or whose
    /// rating has expired.
    async fn expire_leaders(&self, now: i64) -> Result<(), StoreError> {
        const PAGE: &str = "SELECT player FROM connect4.leaders WHERE player > $1 ORDER BY player LIMIT 1 OFFSET 999";
        const DELETE: &str = "DELETE FROM connect4.leaders WHERE player > $1 AND player <= $2
            AND (until < $3 OR points < (SELECT points FROM connect4.floors WHERE ladder = leaders.ladder)
                OR NOT EXISTS (SELECT 1 FROM connect4.ratings WHERE player = leaders.player AND ladder = leaders.ladder))";
        for [after, last] in self.pages_of_players(PAGE).await? {
            self.write(Shared(DELETE), &[Player(after), Player(last), Number(now)]).await?;
        }
        Ok(())
    }

    /// Deletes the listings from before this date whose player has no rating.
    async fn expire_listings(&self, before: i64) -> Result<(), StoreError> {
        const DELETE: &str = "DELETE FROM connect4.listings WHERE player > $1 AND player <= $2
            AND at < $3 AND NOT EXISTS (SELECT 1 FROM connect4.ratings WHERE player = listings.player)";
        for [after, last] in self.pages_of_listings().await? {
            self.write(Shared(DELETE), &[Player(after), Player(last), Number(before)]).await?;
        }
        Ok(())
    }

    async fn pages_of_listings(&self) -> Result<Vec<[PlayerId; 2]>, StoreError> {
        const PAGE: &str = "SELECT player FROM connect4.listings WHERE player > $1 ORDER BY player LIMIT 1 OFFSET 999";
        self.pages_of_players(PAGE).await
    }
}

impl<S: Ratings + ?Sized> Leaderboards for S {}

pub(super) fn listing(row: &Row) -> rusqlite::Result<(PlayerId, Name)> {
    let name = row.text(1)?.and_then(|name| Name::new(&name).ok()).unwrap_or_default();
    Ok((PlayerId(row.get(0)?), name))
}
