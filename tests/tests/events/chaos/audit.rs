//! Holds what the store has of an event against what its entrants were shown.

use std::collections::{BTreeMap, HashMap};

use connect4_tests::Server;
use serde_json::{Value, json};

use super::{Event, TYPED, World};

/// Gives the list of its games.
pub(super) async fn event(
    server: &Server,
    event: &Event,
    count: usize,
    seen: &World,
) -> Vec<Value> {
    let (games, view) = (event.audit(server).await, event.read(server, "").await);
    assert_eq!((&view["status"], &view["entrants"]), (&json!("over"), &json!(count)));
    assert!(seen.last_views.iter().all(|last| last["standings"] == view["standings"]));
    check_standings(&view);
    let paired = |matches: &Value| rows(matches).iter().map(|it| number(it, "games")).sum::<u64>();
    let expected = match view["format"].as_str().unwrap() {
        "round_robin" => count * (count - 1),
        "swiss" => 3 * (count / 2) * 2,
        "knockout" => rows(&view["bracket"]).iter().map(paired).sum::<u64>() as usize,
        _ => games.len(),
    };
    let is_arena = view["format"] == "arena";
    assert_eq!((games.len(), view.get("cut_short").is_some()), (expected, is_arena));

    let by_room =
        HashMap::<_, _>::from_iter(games.iter().map(|it| (it["room"].as_str().unwrap(), it)));
    assert_eq!(by_room.len(), games.len());
    let outcome = |game: &Value| json!([game["moves"], game["swapped"], game["result"]]);
    for (room, result) in &seen.results {
        assert_eq!(*result, outcome(by_room[room.as_str()]), "{room}");
    }
    for (room, entrant) in &seen.entrants {
        assert!(rows(&by_room[room.as_str()]["entrants"]).contains(&json!(entrant)), "{room}");
    }
    for (room, entrant, seat) in &seen.seats {
        assert_eq!(by_room[room.as_str()]["entrants"][seat - 1], *entrant, "{room}");
    }
    for (room, game) in by_room {
        let replay = server.get(&format!("/api/rooms/{room}/games/1")).await.json();
        assert_eq!(outcome(&replay), outcome(game));
    }
    games
}

/// The table of a series is the sum of its events' standings, with one row for each player.
pub(super) async fn series(server: &Server, events: &[Event], count: usize) {
    let mut sums = BTreeMap::new();
    for event in events {
        let path = event.path("/standings.csv");
        let members = super::column(server, &path, "member").await;
        for (member, points) in members.iter().zip(super::column(server, &path, "points").await) {
            *sums.entry(member.parse::<u64>().unwrap()).or_default() +=
                points.parse::<u64>().unwrap();
        }
    }
    let table = events[0].read(server, "/series").await["standings"].take();
    let listed = rows(&table).iter().map(|row| (number(row, "member"), number(row, "points")));
    assert_eq!((BTreeMap::from_iter(listed), rows(&table).len()), (sums, count), "the series");
}

/// Ranks follow the points, and the restricted entrant shows no name that they have typed.
fn check_standings(view: &Value) {
    let standings = rows(&view["standings"]);
    let restricted = standings.iter().find(|row| row["entrant"] == 1).unwrap();
    assert!(!restricted["name"].as_str().unwrap().starts_with(TYPED), "{restricted}");
    if view["format"] == "knockout" {
        let winner = &rows(&view["bracket"]).last().unwrap()[0]["winner"];
        return assert_eq!(standings[0]["entrant"], *winner, "the winner of the final ranks first");
    }
    let merit = |row: &Value| {
        (row["unplayed"] != true, number(row, "points"), number(row, "sonneborn_berger"))
    };
    for row in standings {
        let better = standings.iter().filter(|other| merit(other) > merit(row)).count();
        assert_eq!(row["rank"], better + 1, "the rank of {row}");
    }
}

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn number(row: &Value, field: &str) -> u64 {
    row[field].as_u64().unwrap()
}
