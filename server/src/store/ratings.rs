//! Players' ratings, written once for both stores. A result changes its rows in its own commit.

use async_trait::async_trait;

use super::queries::each;
use super::select::Parameter::{Bytes, Number, Player};
use super::select::Row;
use super::select::Sql::Shared;
use super::{Queries, StoreError};
use crate::domain::player::PlayerId;
use crate::domain::rating::{Ladder, Past, Rating, StoredRating};

#[async_trait]
pub(crate) trait Ratings: Queries {
    /// A newcomer's, if they have none. Each rated game waits for this as it begins.
    async fn rating(&self, player: PlayerId, ladder: Ladder) -> Result<Rating, StoreError> {
        const SQL: &str = "SELECT * FROM connect4.ratings WHERE player = $1 AND ladder = $2";
        if let Some(rating) = self.unfolded_rating(player, ladder).await {
            return Ok(rating);
        }
        let rows = self.look_up(Shared(SQL), &[Player(player), Number(ladder.number())]).await?;
        Ok(each(&rows, read)?.pop().map(|(_, rating)| rating).unwrap_or_default())
    }

    /// The most played first.
    async fn ratings_of(
        &self,
        player: PlayerId,
    ) -> Result<Vec<(Ladder, StoredRating)>, StoreError> {
        const SQL: &str =
            "SELECT * FROM connect4.ratings WHERE player = $1 ORDER BY games DESC, ladder";
        each(&self.select(Shared(SQL), &[Player(player)]).await?, |row| {
            let (ladder, now) = read(row)?;
            Ok((ladder, StoredRating { now, past: Past(row.get(9)?) }))
        })
    }

    /// Does nothing if a result has meanwhile taken the heir's rating past `heirs_games`.
    async fn store_merged(
        &self,
        (heir, ladder): (PlayerId, Ladder),
        heirs_games: u32,
        StoredRating { now, past }: StoredRating,
    ) -> Result<(), StoreError> {
        const SQL: &str = "INSERT INTO connect4.ratings VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
            ON CONFLICT (player, ladder) DO UPDATE
            SET (games, at, points, deviation, volatility, unproven, opponents, past) = ($3, $4, $5, $6, $7, $8, $9, $10)
            WHERE ratings.games = $11";
        let Rating { games, at_s, points, deviation, volatility, unproven, opponents } = now;
        let mut values = vec![Player(heir)];
        values.extend([ladder.number(), games.into(), at_s].map(Number));
        values.extend([points, deviation, volatility, unproven].map(|it| Number(it.into())));
        values.extend([Bytes(opponents), Bytes(past.0), Number(heirs_games.into())]);
        self.write_ratings(Shared(SQL), &values).await.map(drop)
    }

    async fn delete_ratings(&self, player: PlayerId) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.ratings WHERE player = $1";
        self.write_ratings(Shared(SQL), &[Player(player)]).await.map(drop)
    }

    /// Deletes each rating that no game has moved since this Unix second.
    async fn expire_ratings(&self, since: i64) -> Result<(), StoreError> {
        const PAGE: &str = "SELECT player FROM connect4.ratings WHERE player > $1 ORDER BY player LIMIT 1 OFFSET 999";
        const DELETE: &str =
            "DELETE FROM connect4.ratings WHERE player > $1 AND player <= $2 AND at < $3";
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
