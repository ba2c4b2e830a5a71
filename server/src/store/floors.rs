//! The points below which a crowded ladder keeps nobody in `leaders`, written once for both stores.
//! Most results then write nothing there.

use async_trait::async_trait;

use super::queries::each;
use super::ratings::read;
use super::select::Parameter::{Number, Player};
use super::select::Sql::Shared;
use super::{Leaderboards, StoreError};
use crate::domain::player::PlayerId;

/// In thousandths of a point. Each player whom a step lets in costs a write.
const STEP_DOWN: i64 = 25_000;

#[async_trait]
pub(crate) trait Floors: Leaderboards {
    /// Raises each floor that has more than `most` above it, and lowers each that has under `fewest`.
    async fn move_floors(&self, fewest: u32, most: u32, now: i64) -> Result<(), StoreError> {
        const COUNT: &str = "SELECT ladder, count(until) FROM (
                SELECT ladder, until FROM connect4.leaders WHERE until >= $1
                UNION ALL SELECT ladder, NULL FROM connect4.floors
            ) AS ranked GROUP BY ladder";
        const RAISE: &str = "INSERT INTO connect4.floors
            SELECT ladder, points FROM connect4.leaders WHERE ladder = $1 AND until >= $2
            ORDER BY points DESC LIMIT 1 OFFSET $3
            ON CONFLICT (ladder) DO UPDATE SET points = excluded.points";
        const LOWER: &str =
            "UPDATE connect4.floors SET points = points - $2 WHERE ladder = $1 AND points > 0";
        let counts = self.select(Shared(COUNT), &[Number(now)]).await?;
        for (ladder, count) in each(&counts, |row| Ok((row.get(0)?, row.get::<u32>(1)?)))? {
            if count > most {
                self.write(Shared(RAISE), &[ladder, now, (most - 1).into()].map(Number)).await?;
            } else if count < fewest {
                self.write(Shared(LOWER), &[ladder, STEP_DOWN].map(Number)).await?;
            }
        }
        Ok(())
    }

    /// Ranks those whom a floor has left out and no longer does.
    async fn rank_above_floors(&self, now: i64) -> Result<(), StoreError> {
        const MISSING: &str = "SELECT * FROM connect4.ratings AS it WHERE player > $1 AND player <= $2
            AND points >= (SELECT points FROM connect4.floors WHERE ladder = it.ladder)
            AND (SELECT 1 FROM connect4.leaders WHERE player = it.player AND ladder = it.ladder) IS NULL
            AND (SELECT 1 FROM connect4.listings WHERE player = it.player) IS NOT NULL";
        if self.select(Shared("SELECT ladder FROM connect4.floors"), &[]).await?.is_empty() {
            return Ok(());
        }
        for page in self.pages_of_listings().await? {
            let rows = self.select(Shared(MISSING), &page.map(Player)).await?;
            for (player, (ladder, rating)) in each(&rows, |row| Ok((row.get(0)?, read(row)?)))? {
                if rating.ranked_until() >= Some(now) {
                    self.rank(PlayerId(player), ladder, &rating).await?;
                }
            }
        }
        Ok(())
    }
}

impl<S: Leaderboards + ?Sized> Floors for S {}
