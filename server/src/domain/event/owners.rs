//! The changes that follow from what becomes of a player's keys.

use connect4_protocol::event::EventName;

use super::{Entrant, Event};
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;

/// An organiser may have put their own name into the event's.
const NAME_AFTER_ERASURE: &str = "Connect Four event";

impl Event {
    /// Makes a player the organiser, unless another is. Says whether they are now.
    pub(crate) fn give_to(&mut self, player: PlayerId) -> bool {
        if self.head.player.is_none() {
            self.edit_head().player = Some(player);
        }
        self.head.player == Some(player)
    }

    /// If `player` is the organiser, `heir` takes over. With none, the event ends.
    pub(crate) fn pass_on(&mut self, player: PlayerId, heir: Option<PlayerId>) {
        if self.head.player != Some(player) {
            return;
        }
        self.edit_head().player = heir;
        if let (None, Ok(name)) = (heir, EventName::new(NAME_AFTER_ERASURE)) {
            self.edit_head().name = name;
            self.end();
        }
    }

    pub(crate) fn end_tokens_of(&mut self, player: PlayerId) {
        if self.head.player == Some(player) {
            self.edit_head().organiser = TokenHash::OF_NOBODY;
            self.edit_head().links.further_tokens.clear();
        }
        for index in 0..self.entrants.len() {
            if self.entrants[index].player == Some(player) {
                self.edit_entrant(index, Entrant::end_tokens);
            }
        }
    }
}
