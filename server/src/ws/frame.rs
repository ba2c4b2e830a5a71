//! Messages as the bytes that go on the wire, made once for any number of sockets.

use bytes::Bytes;
use connect4_protocol::{RoomCode, ServerMessage};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control, Data, OpCode};

const LONGEST_HEADER: usize = 10;

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(super) kind: Kind,
    pub(super) bytes: Bytes,
}

/// What may become of a frame while its reader is behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Always delivered.
    Reply,
    /// Always delivered, and no later state may pass it.
    Boundary,
    /// Replaced by a newer one.
    State,
    /// Replaced by a newer one.
    Lobby,
    /// Replaced by a newer one.
    Event,
    /// Replaced by a newer one under the same code.
    WallState(RoomCode),
    /// May be dropped.
    Chat,
}

impl Frame {
    pub(crate) fn new(message: &ServerMessage) -> Self {
        let kind = match message {
            ServerMessage::Joined(_)
            | ServerMessage::Left
            | ServerMessage::Wall(_)
            | ServerMessage::Entered(_) => Kind::Boundary,
            ServerMessage::State(_) => Kind::State,
            ServerMessage::Lobby { .. } => Kind::Lobby,
            ServerMessage::WallState(state) => Kind::WallState(state.room),
            ServerMessage::Chat(_) => Kind::Chat,
            _ => Kind::Reply,
        };
        Self::build(kind, OpCode::Data(Data::Text), |payload| {
            serde_json::to_writer(payload, message).expect("every message is valid JSON");
        })
    }

    /// An `event` message, from the part that all of its sockets share and one socket's own.
    pub(crate) fn event(shared: &str, own: &str) -> Self {
        Self::build(Kind::Event, OpCode::Data(Data::Text), |payload| {
            payload.reserve_exact(shared.len() + own.len());
            payload.extend(shared.as_bytes());
            payload.extend(own.as_bytes());
        })
    }

    pub(crate) fn is_state(&self) -> bool {
        self.kind == Kind::State
    }

    pub(super) fn ping(mark: &[u8]) -> Self {
        Self::build(Kind::Reply, OpCode::Control(Control::Ping), |payload| payload.extend(mark))
    }

    pub(super) fn close(code: CloseCode, reason: &str) -> Self {
        Self::build(Kind::Reply, OpCode::Control(Control::Close), |payload| {
            payload.extend(u16::from(code).to_be_bytes());
            payload.extend(reason.as_bytes());
        })
    }

    /// Bytes that are framed already.
    pub(super) fn raw(bytes: Bytes) -> Self {
        Self { kind: Kind::Reply, bytes }
    }

    fn build(kind: Kind, opcode: OpCode, write_payload: impl FnOnce(&mut Vec<u8>)) -> Self {
        let mut buffer = Vec::with_capacity(512);
        buffer.resize(LONGEST_HEADER, 0);
        write_payload(&mut buffer);

        let header = FrameHeader { opcode, ..FrameHeader::default() };
        let length = (buffer.len() - LONGEST_HEADER) as u64;
        let start = LONGEST_HEADER - header.len(length);
        header.format(length, &mut &mut buffer[start..]).expect("room was left for the header");
        let mut bytes = Bytes::from(buffer);
        bytes::Buf::advance(&mut bytes, start);
        Self { kind, bytes }
    }
}
