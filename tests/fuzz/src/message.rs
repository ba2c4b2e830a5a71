//! A client's frame is read or refused as `bad_message`, and what is read survives a round trip.

use connect4_protocol::request::Frame;
use connect4_protocol::{ErrorCode, ServerMessage};

pub(crate) fn check(bytes: &[u8]) {
    let Ok(frame) = str::from_utf8(bytes) else { return };
    match Frame::decode(frame) {
        Ok(request) => {
            let written = serde_json::to_string(&request).expect("a request is JSON");
            assert_eq!(Frame::decode(&written), Ok(request));
        }
        Err(refusal) => {
            assert_eq!(refusal.code, ErrorCode::BadMessage);
            assert!(refusal.message.len() < 256, "a refusal must not echo its input");
        }
    }
    // Bots read the server's frames with the same crate.
    if let Ok(message) = serde_json::from_str::<ServerMessage>(frame) {
        let written = serde_json::to_string(&message).expect("a message is JSON");
        assert_eq!(serde_json::from_str::<ServerMessage>(&written).ok(), Some(message));
    }
}
