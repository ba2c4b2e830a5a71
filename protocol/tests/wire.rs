//! Reading what clients send, and writing what the server sends.
#![allow(clippy::unwrap_used)]

use connect4_protocol::request::{Frame, Move, Ping};
use connect4_protocol::{
    ChatText, ErrorCode, Name, Reason, RoomCode, ServerMessage, State, Status, Token,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

#[test]
fn a_refusal_names_the_field_and_repeats_the_id() {
    for (mut frame, cause) in [
        (json!({}), "`type` is missing"),
        (json!({"type": "fly"}), "`type` must be one of"),
        (json!({"type": "move", "column": null}), "`column` is missing"),
        (json!({"type": "move", "column": "4"}), "`column` must be an integer"),
        (json!({"type": "move", "column": 4.5}), "`column` must be an integer"),
        (json!({"type": "move", "column": 4, "ply": true}), "`ply` must be an integer"),
        (json!({"type": "create", "name": "x".repeat(25)}), "`name` has 25 characters"),
        (json!({"type": "create", "public": 1}), "`public` must be true or false"),
        (json!({"type": "create", "clock": [60, 0]}), "`clock` is wrong"),
        (json!({"type": "quick", "clock": {"initial_s": 0, "increment_s": 0}}), "`clock` is"),
        (json!({"type": "quick", "clock": {"initial_s": 1, "increment_s": 61}}), "`clock` is"),
        (json!({"type": "join", "room": "x", "new_token": "short"}), "`new_token` must have"),
        (json!({"type": "quick", "new_token": "short"}), "`new_token` must have"),
        (json!({"type": "accept"}), "`kind` is missing"),
        (json!({"type": "accept", "kind": "truce"}), "`kind` must be draw, restart or takeback"),
        (json!({"type": "decline", "by": 3}), "`by` must be 1 or 2"),
        (json!({"type": "chat", "text": " \n "}), "`text` is empty"),
    ] {
        frame["id"] = json!(u64::MAX);
        let error = Frame::decode(&frame.to_string()).unwrap_err();
        assert_eq!((error.code, error.id), (ErrorCode::BadMessage, Some(u64::MAX.into())));
        assert!(error.message.contains(cause), "{frame}: {}", error.message);
    }
}

#[test]
fn fields_that_a_message_does_not_use_are_ignored() {
    let frame = r#" {"type":"ping","id":null,"column":"x","future":[1e999,"\ud800"]} "#;
    assert_eq!(Frame::decode(frame), Ok(Ping::new().into()));
}

#[test]
fn any_64_bit_column_is_left_for_the_room_to_judge() {
    for (sent, read) in [(json!(i64::MIN), i64::MIN), (json!(u64::MAX), i64::MAX)] {
        let request = Frame::decode(&json!({"type": "move", "column": sent}).to_string());
        assert_eq!(request, Ok(Move::new(read).into()));
    }
}

#[test]
fn text_is_cleaned_before_it_is_measured() {
    let name = |typed: &str| Name::new(typed).unwrap().as_str().to_owned();
    assert_eq!(name("\u{202e} Zoë\0\u{2066} \n"), "Zoë");
    assert_eq!(name(" \t"), "Guest");
    for kept in ["👨‍👩‍👧‍👦", "مريم", "<script>", &"😀".repeat(24)] {
        assert_eq!(name(&format!(" {kept}\u{7}")), kept);
    }
    assert!(ChatText::new(&"é".repeat(200)).is_ok());
    assert!(ChatText::new(&"é".repeat(201)).is_err());
}

#[test]
fn room_codes_are_read_as_people_type_them() {
    for typed in [
        "K7M2-XQ9D",
        " k7m2\u{a0}xq9d\n",
        "k7m2–xq9d",
        "http://192.168.1.4:8080/r/k7m2xq9d",
        "HTTPS://example.org/R/K7M2XQ9D/?watch&next=/r/22222222#top",
        "example.org/r/k7m2%20xq9d/3",
        "k7m2xq9d.",
        "“k7m2 xq9d”",
        "Ready? Join me: https://example.org/r/k7m2xq9d now!",
        "(example.org/r/k7m2xq9d), or reddit.com/r/connect4",
        "https://example.org/r/k7m2xq9d来玩",
    ] {
        assert_eq!(typed.parse::<RoomCode>().unwrap().as_str(), "k7m2xq9d", "{typed}");
    }
    for typed in ["", "k7m2xq9", "k7m2xq9dd", "k7m2xq9o", "k7m2xqé", "http://example.org/r/"] {
        assert!(typed.parse::<RoomCode>().is_err(), "{typed}");
        assert!(format!("example.org/r/{typed}.").parse::<RoomCode>().is_err(), "{typed}");
    }
}

#[test]
fn a_state_reads_and_writes_the_same() {
    let state = json!({"type": "state", "room": "k7m2xq9d", "version": 9, "game": 1,
        "status": "over", "moves": "4455667", "turn": null, "spectators": 3, "offer": null,
        "board": [".......", ".......", ".......", ".......", "...222.", "...1111"],
        "players": [{"name": "Ada", "connected": true, "wins": 1},
                    {"name": "Bo", "connected": false, "wins": 0}],
        "clock": {"initial_s": 60, "increment_s": 1, "remaining_ms": [5, 6], "running": null},
        "result": {"winner": 1, "reason": "four", "line": [[4, 1], [5, 1], [6, 1], [7, 1]]}});
    let message: ServerMessage = serde_json::from_value(state.clone()).unwrap();
    assert_eq!(serde_json::to_value(message).unwrap(), state);
}

#[test]
fn clients_survive_messages_from_a_later_server() {
    let read = |frame: Value| serde_json::from_value::<ServerMessage>(frame).unwrap();
    assert_eq!(read(json!({"type": "future", "x": 1})), ServerMessage::Unknown);
    let error = read(json!({"type": "error", "code": "future", "message": ""}));
    assert!(matches!(error, ServerMessage::Error(error) if error.code == ErrorCode::Unknown));

    let state = State::new(RoomCode::from_random(0), Default::default());
    let mut later = serde_json::to_value(ServerMessage::State(state)).unwrap();
    later["future"] = json!([1]);
    later["status"] = json!("future");
    later["offer"] = json!({"kind": "future", "by": 1});
    later["result"] = json!({"winner": 2, "reason": "future", "line": []});
    let ServerMessage::State(state) = read(later) else { panic!("it is still a state") };
    assert_eq!((state.status, state.offer), (Status::Waiting, None));
    assert_eq!(state.result.unwrap().reason, Reason::Unknown);
}

#[test]
fn a_token_is_hidden_from_debug_output() {
    assert!(!format!("{:?}", Token::new("hunter2")).contains("hunter2"));
}

fn frames() -> impl Strategy<Value = String> {
    let kind = "create|join|watch|quick|move|resign|draw|restart|claim|decline|chat|lobby|leave|abort|accept|x";
    let field = "id|column|game|ply|name|clock|public|room|token|new_token|text|patient|line_id|by";
    let value = prop_oneof![
        any::<i64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        ".{0,30}".prop_map(Value::from),
        (0..12_000, 0..70).prop_map(|(a, b)| json!({"initial_s": a, "increment_s": b})),
        Just(Value::Null),
    ];
    (kind, prop::collection::vec((field, value), 0..6)).prop_map(|(kind, fields)| {
        Value::Object(fields.into_iter().chain([("type".into(), kind.into())]).collect())
            .to_string()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_frame_is_refused_or_survives_a_round_trip(frame in prop_oneof![4 => frames(), 1 => ".*"]) {
        match Frame::decode(&frame) {
            Ok(request) => {
                let written = serde_json::to_string(&request).unwrap();
                prop_assert_eq!(Frame::decode(&written), Ok(request));
            }
            Err(error) => prop_assert_eq!(error.code, ErrorCode::BadMessage),
        }
    }

    #[test]
    fn every_code_reads_back_from_its_link(random: u64, noise in "\\PC*") {
        let code = RoomCode::from_random(random);
        prop_assert_eq!(format!("https://r/r/{code}?{noise}").parse(), Ok(code));
        if let Ok(code) = noise.parse::<RoomCode>() {
            prop_assert_eq!(code.as_str().parse(), Ok(code));
        }
    }
}
