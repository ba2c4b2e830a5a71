//! What a live room has for a player who is not in it: a challenge, or a notice.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{Challenge, Challenger, ErrorReply, Notice, NoticeKind};

use super::LiveRoom;
use crate::domain::player::PlayerId;
use crate::domain::room::Person;
use crate::domain::time::ServiceTime;

/// A notice whose cause still holds.
pub(crate) struct Tidings {
    pub(crate) notice: Notice,
    pub(crate) from: Option<PlayerId>,
    /// Whether its player has a socket in the room, on any node.
    pub(crate) is_seen: bool,
    pub(crate) matters_for: Duration,
}

impl LiveRoom {
    pub(crate) async fn tidings(
        self: &Arc<Self>,
        kind: NoticeKind,
        player: PlayerId,
    ) -> Result<Option<Tidings>, ErrorReply> {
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
            Some(Tidings { notice, from, is_seen, matters_for })
        }))
    }

    pub(crate) fn reminder_for(&self, player: PlayerId) -> Option<ServiceTime> {
        self.read(|live| live.room().reminder_for(player))
    }

    pub(crate) fn is_a_challenge(&self) -> bool {
        self.read(|live| live.room().invitee().is_some())
    }

    pub(crate) fn challenge_to(&self, player: PlayerId) -> Option<Challenge> {
        self.read(|live| {
            let room = Some(live.room()).filter(|room| room.challenged() == Some(player))?;
            let (player, name) = (room.player_of(Person::Host)?, room.name_of(Person::Host)?);
            let from = Challenger { player: player.to_string(), name: name.clone() };
            Some(Challenge { from, state: live.state(self.context()) })
        })
    }

    pub(crate) async fn decline(self: &Arc<Self>, player: PlayerId) -> Result<(), ErrorReply> {
        self.change(None, |room, _| room.decline(player)).await?.publish(|_| ());
        self.delete_lines_of_erased().await
    }
}
