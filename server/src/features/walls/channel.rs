//! One room's latest state, encoded once for all the walls that show it.

use std::sync::Arc;

use connect4_protocol::ServerMessage;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::live::{Glimpse, LiveRoom, Observer};
use crate::ws::Frame;

pub(super) struct Channel {
    observer: Observer,
    latest: Mutex<Update>,
}

/// A [`Glimpse`], ready to send.
#[derive(Clone, Default)]
pub(super) struct Update {
    pub(super) number: u64,
    /// Absent once the room has been closed.
    pub(super) frame: Option<Frame>,
}

impl Channel {
    pub(super) fn new(room: Arc<LiveRoom>, bell: Arc<Notify>) -> Self {
        Self { observer: Observer::new(room, bell), latest: Mutex::default() }
    }

    pub(super) fn room(&self) -> &Arc<LiveRoom> {
        self.observer.room()
    }

    pub(super) fn refresh(&self) {
        let mut latest = self.latest.lock();
        if let Some(glimpse) = self.observer.glimpse_after(latest.number) {
            *latest = glimpse.into();
        }
    }

    /// What the last refresh found, if that is newer than `seen`. A wall that has seen nothing gets
    /// the room as it is now, since a running clock has moved on from the last change.
    pub(super) fn update_after(&self, seen: u64) -> Option<Update> {
        if seen == 0 {
            return self.observer.glimpse_after(seen).map(Update::from);
        }
        let latest = self.latest.lock();
        (latest.number > seen).then(|| latest.clone())
    }
}

impl From<Glimpse> for Update {
    fn from(Glimpse { number, state }: Glimpse) -> Self {
        Self { number, frame: state.map(|state| Frame::new(&ServerMessage::WallState(state))) }
    }
}
