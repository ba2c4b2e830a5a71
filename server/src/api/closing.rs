//! The operator's closing of a room or an event, and the erasures that a restore has undone.

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};

use super::app::App;
use crate::features::events::Authority;
use crate::store::sqlite::upkeep::erasures::Erased;

impl App {
    /// Says whether all is gone. Deleting many games goes on by itself.
    pub(super) async fn close(&self, code: RoomCode) -> Result<bool, ErrorReply> {
        let is_done = self.close_in_the_store(code).await?;
        if let Some(backups) = &self.backups {
            backups.note_erasure(vec![Erased::RoomOrEvent(code)]).await;
        }
        Ok(is_done)
    }

    pub(crate) async fn repeat(&self, erased: Erased) -> Result<(), ErrorReply> {
        match erased {
            Erased::Player(player) => self.erase_again(player).await,
            Erased::RoomOrEvent(code) => match self.close_in_the_store(code).await {
                Err(ErrorReply { code: ErrorCode::NoRoom, .. }) => Ok(()),
                outcome => outcome.map(drop),
            },
        }
    }

    async fn close_in_the_store(&self, code: RoomCode) -> Result<bool, ErrorReply> {
        self.moderation.find_owners().await?;
        match self.events.delete((code, Authority::Operator)).await {
            Err(ErrorReply { code: ErrorCode::NoEvent, .. }) => self.admin.close(code).await,
            outcome => outcome
                .inspect(|()| tracing::info!(event = %code, "deleted by the operator"))
                .map(|()| true),
        }
    }
}
