//! What a live room has to tell a player who is not in it.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorReply, Notice, NoticeKind};

use super::LiveRoom;
use crate::domain::player::PlayerId;
use crate::domain::time::ServiceTime;

/// A notice whose cause still holds.
pub(crate) struct DueNotice {
    pub(crate) notice: Notice,
    pub(crate) from: Option<PlayerId>,
    /// Whether its player has a socket in the room, on any node.
    pub(crate) is_seen: bool,
    pub(crate) matters_for: Duration,
}

impl LiveRoom {
    pub(crate) async fn due_notice(
        self: &Arc<Self>,
        kind: NoticeKind,
        player: PlayerId,
    ) -> Result<Option<DueNotice>, ErrorReply> {
        // The commit that left the notice may have landed after its command gave up.
        if self.is_in_doubt() {
            self.settle().await?;
        }
        Ok(self.read(|live| {
            let (room, moment) = (live.room(), live.members.moment(self.context(), None));
            let (person, notice) = room.notice((self.code(), kind), player, &moment)?;
            let matters_for = notice.in_ms.map_or(room.notices_matter_for(), Duration::from_millis);
            let (from, is_seen) =
                (room.player_of(person.other()), moment.presence.is_connected(person));
            Some(DueNotice { notice, from, is_seen, matters_for })
        }))
    }

    pub(crate) fn reminder_for(&self, player: PlayerId) -> Option<ServiceTime> {
        self.read(|live| live.room().reminder_for(player))
    }
}
