//! A room's spectators. A few are served at once; a crowd reads from a short shared feed, a
//! handful at a time, so that it never holds the players up.

use std::collections::VecDeque;
use std::sync::Arc;

use slab::Slab;

use crate::ws::{Frame, Outbox};

/// How many sockets are written to without a pause.
const HANDFUL: usize = 8;
const LONGEST_FEED: usize = 64;
/// Serving more than this many takes longer than a bot takes to move, so they skip to the latest state.
const CROWD: usize = 500;

/// Most rooms never have a spectator, so until one comes this is only an empty pointer.
#[derive(Default)]
pub(super) struct Spectators(Option<Box<Feed>>);

#[derive(Default)]
struct Feed {
    spectators: Slab<Spectator>,
    /// Numbered frames that someone has yet to be sent.
    frames: VecDeque<(u64, Frame)>,
    posted: u64,
    next_key: usize,
    /// Keys to visit before everyone is up to date. Zero when nobody is serving.
    keys_left: usize,
}

struct Spectator {
    outbox: Arc<Outbox>,
    /// The number of the last frame that it has.
    seen: u64,
}

impl Spectators {
    pub(super) fn count(&self) -> u32 {
        self.0.as_ref().map_or(0, |feed| feed.spectators.len() as u32)
    }

    pub(super) fn add(&mut self, outbox: Arc<Outbox>) -> usize {
        let feed = self.0.get_or_insert_default();
        let capacity = feed.spectators.capacity();
        let key = feed.spectators.insert(Spectator { outbox, seen: feed.posted });
        if feed.keys_left > 0 {
            // The round under way has further to go before it wraps.
            feed.keys_left += feed.spectators.capacity() - capacity;
        }
        key
    }

    pub(super) fn remove(&mut self, key: usize) {
        if let Some(feed) = &mut self.0 {
            feed.spectators.try_remove(key);
        }
    }

    pub(super) fn outboxes(&self) -> impl Iterator<Item = &Arc<Outbox>> {
        self.0.iter().flat_map(|feed| &feed.spectators).map(|(_, it)| &it.outbox)
    }

    /// Returns true if the caller must now see to it that [`serve_some`](Self::serve_some) is
    /// called until it is done.
    pub(super) fn post(&mut self, frame: Frame) -> bool {
        let Some(feed) = &mut self.0 else { return false };
        let is_idle = feed.keys_left == 0;
        if is_idle && feed.spectators.len() <= HANDFUL {
            feed.spectators.iter().for_each(|(_, spectator)| spectator.outbox.send(&frame));
            return false;
        }
        if frame.is_state() && feed.spectators.len() > CROWD {
            feed.frames.retain(|(_, old)| !old.is_state());
        }
        feed.posted += 1;
        feed.frames.push_back((feed.posted, frame));
        if feed.frames.len() > LONGEST_FEED {
            let latest_state = feed.frames.iter().rposition(|(_, frame)| frame.is_state());
            feed.frames.remove(usize::from(latest_state == Some(0)));
        }
        feed.keys_left = feed.spectators.capacity();
        is_idle
    }

    /// Returns true while there are more to serve.
    pub(super) fn serve_some(&mut self) -> bool {
        let Some(feed) = &mut self.0 else { return false };
        let next = (feed.next_key..).take(HANDFUL).filter_map(|key| feed.spectators.get(key));
        next.for_each(|spectator| spectator.outbox.warm_up());
        let mut served = 0;
        while feed.keys_left > 0 && served < HANDFUL {
            served += usize::from(feed.catch_up(feed.next_key));
            feed.next_key = (feed.next_key + 1) % feed.spectators.capacity();
            feed.keys_left -= 1;
        }
        if feed.keys_left == 0 {
            feed.frames.clear();
        }
        feed.keys_left > 0
    }

    /// Sends one spectator what it has not had.
    pub(super) fn catch_up(&mut self, key: usize) {
        if let Some(feed) = &mut self.0 {
            feed.catch_up(key);
        }
    }
}

impl Feed {
    /// Says whether there was anything to send.
    fn catch_up(&mut self, key: usize) -> bool {
        let Some(spectator) = self.spectators.get_mut(key) else { return false };
        let seen = std::mem::replace(&mut spectator.seen, self.posted);
        let first_unseen = self.frames.partition_point(|&(number, _)| number <= seen);
        spectator.outbox.send_all(self.frames.range(first_unseen..).map(|(_, frame)| frame));
        seen < self.posted
    }
}

#[cfg(test)]
mod tests {
    use connect4_protocol::ServerMessage;
    use tokio::io::AsyncReadExt;
    use tokio::net::{TcpListener, TcpStream};

    use super::*;

    #[tokio::test]
    async fn a_round_reaches_everyone_though_more_come_during_it() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut spectators = Spectators::default();
        let mut readers = Vec::new();
        for count in 1..=17 {
            readers.push(TcpStream::connect(listener.local_addr().unwrap()).await.unwrap());
            if count == 17 {
                assert!(spectators.post(Frame::new(&ServerMessage::Pong)));
                assert!(spectators.serve_some());
                spectators.post(Frame::new(&ServerMessage::Left));
            }
            spectators.add(Outbox::new(listener.accept().await.unwrap().0.into_split().1, None));
        }
        while spectators.serve_some() {}
        drop(spectators);
        for reader in &mut readers[..16] {
            let mut received = Vec::new();
            reader.read_to_end(&mut received).await.unwrap();
            assert!(received.ends_with(br#"{"type":"left"}"#));
        }
    }
}
