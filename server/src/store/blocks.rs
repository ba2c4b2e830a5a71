//! Whom players have blocked, written once for both stores.

use async_trait::async_trait;

use super::queries::each;
use super::select::Parameter::{Number, Player};
use super::select::Sql::Shared;
use super::{Queries, StoreError};
use crate::domain::player::PlayerId;

#[async_trait]
pub(crate) trait Blocks: Queries {
    /// Says false if the player has blocked `most` others already.
    async fn block(
        &self,
        player: PlayerId,
        other: PlayerId,
        most: u32,
    ) -> Result<bool, StoreError> {
        const SQL: &str = "INSERT INTO connect4.blocks SELECT $1, $2
            WHERE (SELECT count(*) FROM connect4.blocks WHERE player = $1 AND blocked <> $2) < $3
            ON CONFLICT (player, blocked) DO UPDATE SET blocked = $2 RETURNING blocked";
        let values = [Player(player), Player(other), Number(most.into())];
        Ok(!self.write(Shared(SQL), &values).await?.is_empty())
    }

    async fn unblock(&self, player: PlayerId, other: PlayerId) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.blocks WHERE player = $1 AND blocked = $2";
        self.write(Shared(SQL), &[Player(player), Player(other)]).await.map(drop)
    }

    async fn blocked_by(&self, player: PlayerId) -> Result<Vec<PlayerId>, StoreError> {
        const SQL: &str = "SELECT blocked FROM connect4.blocks WHERE player = $1 ORDER BY blocked";
        each(&self.look_up(Shared(SQL), &[Player(player)]).await?, |row| row.get(0).map(PlayerId))
    }

    /// Those of the two who have blocked the other.
    async fn blockers_among(
        &self,
        [one, other]: [PlayerId; 2],
    ) -> Result<Vec<PlayerId>, StoreError> {
        const SQL: &str = "SELECT player FROM connect4.blocks
            WHERE player = $1 AND blocked = $2 OR player = $2 AND blocked = $1";
        let rows = self.look_up(Shared(SQL), &[Player(one), Player(other)]).await?;
        each(&rows, |row| row.get(0).map(PlayerId))
    }

    /// Gives the blocks by and of a player to `heir` or, with none, deletes them. Counts them.
    async fn pass_blocks_on(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, StoreError> {
        const COPY: &str = "INSERT INTO connect4.blocks
            SELECT $2, blocked FROM connect4.blocks WHERE player = $1 AND blocked <> $2
            UNION SELECT player, $2 FROM connect4.blocks WHERE blocked = $1 AND player <> $2
            ON CONFLICT DO NOTHING";
        const DELETE: &str =
            "DELETE FROM connect4.blocks WHERE player = $1 OR blocked = $1 RETURNING player";
        if let Some(heir) = heir {
            self.write(Shared(COPY), &[Player(player), Player(heir)]).await?;
        }
        Ok(self.write(Shared(DELETE), &[Player(player)]).await?.len())
    }
}

impl<S: Queries + ?Sized> Blocks for S {}
