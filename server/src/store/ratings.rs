//! Players' ratings, written once for both stores. A result adds its rows in its own commit.

use async_trait::async_trait;

use super::queries::each;
use super::select::Parameter::{Bytes, Number, Player};
use super::select::Row;
use super::select::Sql::Shared;
use super::{Queries, StoreError};
use crate::domain::player::PlayerId;
use crate::domain::rating::{Ladder, MergeStep, Rating};

#[async_trait]
pub(crate) trait Ratings: Queries {
    /// A newcomer's, if they have none. Each rated game waits for this as it begins.
    async fn rating(&self, player: PlayerId, ladder: Ladder) -> Result<Rating, StoreError> {
        const SQL: &str = "SELECT * FROM connect4.ratings WHERE player = $1 AND ladder = $2
            ORDER BY games DESC LIMIT 1";
        if let Some(rating) = self.unfolded_rating(player, ladder).await {
            return Ok(rating);
        }
        let rows = self.look_up(Shared(SQL), &[Player(player), Number(ladder.number())]).await?;
        Ok(each(&rows, read)?.pop().map(|(_, rating)| rating).unwrap_or_default())
    }

    /// The present one on each ladder, the most played first.
    async fn ratings_of(&self, player: PlayerId) -> Result<Vec<(Ladder, Rating)>, StoreError> {
        const SQL: &str = "SELECT * FROM connect4.ratings WHERE player = $1 AND (ladder, games) IN
                (SELECT ladder, max(games) FROM connect4.ratings WHERE player = $1 GROUP BY ladder)
            ORDER BY games DESC, ladder";
        each(&self.select(Shared(SQL), &[Player(player)]).await?, read)
    }

    /// All that are kept, by ladder and then oldest first.
    async fn past_ratings_of(&self, player: PlayerId) -> Result<Vec<(Ladder, Rating)>, StoreError> {
        const SQL: &str = "SELECT * FROM connect4.ratings WHERE player = $1 ORDER BY ladder, games";
        each(&self.select(Shared(SQL), &[Player(player)]).await?, read)
    }

    /// Does nothing if a result has meanwhile taken the heir's rating past `heirs_games`.
    async fn merge_rating(
        &self,
        (player, heir): (PlayerId, PlayerId),
        ladder: Ladder,
        heirs_games: u32,
        step: &MergeStep,
    ) -> Result<(), StoreError> {
        const COPY: &str = "INSERT INTO connect4.ratings
            SELECT $2, ladder, games, at, points, deviation, volatility, unproven, opponents
            FROM connect4.ratings WHERE player = $1 AND ladder = $3 AND NOT EXISTS
                (SELECT 1 FROM connect4.ratings WHERE player = $2 AND ladder = $3 AND games > $5)
            ON CONFLICT (player, ladder, games) DO UPDATE SET at = excluded.at,
                points = excluded.points, deviation = excluded.deviation, volatility = excluded.volatility,
                unproven = excluded.unproven, opponents = excluded.opponents
                WHERE ratings.games < $4
            RETURNING games";
        const FORGET_OWN_PAST: &str = "DELETE FROM connect4.ratings
            WHERE player = $2 AND ladder = $3 AND games < $4
                AND games NOT IN (SELECT games FROM connect4.ratings WHERE player = $1 AND ladder = $3)";
        // The row leaves the one as it reaches the other, so a repeat cannot add it twice.
        const MOVE: &str = "UPDATE connect4.ratings SET (player, games, at, points, deviation,
                volatility, unproven, opponents) = ($2, $6, $7, $8, $9, $10, $11, $12)
            WHERE player = $1 AND ladder = $3 AND games = $4 AND NOT EXISTS
                (SELECT 1 FROM connect4.ratings WHERE player = $2 AND ladder = $3 AND games > $5)";
        let (MergeStep::Copy { games } | MergeStep::Move { games, .. }) = *step;
        let mut values = vec![Player(player), Player(heir)];
        values.extend([ladder.number(), games.into(), heirs_games.into()].map(Number));
        if let MergeStep::Move { becomes, .. } = step {
            values.extend([becomes.games.into(), becomes.at_s].map(Number));
            let Rating { points, deviation, volatility, unproven, .. } = *becomes;
            values.extend([points, deviation, volatility, unproven].map(|it| Number(it.into())));
            values.push(Bytes(becomes.opponents.clone()));
            self.write_ratings(Shared(MOVE), &values).await?;
        } else if !self.write_ratings(Shared(COPY), &values).await?.is_empty() {
            self.write_ratings(Shared(FORGET_OWN_PAST), &values[..4]).await?;
        }
        Ok(())
    }

    async fn delete_ratings(&self, player: PlayerId) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.ratings WHERE player = $1";
        self.write_ratings(Shared(SQL), &[Player(player)]).await.map(drop)
    }

    /// Deletes each rating, with its past, that no game has moved since this Unix second.
    async fn expire_ratings(&self, since: i64) -> Result<(), StoreError> {
        const PAGE: &str = "SELECT player FROM connect4.ratings WHERE player > $1 ORDER BY player LIMIT 1 OFFSET 999";
        const DELETE: &str = "DELETE FROM connect4.ratings
            WHERE player > $1 AND player <= $2 AND (player, ladder) IN (
                SELECT player, ladder FROM connect4.ratings WHERE player > $1 AND player <= $2
                GROUP BY player, ladder HAVING max(at) < $3)";
        for [after, last] in self.pages_of_players(PAGE).await? {
            self.write_ratings(Shared(DELETE), &[Player(after), Player(last), Number(since)])
                .await?;
        }
        Ok(())
    }

    /// Cuts a table into short ranges, each after one player and up to another. `end_of_page` finds
    /// the second from the first.
    async fn pages_of_players(
        &self,
        end_of_page: &'static str,
    ) -> Result<Vec<[PlayerId; 2]>, StoreError> {
        let (mut pages, mut after, end) = (Vec::new(), PlayerId([0; 16]), PlayerId([0xff; 16]));
        while after != end {
            let rows = self.select(Shared(end_of_page), &[Player(after)]).await?;
            let last = each(&rows, |row| row.get(0).map(PlayerId))?.pop().unwrap_or(end);
            pages.push([std::mem::replace(&mut after, last), last]);
        }
        Ok(pages)
    }
}

impl<S: Queries + ?Sized> Ratings for S {}

pub(super) fn read(row: &Row) -> rusqlite::Result<(Ladder, Rating)> {
    let number = row.get(1)?;
    let ladder =
        Ladder::numbered(number).ok_or(rusqlite::Error::IntegralValueOutOfRange(1, number))?;
    let rating = Rating {
        games: row.get(2)?,
        at_s: row.get(3)?,
        points: row.get(4)?,
        deviation: row.get(5)?,
        volatility: row.get(6)?,
        unproven: row.get(7)?,
        opponents: row.get(8)?,
    };
    Ok((ladder, rating))
}
