//! Closing rooms, deleting events and removing entrants, so that a restore does not bring them back.

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};

use super::app::App;
use crate::features::backups::Erased;
use crate::features::events::Authority;

impl App {
    /// Says whether all is gone. Deleting many games goes on by itself.
    pub(super) async fn close(&self, code: RoomCode) -> Result<bool, ErrorReply> {
        let is_done = self.close_in_the_store(code).await?;
        self.note_erasure(Erased::RoomOrEvent(code)).await;
        Ok(is_done)
    }

    pub(super) async fn delete_event(
        &self,
        order: (RoomCode, Authority),
    ) -> Result<(), ErrorReply> {
        self.events.delete(order).await?;
        self.note_erasure(Erased::RoomOrEvent(order.0)).await;
        Ok(())
    }

    /// Says whether there is such an entrant.
    pub(super) async fn remove_entrant(
        &self,
        order: (RoomCode, Authority),
        index: usize,
    ) -> Result<bool, ErrorReply> {
        let exists = self.events.remove(order, index).await?;
        if exists {
            self.note_erasure(Erased::Entrant(order.0, index)).await;
        }
        Ok(exists)
    }

    /// The restored backup may be older than what was erased.
    pub(crate) async fn repeat(&self, erased: Erased) -> Result<(), ErrorReply> {
        let outcome = match erased {
            Erased::Player(player) => return self.erase_again(player).await,
            Erased::Key(old, new) => return self.replace_again([old, new]).await,
            Erased::Entrant(code, index) => {
                self.events.remove((code, Authority::Operator), index).await
            }
            Erased::RoomOrEvent(code) => self.close_in_the_store(code).await,
        };
        match outcome {
            Err(ErrorReply { code: ErrorCode::NoRoom | ErrorCode::NoEvent, .. }) => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    async fn note_erasure(&self, erased: Erased) {
        if let Some(backups) = &self.backups {
            backups.note_erasure(vec![erased]).await;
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
