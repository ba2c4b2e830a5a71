//! What a socket could not take yet. It stays small however far behind the reader is.

use std::collections::VecDeque;
use std::io;

use bytes::Buf;

use super::cipher::Cipher;
use super::frame::{Frame, Kind};

/// Past this, chat is dropped and the client's own messages are left unread.
const CROWDED_BYTES: usize = 32 << 10;
/// Past this, the socket is dropped. Only frames that nobody asked for can get here.
const FULL_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Backlog {
    frames: VecDeque<Frame>,
    bytes: usize,
    /// Whether the first frame is past being sealed. The others stay in the clear, so that they can
    /// still be replaced.
    has_begun: bool,
}

impl Backlog {
    /// What is left of a frame, as it goes on the wire, once `written` bytes of it are out.
    pub(super) fn rest_of(frame: Frame, written: usize) -> Self {
        let mut backlog = Self { has_begun: true, ..Self::default() };
        backlog.push(frame);
        backlog.advance(written);
        backlog
    }

    pub(super) fn push(&mut self, frame: Frame) {
        if frame.kind == Kind::Chat && self.is_crowded() {
            return;
        }
        self.bytes += frame.bytes.len();
        let replaces =
            matches!(frame.kind, Kind::State | Kind::Lobby | Kind::Event | Kind::WallState(_));
        let mut recent = self.frames.iter_mut().rev().take_while(|it| it.kind != Kind::Boundary);
        match replaces.then(|| recent.find(|old| old.kind == frame.kind)).flatten() {
            Some(old) => self.bytes -= std::mem::replace(old, frame).bytes.len(),
            None => self.frames.push_back(frame),
        }
    }

    /// The next bytes for the wire.
    pub(super) fn front(&mut self, cipher: Option<&mut Cipher>) -> io::Result<Option<&[u8]>> {
        let Some(frame) = self.frames.front_mut() else { return Ok(None) };
        if let Some(cipher) = cipher.filter(|_| !self.has_begun) {
            let sealed = cipher.seal(&frame.bytes)?;
            self.bytes = self.bytes - frame.bytes.len() + sealed.bytes.len();
            (*frame, self.has_begun) = (sealed, true);
        }
        Ok(Some(&frame.bytes))
    }

    /// Drops the first `written` bytes of the first frame.
    pub(super) fn advance(&mut self, written: usize) {
        let Some(frame) = self.frames.front_mut() else { return };
        frame.bytes.advance(written);
        // The rest of a frame that has begun must follow.
        frame.kind = Kind::Reply;
        self.bytes -= written;
        if frame.bytes.is_empty() {
            self.frames.pop_front();
            self.has_begun = false;
        }
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.bytes > CROWDED_BYTES
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > FULL_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(kind: Kind, text: &'static str) -> Frame {
        Frame { kind, bytes: text.into() }
    }

    fn drain(mut backlog: Backlog) -> String {
        let mut sent = String::new();
        while let Some(front) = backlog.front(None).unwrap() {
            let length = front.len();
            sent += str::from_utf8(front).unwrap();
            backlog.advance(length);
        }
        assert_eq!(backlog.bytes, 0);
        sent
    }

    #[test]
    fn a_state_replaces_only_an_unbegun_one_in_the_same_room() {
        let mut backlog = Backlog::default();
        backlog.push(frame(Kind::State, "_begun "));
        backlog.advance(1);
        for (kind, text) in [
            (Kind::State, "a1 "),
            (Kind::Reply, "pong "),
            (Kind::State, "a2 "),
            (Kind::Boundary, "joined "),
            (Kind::State, "b1 "),
            (Kind::State, "b2"),
        ] {
            backlog.push(frame(kind, text));
        }
        assert_eq!(drain(backlog), "begun a2 pong joined b2");
    }

    #[test]
    fn a_wall_keeps_the_latest_state_of_each_room() {
        let [a, b] = [1, 2].map(connect4_protocol::RoomCode::from_random).map(Kind::WallState);
        let mut backlog = Backlog::default();
        for _ in 0..100_000 {
            backlog.push(frame(a, "a1 "));
            backlog.push(frame(Kind::State, "own "));
            backlog.push(frame(b, "b1"));
        }
        backlog.push(frame(a, "a2 "));
        assert_eq!(drain(backlog), "a2 own b1");
    }

    #[test]
    fn chat_stops_at_a_bound_and_the_latest_state_still_arrives() {
        let mut backlog = Backlog::default();
        for _ in 0..100_000 {
            backlog.push(frame(Kind::Chat, "chatter "));
        }
        backlog.push(frame(Kind::State, "state"));
        assert!(!backlog.is_full());
        assert!(drain(backlog).ends_with("state"));
    }
}
