//! The protocol's messages as WebSocket frames.

use connect4_protocol::ServerMessage;
use connect4_protocol::request::Frame;
use tokio_tungstenite::tungstenite::{self, Message, Utf8Bytes};

use crate::Error;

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
    // Serde copies a tagged message before it reads it. Nearly all frames can skip that.
    let message = if text.starts_with(r#"{"type":"state","#) {
        serde_json::from_str(text).map(ServerMessage::State)
    } else {
        serde_json::from_str(text)
    };
    message.map_err(|error| Error::Protocol(error.to_string()))
}
