//! The server pairs people as it likes. So two who meet find each other here by their room, and go
//! together to whichever table has waited longest.

use std::collections::HashMap;

use connect4_protocol::{RoomCode, Seat, TimeControl};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};

use crate::seating::{Seated, Seating};

/// Takes the second of two who have met to the first.
pub(super) type Invitation = oneshot::Sender<Seated>;

pub(crate) struct Matches {
    /// The rooms in which one of two has learnt of the match, and awaits the other.
    half_met: Mutex<HashMap<RoomCode, Invitation>>,
    matched: mpsc::UnboundedSender<Seating>,
    queue: tokio::sync::Mutex<mpsc::UnboundedReceiver<Seating>>,
}

impl Matches {
    pub(crate) fn new() -> Self {
        let (matched, queue) = mpsc::unbounded_channel();
        Self { half_met: Mutex::default(), matched, queue: queue.into() }
    }

    pub(super) async fn next(&self) -> Option<Seating> {
        self.queue.lock().await.recv().await
    }

    /// Gives the partner's invitation if they learnt of the match first, and else leaves this one.
    /// `note` is told whether they had, before they can learn of this call.
    pub(super) fn announce(
        &self,
        room: RoomCode,
        invitation: Invitation,
        note: impl FnOnce(bool),
    ) -> Option<Invitation> {
        let mut half_met = self.half_met.lock();
        let first = half_met.remove(&room);
        if first.is_none() {
            half_met.insert(room, invitation);
        }
        note(first.is_some());
        first
    }

    pub(super) fn forget(&self, room: RoomCode) {
        self.half_met.lock().remove(&room);
    }

    pub(super) fn seat(&self, own: Seated, partner: Seated, clock: Option<TimeControl>) {
        let is_host = own.link.joined().is_some_and(|it| it.seat == Some(Seat::One));
        let people = if is_host { [own, partner] } else { [partner, own] };
        let _ = self.matched.send(Seating { people, clock });
    }
}
