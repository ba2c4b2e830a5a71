//! Events that follow one another, and their table.

use futures_util::future::join_all;

use super::*;

on_both_stores!(
    a_season_adds_up_by_player_and_seeds_its_knockout [],
    there_is_one_next_event_and_the_first_link_leads_on [],
);

/// It holds no part of the name, for which the store is searched.
fn key(name: &str) -> String {
    format!("the-secret-key-of-a-member-{}", name.len())
}

/// Has these players enter in this order, each perhaps under a name.
async fn enter_all(rig: &Rig, event: &Event, players: &[(&str, Option<&str>)]) -> Vec<Socket> {
    let mut sockets = Vec::new();
    for (number, (player, name)) in players.iter().enumerate() {
        let mut socket = device(rig.nodes()[number % 2], &key(player)).await;
        event.enter_on(&mut socket, json!({"name": name})).await;
        sockets.push(socket);
    }
    sockets
}

async fn a_season_adds_up_by_player_and_seeds_its_knockout(rig: Rig) {
    let [here, there] = rig.nodes();
    let first = Event::create(here, json!({"format": "round_robin"})).await;
    let mut sockets =
        enter_all(&rig, &first, &[("Marguerite", Some("Marguerite")), ("Bo", Some("Bo"))]).await;
    first.start(here).await;
    while first.resign_games(here, &mut sockets).await {}
    let fields = ["rank", "member", "name", "points", "events"];
    assert_eq!(
        table(&first.read(there, "/series").await, &fields),
        json!([[1, 1, "Marguerite", 4, 1], [2, 2, "Bo", 0, 1]])
    );

    let second = first.next(there, json!({"name": "Final", "format": "knockout"})).await;
    let players = [("New", Some("Bo")), ("Bo", Some("Robert")), ("Marguerite", None)];
    let mut sockets = enter_all(&rig, &second, &players).await;
    second.start(here).await;
    while second.resign_games(there, &mut sockets).await {}
    assert_eq!(
        table(&second.read(here, "").await, &["name", "seed"]),
        json!([["Bo", 3], ["Marguerite", 1], ["Robert", 2]])
    );
    let series = second.read(here, "/series").await;
    assert_eq!(
        series["events"],
        json!([{"event": first.code, "name": "Cup", "status": "over"}, {"event": second.code, "name": "Final", "status": "over"}])
    );
    assert_eq!(
        table(&series, &fields),
        json!([[1, 3, "Bo", 8, 1], [2, 1, "Marguerite", 4, 2], [3, 2, "Robert", 0, 2]])
    );
    for file in ["/series.csv", "/standings.csv"] {
        assert_eq!(column(there, &second.path(file), "member").await, ["3", "1", "2"]);
    }
    assert_eq!(column(there, &second.path("/games.csv"), "member_1").await[..2], ["2", "3"]);

    // A correction and an erasure reach a table that each node has shown before.
    let room = first.read(here, "/games").await["games"][0]["room"].take();
    assert_eq!(first.set_points(there, &room, json!([1, 1])).await, "204");
    assert_eq!(there.call("DELETE", "/api/me", &key("Marguerite"), Value::Null).await.status, 204);
    for node in [here, there] {
        assert_eq!(
            table(&first.read(node, "/series").await, &["member", "name", "points", "erased"]),
            json!([[3, "Bo", 8, null], [1, "Guest", 3, true], [2, "Robert", 1, null]])
        );
        assert_eq!(column(node, &first.path("/series.csv"), "name").await[1], "Erased entrant");
    }
    assert!(!rig.stores("Marguerite"));
}

async fn there_is_one_next_event_and_the_first_link_leads_on(mut rig: Rig) {
    let nodes @ [here, there] = rig.nodes();
    let terms = json!({"format": "swiss", "rounds": 7, "chat": true, "rated": true, "names": "generated",
        "rules": {"columns": 9, "start": "swap"}, "starts_at": date_in(3600)});
    let first = Event::create_as(here, &key("Organiser"), terms).await;
    let refused = here.call("POST", &first.path("/next"), &first.token, json!({"rounds": 0})).await;
    assert_eq!(refused.status, 400);
    let mut race = join_all((0..6).map(|number| first.next(nodes[number % 2], Value::Null))).await;
    let second = race.pop().unwrap();
    assert!(race.iter().all(|it| (&it.code, &it.token) == (&second.code, &second.token)));
    assert_eq!(rig.query(&["count(*)"], "events"), ["2"]);
    let (old, new) = (first.read(there, "").await, second.read(here, "").await);
    for setting in
        ["name", "format", "rounds", "clock", "rest_s", "chat", "rated", "names", "rules", "series"]
    {
        assert!(old[setting] == new[setting] && !new[setting].is_null(), "{setting}");
    }
    assert_eq!(json!([old["next"], new["starts_at"]]), json!([second.code, null]));
    for secret in [&first.token, &second.token, &key("Organiser")] {
        assert_eq!(
            there.call("GET", &second.path("/organiser"), secret, Value::Null).await.status,
            204
        );
    }

    let leads_to = async |server: &Server, event: &Event, query: &str| {
        let reply = server.get(&format!("/e/{}{query}", event.code)).await;
        reply.header("location").map_or(reply.status.to_string(), String::from)
    };
    assert_eq!(leads_to(there, &first, "").await, "200");
    assert_eq!(first.order(here, "POST", "/end").await, 204);
    assert_eq!(
        leads_to(there, &first, "?projector").await,
        format!("/e/{}?projector", second.code)
    );
    assert_eq!(leads_to(there, &first, "?projector&stay").await, "200");

    // It does so when the first has gone, too, and an event that is deleted can be made again.
    assert_eq!(second.order(here, "POST", "/end").await, 204);
    let mistake = second.next(there, json!({})).await;
    for event in [&first, &mistake] {
        assert_eq!(event.order(here, "DELETE", "").await, 204);
    }
    let third = second.next(here, json!({})).await;
    rig.kill_and_restart();
    let [here, there] = rig.nodes();
    assert_eq!(leads_to(here, &first, "").await, format!("/e/{}", third.code));
    assert_eq!(
        [leads_to(here, &second, "").await, leads_to(here, &mistake, "").await],
        ["200", "404"]
    );
    assert_eq!(there.get(&format!("/api/codes/{}", first.code)).await.json()["kind"], "event");
    assert_eq!(
        each(&first.read(there, "/series").await["events"], "/event"),
        json!([second.code, third.code])
    );
}

#[tokio::test]
async fn a_setting_that_is_null_stays_as_it_was() {
    let server = Server::start(&[]);
    let terms = json!({"format": "swiss", "rounds": 7, "rated": true, "names": "generated",
        "rules": {"columns": 9}});
    let first = Event::create(&server, terms).await;
    let settings = ["name", "format", "rounds", "clock", "rest_s", "rated", "names", "rules"];
    let second = first.next(&server, Value::from_iter(settings.map(|it| (it, Value::Null)))).await;
    let (old, new) = (first.read(&server, "").await, second.read(&server, "").await);
    for setting in settings {
        assert!(old[setting] == new[setting] && !new[setting].is_null(), "{setting}");
    }
}

#[tokio::test]
async fn a_restricted_member_does_not_get_their_typed_name_back() {
    let admin = "the-secret-of-the-operator";
    let server = Server::start(&["--admin-token", admin]);
    let first = Event::create(&server, json!({})).await;
    let mut socket = device(&server, &key("Rude")).await;
    first.enter_on(&mut socket, json!({"name": "Rude"})).await;
    assert_eq!(first.order(&server, "POST", "/end").await, 204);
    let second = first.next(&server, Value::Null).await;
    let token = second.enter_on(&mut socket, json!({})).await["token"].take();
    let restrict = format!("/admin/rooms/{}/seats/1/restrict", second.code);
    assert_eq!(server.call("POST", &restrict, admin, json!({"days": 1})).await.status, 204);
    let names = async || each(&second.read(&server, "").await["standings"], "/name");
    let generated = names().await;
    assert_ne!(generated, json!(["Rude"]));

    assert_eq!(second.order(&server, "POST", "/entrants/1/withdraw").await, 204);
    second.enter_on(&mut device(&server, &key("Rude")).await, json!({"token": token})).await;
    assert_eq!(names().await, generated);
}

#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn copy_store_carries_a_series() {
    let (database, mut source) = (connect4_tests::Database::start(), Server::start(&[]));
    let first = Event::create(&source, json!({})).await;
    let second = first.next(&source, json!({"starts_at": date_in(3600)})).await;
    let series = second.read(&source, "/series").await;
    source.stop();
    let output =
        connect4_tests::run(&["copy-store", source.store_path().to_str().unwrap(), &database.url]);
    assert!(output.status.success(), "{output:?}");
    assert_eq!(first.read(&database.node(&[]), "/series").await, series);
}

#[tokio::test]
async fn an_event_that_is_made_again_gives_out_no_number_that_is_in_use() {
    let rig = Rig::alone(&[]);
    let [server, _] = rig.nodes();
    let first = Event::create(server, json!({})).await;
    let mistake = first.next(server, json!({})).await;
    for event in [&mistake, &first] {
        enter_all(&rig, event, &[("Pat", Some("Pat"))]).await;
    }
    assert_eq!(mistake.order(server, "DELETE", "").await, 204);
    let second = first.next(server, json!({})).await;
    enter_all(&rig, &second, &[("Quinn", Some("Quinn"))]).await;
    first.start(server).await;
    second.start(server).await;
    let rows = table(&first.read(server, "/series").await, &["name", "events"]);
    assert_eq!(rows, json!([["Pat", 1], ["Quinn", 1]]));
}

#[tokio::test]
async fn a_damaged_event_leaves_the_rest_of_its_series_readable() {
    let mut rig = Rig::alone(&[]);
    let [server, _] = rig.nodes();
    let first = Event::create(server, json!({})).await;
    first.next(server, json!({})).await.start(server).await;
    rig.kill();
    rig.change("events SET record = x'00' WHERE place = 2");
    rig.kill_and_restart();
    let [server, _] = rig.nodes();
    assert_eq!(each(&first.read(server, "/series").await["events"], "/event"), json!([first.code]));
    assert_eq!(server.get(&first.path("/games.csv")).await.status, 200);
}

#[tokio::test]
async fn a_long_series_costs_more_to_read_than_one_event() {
    let flags =
        ["--store", "memory", "--trusted-proxy", "127.0.0.1", "--request-rate", "200/9999h"];
    let server = Server::start(&flags);
    let (lone, mut last) =
        (Event::create(&server, json!({})).await, Event::create(&server, json!({})).await);
    for _ in 0..20 {
        last = last.next(&server, json!({})).await;
    }
    let reads = async |event: &Event, address| {
        let (path, mut count) = (event.path("/series.csv"), 0);
        while server.request("GET", &path, &[("x-forwarded-for", address)]).await.status == 200 {
            count += 1;
        }
        count
    };
    assert_eq!([reads(&lone, "192.0.2.1").await, reads(&last, "192.0.2.2").await], [20, 10]);
}
