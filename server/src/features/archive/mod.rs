//! Finished games, which outlive their rooms.

use std::sync::Arc;

use connect4_protocol::{ErrorReply, FinishedGame, RoomCode};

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
}
