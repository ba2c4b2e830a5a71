//! A player's rooms, record and finished games.

use connect4_tests::{TIE, WIN, eventually};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;

on_both_stores!(
    rooms_on_ones_turn_come_first [],
    every_result_is_in_the_history_and_the_record ["--keep-games-days", "30"],
);

async fn rooms_on_ones_turn_come_first(rig: Rig) {
    let [first, second] = rig.nodes();
    let start = async || game((first, ADA, "Ada"), (second, BO, "Bo")).await;
    let (to_move, mut rematch, mut to_wait, mut over) =
        (start().await, start().await, start().await, start().await);
    rematch.play(WIN).await;
    rematch.guest.act(json!({"type": "restart"})).await;
    over.play(WIN).await;
    let mut host = device(first, ADA).await;
    host.enter(json!({"type": "create"})).await;
    host.act(json!({"type": "cancel"})).await;
    host.enter(json!({"type": "create"})).await;

    let index = || rig.query(&["room", "is_active", "changed_at"], "seats ORDER BY 1");
    let before = index();
    to_wait.play("4").await;
    assert_eq!(index(), before, "a move writes nothing to the index");

    let rooms = &me(second, ADA, "").await["rooms"];
    let expected = json!([to_move.room, rematch.room, host.room(), to_wait.room]);
    assert_eq!(each(rooms, "/state/room"), expected);
    let (changed_at, opponent) = (&rooms[3]["changed_at"], &me(first, BO, "").await["player"]);
    let state = &to_wait.guest.state;
    assert_eq!(
        rooms[3],
        json!({"seat": 1, "state": state, "changed_at": changed_at, "opponent": opponent})
    );
    assert!(changed_at.as_str() >= rooms[0]["changed_at"].as_str());
    rematch.host.act(json!({"type": "decline"})).await;
    let rooms = &me(first, BO, "").await["rooms"];
    assert_eq!(each(rooms, "/state/room"), json!([to_wait.room, to_move.room]));
}

async fn every_result_is_in_the_history_and_the_record(mut rig: Rig) {
    let [first, second] = rig.nodes();
    let mut match_ = game((first, ADA, "=1+1"), (second, BO, "Bo")).await;
    match_.play(WIN).await;
    match_.restart().await;
    match_.guest.act(json!({"type": "abort"})).await;
    match_.restart().await;
    match_.guest.act(json!({"type": "rename", "name": "\"Bo\", Zoë"})).await;
    match_.play(TIE).await;
    let mut other = game((second, CY, "مريم"), (first, ADA, "Ada")).await;
    other.play(WIN).await;

    let ada = me(second, ADA, "").await;
    assert_eq!(ada["record"], record(1, 1, 1));
    let (bo, cy) = (me(first, BO, "").await, me(first, CY, "").await);
    let opponents = json!([
        {"player": bo["player"], "name": "\"Bo\", Zoë", "won": 1, "tied": 1, "lost": 0},
        {"player": cy["player"], "name": "مريم", "won": 0, "tied": 0, "lost": 1},
    ]);
    assert_eq!(ada["opponents"], opponents);

    let page = me(first, ADA, "/games?limit=2").await;
    let next = page["next"].as_str().unwrap();
    let last = me(second, ADA, &format!("/games?limit=1&before={next}")).await;
    assert_eq!(
        (each(&page["games"], "/seat"), each(&page["games"], "/game")),
        (json!([2, 1]), json!([1, 3]))
    );
    let mut oldest = first.get(&format!("/api/rooms/{}/games/1", match_.room)).await.json();
    oldest["seat"] = 1.into();
    assert_eq!(last, json!({"games": [oldest], "next": null}));
    for query in ["limit=0", "limit=-1", "limit=x", "before=x", "before=1.%00.1"] {
        let reply = first.call("GET", &format!("/api/me/games?{query}"), ADA, Value::Null).await;
        assert_eq!(reply.status, 400, "{query}");
    }

    let csv = first.call("GET", "/api/me/games.csv", ADA, Value::Null).await;
    assert_eq!(csv.header("content-type"), Some("text/csv; charset=utf-8"));
    assert!(csv.text().starts_with("\u{feff}ended_at,"));
    let undated = Vec::from_iter(csv.text().lines().map(|line| line.split_once(',').unwrap().1));
    let [win, tie] = [WIN, TIE].map(|it| Vec::from_iter(it.split_inclusive(|_| true)).join(" "));
    let lines = [
        "room,game,seat,name,opponent,result,reason,moves,opponent_is_bot,board,pop_out,start,opening,swapped,rated,rating,rating_change".into(),
        format!("{},1,2,Ada,مريم,lost,four,{win},false,7x6,false,empty,0,false,false,,", other.room),
        format!(r#"{},3,1,"'=1+1","""Bo"", Zoë",tied,full,{tie},false,7x6,false,empty,0,false,false,,"#, match_.room),
        format!(r#"{},1,1,"'=1+1",Bo,won,four,{win},false,7x6,false,empty,0,false,false,,"#, match_.room),
    ];
    assert_eq!(undated, lines);

    let columns = ["number", "name_1", "player_2", "moves", "winner", "reason"];
    let rows = rig
        .query(&columns, &format!("finished_games WHERE room = '{}' AND number = 1", match_.room));
    assert_eq!(rows, [format!("1|=1+1|{}|{WIN}|1|four", bo["player"].as_str().unwrap())]);

    rig.change("games SET ended_at = 0 WHERE number = 1");
    rig.kill_and_restart();
    let left = async || me(rig.nodes()[0], ADA, "").await;
    eventually("old games leave the record", async || left().await["record"] == record(0, 1, 0))
        .await;
    assert_eq!(each(&left().await["opponents"], "/player"), json!([bo["player"]]));
}

#[tokio::test]
async fn a_long_history_is_sent_whole_and_erased_whole() {
    let rig = Rig::alone(&[]);
    let [server, _] = rig.nodes();
    game((server, ADA, "Adalbert"), (server, BO, "Bo")).await.play(WIN).await;
    let copy =
        "WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers LIMIT 1200)
        INSERT INTO games SELECT room, n, ended_at, record, ended_at_us, name_1, name_2,
            player_1, player_2, host_seat, moves, winner, reason, setup FROM games, numbers";
    server.open_store().execute_batch(copy).unwrap();
    assert_eq!(me(server, ADA, "/games?limit=9999").await["games"].as_array().unwrap().len(), 200);
    let csv = server.call("GET", "/api/me/games.csv", ADA, Value::Null).await;
    let numbers = csv.text().lines().filter_map(|line| line.split(',').nth(2)?.parse().ok());
    assert_eq!(Vec::<u32>::from_iter(numbers), Vec::from_iter((1..=1201).rev()));

    assert_eq!(server.call("DELETE", "/api/me", ADA, Value::Null).await.status, 204);
    assert!(!rig.stores("Adalbert"));
    assert_eq!(me(server, BO, "").await["record"], record(0, 0, 1201));
}

#[tokio::test]
async fn one_addresses_requests_wait_for_each_other_and_not_for_anothers() {
    let server = Server::start(&["--trusted-proxy", "127.0.0.1"]);
    let bearer = format!("Bearer {ADA}");
    let status_from = async |address| {
        let headers = [("authorization", &*bearer), ("x-forwarded-for", address)];
        server.request("GET", "/api/me", &headers).await.status
    };
    // Each of these is under way until its body comes, which the server's `100 Continue` asks for.
    let head = format!(
        "POST /api/me/seats HTTP/1.1\r\nhost: test\r\nauthorization: {bearer}\r\n\
        x-forwarded-for: 192.0.2.1\r\ncontent-length: 9\r\nexpect: 100-continue\r\n\r\n"
    );
    let mut under_way = Vec::new();
    for _ in 0..4 {
        let mut stream = TcpStream::connect(server.address).await.unwrap();
        stream.write_all(head.as_bytes()).await.unwrap();
        stream.read_u8().await.unwrap();
        under_way.push(stream);
    }
    assert_eq!((status_from("192.0.2.2").await, status_from("192.0.2.1").await), (200, 429));
    under_way.pop();
    assert_eq!(status_from("192.0.2.1").await, 200);
}
