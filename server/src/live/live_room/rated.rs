//! Storing a version of a rated room.

use connect4_protocol::ErrorReply;

use super::LiveRoom;
use crate::domain::room::Room;
use crate::live::context::Loaded;

impl LiveRoom {
    /// A result is rated from what the room read as the game began, so most take no read. The store
    /// refuses it if either rating has moved since, and it is then rated afresh. It is not decided
    /// afresh, since a clock may have run out meanwhile.
    pub(super) async fn store_rated(&self, mut next: Room) -> Result<Option<Loaded>, ErrorReply> {
        let context = self.context();
        let (needs_ratings, concludes) =
            self.read(|live| (next.needs_ratings(live.room()), next.concludes(live.room())));
        if needs_ratings {
            context.look_up_ratings(&mut next).await?;
        }
        if !concludes {
            return self.store(next).await;
        }
        if let stored @ Some(_) = self.store(next.clone()).await? {
            return Ok(stored);
        }
        let _turns = context.rating_turns.take(&next).await;
        while context.look_up_ratings(&mut next).await? {
            if let stored @ Some(_) = self.store(next.clone()).await? {
                return Ok(stored);
            }
        }
        Ok(None)
    }
}
