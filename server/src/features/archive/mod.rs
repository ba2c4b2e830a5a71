//! Finished games, which outlive their rooms.

use std::sync::Arc;

use connect4_protocol::{ErrorReply, FinishedGame, RoomCode, RoomGames};

use crate::domain::room::record;
use crate::live::Live;
use crate::store::{GameStore, StoreError};

pub(crate) struct Archive {
    pub(crate) games: Arc<dyn GameStore>,
    pub(crate) live: Live,
}

impl Archive {
    /// `None` if the room exists and that game has no result.
    pub(crate) async fn game(
        &self,
        code: RoomCode,
        number: u32,
    ) -> Result<Option<FinishedGame>, ErrorReply> {
        let load = async {
            let stored = self.games.game(code, number).await?;
            let game = stored.map(|stored| record::decode_game(code, number, &stored));
            game.transpose().map_err(|why| StoreError::unreadable(code, why))
        };
        match self.live.health.ask(load).await? {
            None => self.live.rooms.open(code).await.map(|_| None),
            found => Ok(found),
        }
    }

    /// Newest first, without any that is damaged. A room that has neither games nor a record is unknown.
    pub(crate) async fn games_before(
        &self,
        code: RoomCode,
        before: u32,
        most: u32,
    ) -> Result<RoomGames, ErrorReply> {
        let mut rows =
            self.live.health.ask(self.games.games_before(code, before, most + 1)).await?;
        if rows.is_empty() {
            self.live.rooms.open(code).await?;
        }
        let has_more = rows.len() > most as usize;
        rows.truncate(most as usize);
        let next = rows.last().filter(|_| has_more).map(|row| row.number.to_string());
        let games = rows.iter().flat_map(|row| record::decode_game(code, row.number, &row.record));
        Ok(RoomGames { games: games.collect(), next })
    }
}
