//! A room that waits for one player alone.

use super::{Invitee, Person, Refusal, Room};
use crate::domain::player::PlayerId;

impl Room {
    /// A new room, which is a challenge if it has an invitee.
    pub(crate) fn kept_for(self, invitee: Option<Invitee>) -> Self {
        Self { invitee, ..self }
    }

    pub(crate) fn invitee(&self) -> Option<Invitee> {
        self.invitee
    }

    /// The player whom this challenge is shown to.
    pub(crate) fn challenged(&self) -> Option<PlayerId> {
        self.invitee.filter(|it| it.is_told).map(|it| it.player)
    }

    /// The player who holds a seat or is awaited in it.
    pub(crate) fn player_meant_as(&self, person: Person) -> Option<PlayerId> {
        let awaited = self.invitee.filter(|_| person == Person::Guest).map(|it| it.player);
        self.player_of(person).or(awaited)
    }

    /// `None` if it is no challenge to `player`, as after an earlier refusal.
    pub(crate) fn decline(&self, player: PlayerId) -> Result<Option<Self>, Refusal> {
        if self.player_of(Person::Guest) == Some(player) {
            return Err(Refusal::TooLateToCancel);
        }
        Ok(self.without_invitee(player))
    }

    pub(super) fn without_invitee(&self, player: PlayerId) -> Option<Self> {
        self.invitee.filter(|it| it.player == player).map(|_| self.closed())
    }

    /// The challenge once one player has become another. Nobody can accept their own.
    pub(super) fn after_merge(&self, from: PlayerId, to: PlayerId) -> Option<Self> {
        let (invitee, host) = (self.invitee?, self.player_of(Person::Host)?);
        if [[from, to], [to, from]].contains(&[host, invitee.player]) {
            return Some(self.closed());
        }
        let (version, moved) = (self.version.saturating_add(1), Invitee { player: to, ..invitee });
        (invitee.player == from).then(|| Self { version, invitee: Some(moved), ..self.clone() })
    }
}
