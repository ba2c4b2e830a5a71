//! What a report keeps, for how long, and who may send one.

use super::*;

on_both_stores!(
    it_keeps_what_was_there_until_it_is_dealt_with_or_erased FLAGS,
    an_events_report_keeps_its_names FLAGS,
    reports_and_addresses_expire FLAGS,
);

async fn it_keeps_what_was_there_until_it_is_dealt_with_or_erased(rig: Rig) {
    let [first, second] = rig.nodes();
    let mut table = game(&rig, TROLL, BO).await;
    table.host.act(chat("Ωaf")).await;
    table.guest.act(chat("Stop")).await;
    table.host.act(chat("Never")).await;
    let report = json!({"room": format!("https://example.org/r/{}", table.room), "text": " Rude\r\nΩ\u{1b} "});
    for node in [first, second] {
        assert_eq!(Visitor("", HOME).report(node, report.clone()).await, 204);
    }
    table.host.act(json!({"type": "rename", "name": "Polite"})).await;
    assert_eq!(
        each(&read(first, "/rooms?chat=%CF%89AF").await["rooms"], "/lines/0/text"),
        json!(["Ωaf"])
    );
    assert_eq!(read(first, "/rooms?name=never").await, json!({"rooms": []}));
    delete(first, &format!("/rooms/{}", table.room)).await;

    let reports = read(second, "/reports").await;
    let kept = &reports["reports"][0];
    assert_eq!(each(&reports["reports"], "/text"), json!(["Rude Ω"]));
    assert_eq!((&kept["room"], kept.get("event")), (&json!(table.room), None));
    assert_eq!(each(&kept["players"], "/name"), json!(["Rude", "Bo"]));
    assert_eq!(each(&kept["lines"], "/text"), json!(["Ωaf", "Stop", "Never"]));
    assert_eq!(each(&kept["lines"], "/seat"), json!([1, 2, 1]));
    assert_eq!(second.metric("connect4_reports_waiting").await, 1.0);

    // Neither a merge nor a new key takes it away, and the erasure of the last key still finds it.
    let (heir, last) = (Visitor("heir", HOME), Visitor("last", HOME));
    for (path, key) in [("/api/me/merge", TROLL.key()), ("/api/me/key", last.key())] {
        assert_eq!(heir.call(first, "POST", path, json!({"key": key})).await.status, 204);
    }
    assert_eq!(read(second, "/reports").await, reports);
    assert_eq!(last.call(first, "DELETE", "/api/me", Value::Null).await.status, 204);
    let left = &read(second, "/reports").await["reports"][0];
    assert_eq!(each(&left["players"], "/name"), json!(["Bo"]));
    assert_eq!(each(&left["lines"], "/text"), json!(["Stop"]));
    assert_eq!(count(&rig, "addresses"), 1);

    for node in [first, second] {
        delete(node, &format!("/reports/{}", kept["id"])).await;
    }
    assert_eq!(read(first, "/reports").await, json!({"reports": []}));
    assert_eq!((first.metric("connect4_reports_waiting").await, count(&rig, "reported")), (0.0, 0));
}

async fn an_events_report_keeps_its_names(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"name": "Rude cup"})).await;
    let mut troll = TROLL.on(first).await;
    troll.act(event.entry(json!({"name": "Rude"}))).await;
    assert_eq!(BO.report(second, json!({"event": event.code})).await, 204);
    assert_eq!(event.order(first, "DELETE", "/entrants/1").await, 204);
    let kept = &read(first, "/reports").await["reports"][0];
    assert_eq!((&kept["event"], &kept["name"]), (&json!(event.code), &json!("Rude cup")));
    assert_eq!((&kept["text"], kept.get("room")), (&json!(""), None));
    assert_eq!(kept["entrants"], json!([{"entrant": 1, "name": "Rude"}]));
    assert_eq!(restrict(second, &event.code, "1", 1).await, 204);
    assert!(TROLL.is_restricted(first).await && Visitor("new", SCHOOL).is_restricted(first).await);
}

async fn reports_and_addresses_expire(mut rig: Rig) {
    let (reported, _other) = (game(&rig, TROLL, BO).await, game(&rig, TROLL, BO).await);
    eventually("every seat has its address", async || count(&rig, "addresses") == 4).await;
    assert!([SCHOOL, HOME].iter().all(|it| !rig.stores(it) && !rig.logs().contains(it)));
    assert_eq!(BO.report(rig.nodes()[1], json!({"room": reported.room})).await, 204);
    assert_eq!(restrict(rig.nodes()[1], &reported.room, "1", 10).await, 204);
    let tables = ["addresses", "restrictions", "reports"];
    for (days, left) in [(1, [2, 2, 1]), (7, [0, 1, 1]), (23, [0, 0, 0])] {
        tables.iter().for_each(|table| age(&rig, table, days));
        rig.kill_and_restart();
        let counts = async || tables.map(|table| count(&rig, table)) == left;
        eventually(&format!("{left:?} are left"), counts).await;
    }
    eventually("no name is kept", async || count(&rig, "reported") == 0).await;
}

#[tokio::test]
async fn bad_reports_are_refused_and_an_address_can_send_only_so_many() {
    let rig = Rig::alone(&FLAGS);
    let (server, room) = (rig.nodes()[0], game(&rig, TROLL, BO).await.room);
    for (body, status) in [
        (json!({}), 400),
        (json!({"room": room, "event": room}), 400),
        (json!({"room": 7}), 400),
        (json!({"room": room, "text": "é".repeat(1001)}), 400),
        (json!({"room": "22222222"}), 404),
        (json!({"event": room}), 404),
    ] {
        assert_eq!(BO.report(server, body.clone()).await, status, "{body}");
    }
    for number in 0..11 {
        let status = BO.report(server, json!({"room": room, "text": number.to_string()})).await;
        assert_eq!(status, if number < 10 { 204 } else { 429 });
    }
    assert_eq!(TROLL.report(server, json!({"room": room, "text": "é".repeat(1000)})).await, 204);
    let page = read(server, "/reports?limit=9").await;
    let rest = read(server, &format!("/reports?before={}", page["next"].as_str().unwrap())).await;
    assert_eq!((each(&rest["reports"], "/text"), rest.get("next")), (json!(["1", "0"]), None));

    rig.run(
        "WITH RECURSIVE ids (n) AS (VALUES (12) UNION ALL SELECT n + 1 FROM ids WHERE n < 5000)
         INSERT INTO reports SELECT n, code, until, record FROM ids, (SELECT * FROM reports LIMIT 1)",
    );
    assert_eq!(TROLL.report(server, json!({"room": room})).await, 503);
}

#[tokio::test]
async fn every_route_of_the_operator_needs_the_token() {
    let (with, without) = (Server::start(&FLAGS), Server::start(&[]));
    for (method, path) in [
        ("GET", "/status"),
        ("GET", "/reports"),
        ("DELETE", "/reports/1"),
        ("GET", "/rooms?chat=a"),
        ("GET", "/rooms/22222222"),
        ("POST", "/rooms/22222222/seats/1/restrict"),
        ("GET", "/restrictions"),
        ("DELETE", "/restrictions/1"),
        ("DELETE", "/restrictions/1/address"),
    ] {
        let path = format!("/admin{path}");
        assert_eq!(BO.call(&with, method, &path, Value::Null).await.status, 401, "{path}");
        assert_eq!(without.call(method, &path, ADMIN, Value::Null).await.status, 404, "{path}");
    }
    assert_eq!((with.get("/admin").await.status, without.get("/admin").await.status), (200, 404));
}

#[tokio::test]
async fn without_an_admin_token_no_address_is_noted() {
    let rig = Rig::alone(&FLAGS[2..]);
    let mut table = game(&rig, TROLL, BO).await;
    table.host.act(chat("Hello")).await;
    assert_eq!(BO.report(rig.nodes()[0], json!({"room": table.room})).await, 204);
    assert_eq!((count(&rig, "reports"), count(&rig, "addresses")), (1, 0));
}
