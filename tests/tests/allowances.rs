//! What one address can store, make the server compute, or take from everyone else.

use connect4_tests::{Server, Socket, TIE, Table, eventually};
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::events::{Event, date_in, next_game};
use crate::limits::{assert_limited, behind_a_proxy, from};

const SCHOOL: &str = "192.0.2.1";
const ELSEWHERE: &str = "192.0.2.2";
/// What the docs say that these cost under `--storage-rate`.
const GAME_BYTES: u64 = 1400;
const ROOM_BYTES: u64 = 1200;

async fn seat(mut host: Socket, mut guest: Socket) -> Table {
    host.enter(json!({"type": "create"})).await;
    let room = host.room();
    guest.enter(json!({"type": "join", "room": room})).await;
    host.until(|state| state["status"] == "playing").await;
    Table { room, host, guest }
}

async fn table_at(server: &Server, address: &str) -> Table {
    seat(from(server, address).await, from(server, address).await).await
}

fn assert_names(error: &Value, code: &str, limit: &str) {
    assert_limited(error, code);
    let message = error["message"].as_str().unwrap();
    assert!(message.contains(limit) && message.contains("The wait is"), "{message}");
}

/// The `number`th of a run of codes that no room has.
fn dead_code(number: usize) -> String {
    let letter = |place: u32| char::from(b'a' + (number / 8_usize.pow(place) % 8) as u8);
    format!("22222{}", String::from_iter([2, 1, 0].map(letter)))
}

async fn post(server: &Server, path: &str, address: &str, token: &str) -> Value {
    let headers = [("x-forwarded-for", address), ("authorization", &format!("Bearer {token}"))];
    let reply = server.request("POST", path, &headers).await;
    if reply.status == 204 { Value::Null } else { reply.json() }
}

#[tokio::test]
async fn an_address_that_has_stored_its_fill_ends_its_games_and_begins_no_more() {
    let rate = format!("{}/9999h", ROOM_BYTES + 3 * GAME_BYTES - 10);
    let server = behind_a_proxy(&["--storage-rate", &rate]);
    let mut table = table_at(&server, SCHOOL).await;
    for _ in 0..2 {
        table.host.act(json!({"type": "resign"})).await;
        table.restart().await;
    }
    table.play("44").await;
    assert_eq!(table.host.act(json!({"type": "resign"})).await["status"], "over");

    let open = server.enter(json!({"type": "create"})).await.room();
    let event = Event::create(&server, json!({})).await;
    for message in [
        json!({"type": "restart"}),
        json!({"type": "accept", "kind": "restart"}),
        json!({"type": "chat", "text": "More!"}),
        json!({"type": "create"}),
        json!({"type": "quick"}),
        json!({"type": "join", "room": open}),
        event.entry(json!({})),
    ] {
        assert_names(&table.host.attempt(message).await, "rate_limited", "has stored");
    }
    let back = json!({"type": "join", "room": table.room, "token": table.host.joined["token"]});
    from(&server, SCHOOL).await.enter(back).await;
    table_at(&server, ELSEWHERE).await;
}

#[tokio::test]
async fn a_rematch_of_a_game_that_is_not_the_rooms_costs_nothing() {
    let rate = format!("{}/9999h", ROOM_BYTES + 2 * GAME_BYTES - 10);
    let server = behind_a_proxy(&["--storage-rate", &rate]);
    let mut table = table_at(&server, SCHOOL).await;
    for game in 2..9 {
        assert_eq!(table.host.refusal(json!({"type": "restart", "game": game})).await, "stale");
    }
    table.restart().await;
}

#[tokio::test]
async fn a_round_robin_that_is_ended_or_deleted_early_costs_only_the_games_that_it_paired() {
    // Four entrants have twelve games, of which the first round has two.
    let rate = format!("{}/9999h", 5 * (ROOM_BYTES + GAME_BYTES));
    let server = behind_a_proxy(&["--storage-rate", &rate]);
    let mut starts = Vec::new();
    for (method, path) in [("POST", "/end"), ("DELETE", ""), ("POST", "/end"), ("POST", "/end")] {
        let event = Event::create(&server, json!({"format": "round_robin"})).await;
        let _entrants =
            join_all(["Ada", "Bo", "Cy", "Di"].map(|it| event.enter(&server, it))).await;
        let own = format!("/api/events/{}", event.code);
        let has_started =
            post(&server, &format!("{own}/start"), SCHOOL, &event.token).await.is_null();
        starts.push(has_started);
        event.until(&server, "a round is paired", |it| !has_started || it["games"] == 2).await;
        let bearer = format!("Bearer {}", event.token);
        let headers = [("x-forwarded-for", SCHOOL), ("authorization", &bearer)];
        assert_eq!(server.request(method, &(own + path), &headers).await.status, 204);
    }
    assert_eq!(starts, [true, true, true, false]);
}

#[tokio::test]
async fn an_entrant_pays_for_the_games_that_will_take_place_without_them() {
    let rate = format!("{}/9999h", 3 * (ROOM_BYTES + GAME_BYTES));
    for terms in [
        json!({"format": "swiss", "rounds": 4}),
        json!({"format": "knockout"}),
        json!({"format": "round_robin", "starts_at": date_in(3600)}),
    ] {
        let server = behind_a_proxy(&["--storage-rate", &rate]);
        let entry = Event::create(&server, terms).await.entry(json!({}));
        from(&server, SCHOOL).await.act(entry.clone()).await;
        assert_names(
            &from(&server, SCHOOL).await.attempt(entry).await,
            "rate_limited",
            "has stored",
        );
    }
}

#[tokio::test]
async fn an_opponent_who_is_free_of_the_limits_makes_no_game_free() {
    let rate = format!("{}/9999h", ROOM_BYTES + 2 * GAME_BYTES - 10);
    let server = behind_a_proxy(&["--storage-rate", &rate]);
    let mut table = seat(server.socket().await, from(&server, SCHOOL).await).await;
    table.restart().await;
    table.host.act(json!({"type": "restart"})).await;
    assert_limited(&table.guest.attempt(json!({"type": "restart"})).await, "rate_limited");
}

#[tokio::test]
async fn an_arenas_entrants_pay_for_its_games_and_a_round_robins_organiser_for_all() {
    let server = behind_a_proxy(&["--storage-rate", "2000/9999h"]);
    let arena = Event::create(&server, json!({})).await;
    let (_bot, mut pupil) = (arena.enter(&server, "Bot").await, from(&server, SCHOOL).await);
    pupil.act(arena.entry(json!({}))).await;
    arena.start(&server).await;
    next_game(&mut pupil).await;
    pupil.send(json!({"type": "resign"})).await;
    while pupil.expect("event").await["you"]["waiting"] != "rate_limit" {}

    let mut answers = Vec::new();
    for _ in 0..2 {
        let event = Event::create(&server, json!({"format": "round_robin"})).await;
        join_all(["Ada", "Bo"].map(|name| event.enter(&server, name))).await;
        let path = format!("/api/events/{}/start", event.code);
        answers.push(post(&server, &path, ELSEWHERE, &event.token).await);
    }
    assert_eq!(answers[0], Value::Null);
    assert_names(&answers[1], "rate_limited", "has stored");
}

#[tokio::test]
async fn the_largest_rooms_and_games_take_no_more_than_they_are_charged() {
    const TABLES: u64 = 100;
    let server = Server::start(&["--sync", "second"]);
    let size = || -> u64 {
        let sql = "SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        server.open_store().query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap().into()
    };
    let (empty, mut tables) = (size(), Vec::new());
    let seek = async |number: u64| {
        let (mut socket, secret) = (server.socket().await, format!("{number:022}"));
        socket.send(json!({"type": "hello", "key": secret})).await;
        let (name, clock) = ("🦀".repeat(24), json!({"initial_s": 3600, "increment_s": 60}));
        socket
            .enter(json!({"type": "quick", "name": name, "clock": clock, "new_token": secret}))
            .await;
        socket
    };
    for number in 0..TABLES {
        let (mut host, guest) = (seek(2 * number).await, seek(2 * number + 1).await);
        host.until(|state| state["status"] == "playing").await;
        tables.push(Table { room: host.room(), host, guest });
    }
    join_all(tables.iter_mut().map(|table| table.play(TIE))).await;
    let with_rooms = size();
    join_all(tables.iter_mut().map(|table| table.restart())).await;
    join_all(tables.iter_mut().map(|table| table.play(TIE))).await;
    let (first, rematch) = ((with_rooms - empty) / TABLES, (size() - with_rooms) / TABLES);
    println!("a room with its first game takes {first} bytes, and a rematch {rematch}");
    assert!(first <= ROOM_BYTES + GAME_BYTES && rematch <= GAME_BYTES);
}

#[tokio::test]
async fn no_address_gets_the_last_rooms_even_after_a_restart() {
    let mut server = behind_a_proxy(&["--max-rooms", "20"]);
    let create = json!({"type": "create", "patient": true});
    for allowed in [11, 1] {
        let mut greedy = from(&server, SCHOOL).await;
        for _ in 0..allowed {
            greedy.enter(create.clone()).await;
        }
        assert_names(&greedy.attempt(create.clone()).await, "server_full", "short of rooms");
        from(&server, ELSEWHERE).await.enter(create.clone()).await;
        server.restart();
        eventually("they are counted", async || server.metric("connect4_stored_rooms").await > 0.0)
            .await;
    }
}

#[tokio::test]
async fn rooms_and_events_that_are_opened_at_once_do_not_pass_their_limits() {
    let server = Server::start(&["--max-rooms", "10", "--max-events", "5"]);
    let terms =
        json!({"name": "Cup", "format": "arena", "clock": {"initial_s": 60, "increment_s": 0}});
    let made =
        join_all((0..40).map(|_| server.call("POST", "/api/events", "", terms.clone()))).await;
    assert!((1..=5).contains(&made.iter().filter(|reply| reply.status == 201).count()));

    let mut sockets = join_all((0..60).map(|_| server.socket())).await;
    let kinds = ["create", "quick"].into_iter().cycle();
    join_all(sockets.iter_mut().zip(kinds).map(|(it, kind)| it.attempt(json!({"type": kind}))))
        .await;
    while sockets[0].attempt(json!({"type": "create"})).await.is_null() {}
    assert_eq!(server.metric("connect4_stored_rooms").await, 10.0);
}

#[tokio::test]
async fn no_address_gets_the_last_sockets() {
    let server = behind_a_proxy(&["--max-sockets", "40"]);
    let mut held = Vec::new();
    for _ in 0..36 {
        held.push(from(&server, SCHOOL).await);
        held.last_mut().unwrap().drain().await;
    }
    assert_names(&from(&server, SCHOOL).await.next().await, "server_full", "short of sockets");
    eventually("it has gone", async || server.metric("connect4_sockets").await == 36.0).await;
    table_at(&server, ELSEWHERE).await;
}

#[tokio::test]
async fn no_address_fills_an_arena_by_coming_again_and_again() {
    let server = behind_a_proxy(&["--sockets-per-address", "2"]);
    let events = [Event::create(&server, json!({})).await, Event::create(&server, json!({})).await];
    let enter = async |event: &Event| {
        eventually("all have gone", async || server.metric("connect4_sockets").await == 0.0).await;
        from(&server, SCHOOL).await.attempt(event.entry(json!({}))).await
    };
    for event in [&events[0], &events[0], &events[1]] {
        assert_eq!(enter(event).await, Value::Null);
    }
    assert_names(&enter(&events[0]).await, "rate_limited", "too many entrants");
}

#[tokio::test]
async fn a_wall_is_charged_for_each_new_room_and_the_neighbours_play_on() {
    let server = behind_a_proxy(&["--work-rate", "100/9999h"]);
    let (mut maker, mut rooms) = (server.socket().await, Vec::new());
    for _ in 0..48 {
        rooms.push(maker.enter(json!({"type": "create"})).await["room"].take());
    }
    let walls =
        Vec::from_iter(rooms.chunks(24).map(|rooms| json!({"type": "wall", "rooms": rooms})));
    let mut viewer = from(&server, ELSEWHERE).await;
    for _ in 0..10 {
        viewer.act(walls[0].clone()).await;
    }

    // The address's allowance pays for three, and the socket's own for one.
    let mut flooder = from(&server, SCHOOL).await;
    for wall in walls.iter().cycle().take(4) {
        flooder.send(wall.clone()).await;
        flooder.expect("wall").await;
    }
    flooder.send(walls[0].clone()).await;
    assert_names(&flooder.expect("error").await, "rate_limited", "asking too much");
    assert_eq!(table_at(&server, SCHOOL).await.play("4455").await["moves"], "4455");
}

#[tokio::test]
async fn what_a_flood_leaves_unread_does_not_hold_its_socket() {
    let server = behind_a_proxy(&["--work-rate", "1/9999h"]);
    let mut flooder = from(&server, SCHOOL).await;
    for _ in 0..1000 {
        flooder.send(json!({"type": "ping"})).await;
    }
    flooder.expect("pong").await;
    drop(flooder);
    eventually("it is gone", async || server.metric("connect4_sockets").await == 0.0).await;
}

#[tokio::test]
async fn requests_are_charged_by_address_on_every_route() {
    let server = behind_a_proxy(&["--request-rate", "25/9999h"]);
    let get = async |path, address, accept| {
        server.request("GET", path, &[("x-forwarded-for", address), ("accept", accept)]).await
    };
    for _ in 0..3 {
        assert_eq!(get("/api/rooms", SCHOOL, "*/*").await.status, 200);
    }
    let paths = ["/api/rooms", "/api/me", "/ws", "/healthz", "/no/such/page"];
    let (page, replies) = tokio::join!(
        get("/", SCHOOL, "text/html,*/*"),
        join_all(paths.map(|path| get(path, SCHOOL, "*/*")))
    );
    for reply in replies {
        assert_eq!((reply.status, reply.header("access-control-allow-origin")), (429, Some("*")));
        assert_names(&reply.json(), "rate_limited", "too many requests");
    }
    assert!(page.status == 429 && page.header("retry-after").is_some());
    assert!(page.text().starts_with("Your address has made too many requests. The wait is"));
    assert_eq!(get("/", ELSEWHERE, "text/html").await.status, 200);
}

#[tokio::test]
async fn repeating_a_dead_code_is_free_however_it_is_spelt_or_sent() {
    let server = behind_a_proxy(&["--wrong-code-rate", "300/9999h"]);
    let room = server.table(json!({})).await.room;
    let wall = json!({"type": "wall", "rooms": Vec::from_iter((0..24).map(dead_code))});
    for _ in 0..30 {
        let mut pupil = from(&server, SCHOOL).await;
        pupil.act(wall.clone()).await;
        for (kind, typed) in [("watch", "22222aaa"), ("join", "2222-2AAA"), ("join", "what?")] {
            assert_eq!(pupil.refusal(json!({"type": kind, "room": typed})).await, "no_room");
        }
        let stale = json!({"type": "join", "room": room, "token": "of-another-room"});
        assert_eq!(pupil.refusal(stale).await, "bad_token");
        let page = server.request("GET", "/r/22222aaa", &[("x-forwarded-for", SCHOOL)]).await;
        assert_eq!(page.status, 404);
        pupil.enter(json!({"type": "watch", "room": room})).await;
    }
}

#[tokio::test]
async fn one_socket_that_guesses_locks_out_only_itself() {
    let flags = ["--wrong-code-rate", "600/9999h", "--message-rate", "9999/s"];
    let server = behind_a_proxy(&flags);
    let watch = json!({"type": "watch", "room": server.table(json!({})).await.room});
    let mut guesser = from(&server, SCHOOL).await;
    for number in 0..512 {
        let expected = if number < 60 { "no_room" } else { "rate_limited" };
        let guess = json!({"type": "join", "room": dead_code(number), "token": "x"});
        assert_eq!(guesser.refusal(guess).await, expected, "{number}");
    }
    assert_names(&guesser.attempt(watch.clone()).await, "rate_limited", "wrong room codes");
    from(&server, SCHOOL).await.enter(watch).await;
}
