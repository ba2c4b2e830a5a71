//! The knight board's route.

use std::collections::BTreeSet;

use connect4_tests::Server;
use serde_json::{Value, json};

type Place = (i32, i32);

fn squares() -> impl Iterator<Item = Place> {
    (0..8).flat_map(|file| (0..8).map(move |rank| (file, rank)))
}

fn name((file, rank): Place) -> String {
    format!("{}{}", char::from(b'A' + file as u8), rank + 1)
}

/// The way from one square to another that is a knight's move away, the long leg first.
fn path(from: Place, to: Place) -> [String; 3] {
    let (across, up) = ((to.0 - from.0) / 2, (to.1 - from.1) / 2);
    [(from.0 + across, from.1 + up), (from.0 + 2 * across, from.1 + 2 * up), to].map(name)
}

#[tokio::test]
async fn every_square_has_its_moves_and_positions() {
    let server = Server::start(&["--store", "memory"]);
    let mut total = 0;
    for from in squares() {
        let answer = server.get(&format!("/api/knight/{}", name(from))).await.json();
        assert_eq!(answer["from"], name(from));

        let expected: BTreeSet<String> = squares()
            .filter(|to| ((to.0 - from.0) * (to.1 - from.1)).abs() == 2)
            .map(|to| json!({ "to": name(to), "path": path(from, to) }).to_string())
            .collect();
        let moves = answer["moves"].as_array().unwrap();
        assert_eq!(moves.iter().map(Value::to_string).collect::<BTreeSet<_>>(), expected);
        total += moves.len();

        let leg =
            |start: i32, length| if start + length < 8 { start + length } else { start - length };
        let ends = [(leg(from.0, 2), leg(from.1, 1)), (leg(from.0, 1), leg(from.1, 2))];
        assert_eq!(answer["positions"], json!(ends.map(|to| path(from, to)).concat()));
    }
    assert_eq!(total, 336);
}

#[tokio::test]
async fn lower_case_is_the_same_square() {
    let server = Server::start(&["--store", "memory"]);
    let reply = server.get("/api/knight/g1").await;
    assert_eq!(reply.header("access-control-allow-origin"), Some("*"));
    assert_eq!(reply.json()["from"], "G1");
    assert_eq!(reply.json()["positions"], json!(["F1", "E1", "E2", "G2", "G3", "H3"]));
}

#[tokio::test]
async fn anything_else_is_a_bad_square() {
    let server = Server::start(&["--store", "memory"]);
    for bad in
        ["", "A", "A0", "A9", "I1", "@1", "1A", "A10", "A1%20", "A1/", "A1/B2", "%C3%A9", "%FF1"]
    {
        let reply = server.get(&format!("/api/knight/{bad}")).await;
        assert_eq!((reply.status, &reply.json()["code"]), (400, &json!("bad_square")), "{bad}");
    }
}
