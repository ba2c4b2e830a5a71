//! The rooms that one socket follows, and how much of each it has been sent.

use std::sync::Arc;

use connect4_protocol::{RoomCode, ServerMessage, WallRooms};

use crate::live::{Observer, Update};
use crate::ws::{Frame, Outbox};

pub(super) struct Wall {
    outbox: Arc<Outbox>,
    /// The codes as they were asked for, which may name a room twice.
    asked: Vec<Option<RoomCode>>,
    /// One for each room that is open.
    places: Vec<Place>,
}

struct Place {
    observer: Arc<Observer>,
    /// The number of the last update that was sent, or 0.
    seen: u64,
}

impl Wall {
    pub(super) fn new(outbox: Arc<Outbox>) -> Self {
        Self { outbox, asked: Vec::new(), places: Vec::new() }
    }

    pub(super) fn observers(&self) -> impl Iterator<Item = &Observer> {
        self.places.iter().map(|place| &*place.observer)
    }

    /// Answers with the list of rooms, and the state of each that was not on the wall before.
    pub(super) fn show(&mut self, observers: Vec<Option<Arc<Observer>>>) {
        self.asked = observers.iter().map(|it| Some(it.as_ref()?.room.code())).collect();
        let before = std::mem::take(&mut self.places);
        for observer in observers.into_iter().flatten() {
            let is_same = |place: &&Place| Arc::ptr_eq(&place.observer, &observer);
            if !self.places.iter().any(|place| is_same(&place)) {
                let seen = before.iter().find(is_same).map_or(0, |place| place.seen);
                self.places.push(Place { observer, seen });
            }
        }
        self.send(true);
    }

    pub(super) fn send_changes(&mut self) {
        self.send(false);
    }

    fn send(&mut self, with_list: bool) {
        let (mut frames, count_before) = (Vec::new(), self.places.len());
        self.places.retain_mut(|place| match place.observer.update_after(place.seen) {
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
        let is_open = |&code: &RoomCode| self.observers().any(|it| it.room.code() == code);
        let rooms = self.asked.iter().map(|code| code.filter(is_open)).collect();
        Frame::new(&ServerMessage::Wall(WallRooms { rooms }))
    }
}
