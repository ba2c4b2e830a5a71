//! One socket that holds a seat.

use std::sync::Arc;

use connect4_protocol::{Joined, RoomCode, Seat, ServerMessage, Status, Token};

use crate::domain::room::{Conduct, Person, Room, TokenHash};
use crate::ws::{Frame, Outbox};

/// What the limits allow the visitor behind a socket in public rooms, and what they learn there.
pub(crate) trait Standing: Send + Sync {
    /// Takes one of the few places that an address has at the front of the lobby, if one is free.
    fn take_front_place(&self) -> bool;

    fn give_front_place_back(&self);

    /// Present while quick match pairs this visitor only with others of the same pool.
    fn pool(&self) -> Option<u64>;

    fn record(&self, conduct: Conduct);
}

pub(super) struct PlayerSocket {
    pub(super) outbox: Arc<Outbox>,
    pub(super) person: Person,
    token: Token,
    /// The seat in the last `joined` that it was sent.
    told_seat: Option<Seat>,
    /// Absent in a private room, and for a visitor who is free of the limits.
    pub(super) standing: Option<Arc<dyn Standing>>,
    pub(super) has_front_place: bool,
    /// Whether its conduct in a quick match is still to be recorded.
    awaits_conduct: bool,
}

impl PlayerSocket {
    pub(super) fn new(
        outbox: Arc<Outbox>,
        (person, token): (Person, Token),
        standing: Option<Arc<dyn Standing>>,
        room: &Room,
    ) -> Self {
        let standing = standing.filter(|_| room.access().is_listed());
        let has_front_place = standing.as_ref().is_none_or(|it| it.take_front_place());
        let awaits_conduct = standing.is_some() && room.awaits_conduct();
        Self { outbox, person, token, told_seat: None, standing, has_front_place, awaits_conduct }
    }

    pub(super) fn is(&self, outbox: &Arc<Outbox>) -> bool {
        Arc::ptr_eq(&self.outbox, outbox)
    }

    /// An erased seat has no token left to compare.
    pub(super) fn has_seat_in(&self, room: &Room) -> bool {
        room.is_erased(self.person)
            || room.holder_of(TokenHash::of(&self.token)) == Some(self.person)
    }

    pub(super) fn is_shut_out_of(&self, room: &Room) -> bool {
        room.has_ended_token(self.person, || TokenHash::of(&self.token))
    }

    /// Sends `state`, after a `joined` if the socket's seat is new to it.
    pub(super) fn send_state(&mut self, code: RoomCode, room: &Room, state: &Frame) {
        let seat = Some(room.seat_of(self.person));
        if std::mem::replace(&mut self.told_seat, seat) != seat {
            let token = Some(self.token.clone());
            self.outbox.reply(&ServerMessage::Joined(Joined { room: code, seat, token }));
        }
        let is_timed = room.time_control().is_some() || room.awaits_conduct();
        if is_timed && room.status() == Status::Playing {
            self.outbox.send_and_measure(state);
        } else {
            self.outbox.send(state);
        }
    }

    /// Records its conduct, as soon as the room shows it.
    pub(super) fn judge(&mut self, room: &Room) {
        if self.awaits_conduct && !room.awaits_conduct() {
            self.record_conduct(room.conduct_of(self.person));
        }
    }

    pub(super) fn record_conduct(&mut self, conduct: Option<Conduct>) {
        if let (true, Some(standing), Some(conduct)) =
            (std::mem::take(&mut self.awaits_conduct), &self.standing, conduct)
        {
            standing.record(conduct);
        }
    }
}

impl Drop for PlayerSocket {
    fn drop(&mut self) {
        if let (true, Some(standing)) = (self.has_front_place, &self.standing) {
            standing.give_front_place_back();
        }
    }
}
