//! A live room that waits for one player alone.

use std::sync::Arc;

use connect4_protocol::{Challenge, Challenger, ErrorReply};

use super::LiveRoom;
use crate::domain::player::PlayerId;
use crate::domain::room::Person;

impl LiveRoom {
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
