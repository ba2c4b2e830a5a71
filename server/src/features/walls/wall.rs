//! The rooms that one socket follows, and how much of each it has been sent.

use std::sync::Arc;

use connect4_protocol::{RoomCode, ServerMessage, WallRooms};

use super::channel::{Channel, Update};
use crate::ws::{Frame, Outbox};

pub(super) struct Wall {
    outbox: Arc<Outbox>,
    /// The codes as they were asked for, which may name a room twice.
    asked: Vec<Option<RoomCode>>,
    /// One for each room that is open.
    places: Vec<Place>,
}

struct Place {
    channel: Arc<Channel>,
    /// The number of the last update that was sent, or 0.
    seen: u64,
}

impl Wall {
    pub(super) fn new(outbox: Arc<Outbox>) -> Self {
        Self { outbox, asked: Vec::new(), places: Vec::new() }
    }

    pub(super) fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.places.iter().map(|place| &*place.channel)
    }

    /// Answers with the list of rooms, and the state of each that was not on the wall before.
    pub(super) fn show(&mut self, channels: Vec<Option<Arc<Channel>>>) {
        self.asked = channels.iter().map(|it| Some(it.as_ref()?.room().code())).collect();
        let before = std::mem::take(&mut self.places);
        for channel in channels.into_iter().flatten() {
            let is_same = |place: &&Place| Arc::ptr_eq(&place.channel, &channel);
            if !self.places.iter().any(|place| is_same(&place)) {
                let seen = before.iter().find(is_same).map_or(0, |place| place.seen);
                self.places.push(Place { channel, seen });
            }
        }
        self.send(true);
    }

    pub(super) fn send_changes(&mut self) {
        self.send(false);
    }

    fn send(&mut self, with_list: bool) {
        let (mut frames, count_before) = (Vec::new(), self.places.len());
        self.places.retain_mut(|place| match place.channel.update_after(place.seen) {
            None => true,
            Some(Update { frame: None, .. }) => false,
            Some(Update { number, frame: Some(frame) }) => {
                place.seen = number;
                frames.push(frame);
                true
            }
        });
        if with_list || self.places.len() < count_before {
            frames.insert(0, self.list());
        }
        self.outbox.send_all(frames.iter());
    }

    fn list(&self) -> Frame {
        let is_open = |&code: &RoomCode| self.channels().any(|it| it.room().code() == code);
        let rooms = self.asked.iter().map(|code| code.filter(is_open)).collect();
        Frame::new(&ServerMessage::Wall(WallRooms { rooms }))
    }
}
