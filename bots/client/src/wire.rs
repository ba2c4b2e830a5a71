//! The protocol's messages as WebSocket frames.

use connect4_protocol::request::{self, Frame};
use connect4_protocol::{Game, Move, Rules, ServerMessage};
use tokio_tungstenite::tungstenite::{self, Message, Utf8Bytes};

use crate::Error;

/// A move that counts only while the room's game `number` stands as `game` does.
pub fn guarded_move(number: u32, game: &Game, chosen: Move) -> request::Move {
    request::Move {
        column: chosen.column().number().into(),
        pop: chosen.is_pop().then_some(true),
        game: Some(number.into()),
        ply: Some(game.ply() as i64),
    }
}

/// The field `rules`, which is left out for the ordinary ones.
pub fn rules(rules: Rules) -> Option<Rules> {
    (!rules.is_default()).then_some(rules)
}

/// What to write to a socket.
pub fn encode(frame: &Frame) -> Result<Message, Error> {
    serde_json::to_string(frame).map(Message::text).map_err(|why| Error::Protocol(why.to_string()))
}

/// The text in what a socket gave, if there is any. The socket's end is an error.
pub fn text(read: Option<tungstenite::Result<Message>>) -> Result<Option<Utf8Bytes>, Error> {
    match read.unwrap_or(Err(tungstenite::Error::ConnectionClosed)).map_err(Error::from_socket)? {
        Message::Text(text) => Ok(Some(text)),
        Message::Close(frame) => {
            Err(Error::Closed { code: frame.map_or(1005, |it| it.code.into()) })
        }
        _ => Ok(None),
    }
}

/// The message in a frame's text.
pub fn decode(text: &str) -> Result<ServerMessage, Error> {
    // Serde copies a tagged message before it reads it. The commonest and the longest can skip that.
    let message = if text.starts_with(r#"{"type":"state","#) {
        serde_json::from_str(text).map(ServerMessage::State)
    } else if text.starts_with(r#"{"type":"event","#) {
        serde_json::from_str(text).map(ServerMessage::Event)
    } else {
        serde_json::from_str(text)
    };
    message.map_err(|error| Error::Protocol(error.to_string()))
}
