//! Failing over to a copy from `pg_basebackup`, which may lack the last commits.

use connect4_tests::{Database, Link, Relay, Server, Socket, Table, eventually};
use serde_json::{Value, json};

use crate::endings::clock;
use crate::events::{Event, next_game};

const LOSS: &str = "history has changed";

/// Two nodes. The test decides when each gets to the copy, so that one can write there first.
struct Site {
    late: Server,
    early: Server,
    late_link: Relay,
    early_link: Relay,
    primary: Database,
}

impl Site {
    fn start() -> Self {
        let primary = Database::start();
        let [(late, late_link), (early, early_link)] =
            [(); 2].map(|()| primary.node_behind_relay(&["--poll-s", "3600"]));
        Self { late, early, late_link, early_link, primary }
    }

    /// The late node is frozen meanwhile, so it has no say until [`thaw`](Self::thaw).
    async fn fail_over(&self, copy: &Database) {
        self.late.signal("STOP");
        self.primary.crash();
        self.early.wait_for_health(503).await;
        copy.promote();
        self.late_link.redirect(copy.address());
        self.early_link.redirect(copy.address());
        self.early.wait_for_health(200).await;
    }

    async fn thaw(&self) {
        self.late.signal("CONT");
        eventually("it has noticed", async || self.late.log().contains("failed over")).await;
        self.late.wait_for_health(200).await;
    }
}

fn chat(text: &str) -> Value {
    json!({"type": "chat", "text": text})
}

fn drop_in(column: u8) -> Value {
    json!({"type": "move", "column": column})
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The socket is closed with no other version shown.
async fn is_sent_away(socket: &mut Socket) {
    let version = socket.state["version"].clone();
    assert_eq!(socket.close_code().await, 1012);
    assert_eq!(socket.state["version"], version);
}

#[tokio::test]
async fn rooms_start_over_and_nothing_confirmed_after_the_failover_is_lost() {
    let site = Site::start();
    let Site { late, early, .. } = &site;
    let mut tables = Vec::new();
    for _ in 0..5 {
        let mut table = late.table(json!({})).await;
        table.play("44").await;
        tables.push(table);
    }
    let [level, ahead, behind, talk, whole] = &mut tables[..] else { unreachable!() };
    let mut host = early.enter(json!({"type": "create"})).await;
    let copy = site.primary.standby();
    for table in [&mut *level, ahead, behind] {
        table.play("1").await;
    }
    talk.host.act(chat("lost")).await;
    let mut spectator = late.watch(&level.room).await;
    let mut unseated = late.enter(json!({"type": "join", "room": host.room()})).await;
    let mut homeless = late.enter(json!({"type": "create"})).await;
    let mut wall = late.socket().await;
    wall.send(json!({"type": "wall", "rooms": [level.room]})).await;
    assert_eq!(wall.expect("wall_state").await["moves"], "441");

    site.fail_over(&copy).await;
    early.resume(&level.host.joined).await.act(drop_in(7)).await;
    early.resume(&ahead.host.joined).await.act(drop_in(7)).await;
    early.resume(&ahead.guest.joined).await.act(drop_in(7)).await;
    early.resume(&talk.host.joined).await.act(chat("kept")).await;
    early.resume(&whole.host.joined).await.act(drop_in(7)).await;
    assert_eq!(host.close_code().await, 1012);
    host = early.resume(&host.joined).await;
    let _successor = early.enter(json!({"type": "join", "room": host.room()})).await;
    host.act(drop_in(4)).await;
    // These wait in the frozen node's sockets, and are decided on what it still holds.
    level.guest.send(drop_in(2)).await;
    unseated.send(json!({"type": "resign"})).await;
    talk.guest.send(chat("unheard")).await;
    site.thaw().await;

    for table in [&mut *level, ahead, behind, talk] {
        is_sent_away(&mut table.host).await;
        is_sent_away(&mut table.guest).await;
    }
    for socket in [&mut spectator, &mut unseated, &mut homeless] {
        is_sent_away(socket).await;
    }
    for node in [late, early] {
        for (table, moves) in [(&*level, "447"), (ahead, "4477"), (behind, "44")] {
            assert_eq!(node.resume(&table.guest.joined).await.state["moves"], moves);
        }
        let log = node.resume(&talk.guest.joined).await.expect("chat_log").await;
        assert_eq!(each(&log["lines"], "text"), json!(["kept"]));
        assert_eq!(node.watch(&host.room()).await.state["status"], "playing");
        assert_eq!(node.get(&format!("/api/rooms/{}", homeless.room())).await.status, 404);
    }
    while wall.expect("wall_state").await["moves"] != "447" {}
    assert_eq!(late.log().matches(LOSS).count(), 6);

    // A room that has lost nothing keeps its sockets.
    whole.guest.until(|state| state["moves"] == "447").await;
    assert_eq!(whole.play("2").await["moves"], "4472");
}

#[tokio::test]
async fn events_start_over_and_nothing_confirmed_after_the_failover_is_lost() {
    let site = Site::start();
    let Site { late, early, .. } = &site;
    let mut events = Vec::new();
    for _ in 0..4 {
        let event = Event::create(late, json!({})).await;
        let ada = event.enter(late, "Ada").await;
        events.push((event, ada));
    }
    let [level, ahead, running, whole] = &mut events[..] else { unreachable!() };
    let mut bo = running.0.enter(late, "Bo").await;
    running.0.start(late).await;
    next_game(&mut running.1).await;
    next_game(&mut bo).await;
    let copy = site.primary.standby();
    let mut lost = [level.0.enter(late, "Lost").await, ahead.0.enter(late, "Lost").await];
    bo.act(json!({"type": "resign"})).await;
    let won = |name| {
        async move |event: &Event, node| {
            eventually("the result counts", async || {
                let leader = event.read(node, "").await["standings"][0].take();
                leader["points"] == 2 && leader["name"] == name
            })
            .await;
        }
    };
    let (first_game, leads) = (running.1.joined.clone(), won("Ada"));
    leads(&running.0, late).await;

    site.fail_over(&copy).await;
    for (event, name) in [(&level.0, "Cy"), (&ahead.0, "Cy"), (&ahead.0, "Di"), (&whole.0, "Cy")] {
        event.enter(early, name).await;
    }
    early.resume(&first_game).await.act(json!({"type": "resign"})).await;
    won("Bo")(&running.0, early).await;
    lost[0].send(json!({"type": "pause", "paused": true})).await;
    site.thaw().await;

    for socket in lost.iter_mut().chain([&mut level.1, &mut ahead.1, &mut running.1, &mut bo]) {
        assert_eq!(socket.close_code().await, 1012);
    }
    level.0.enter(late, "Di").await;
    for node in [late, early] {
        for event in [&level.0, &ahead.0] {
            let standings = event.read(node, "").await["standings"].take();
            assert_eq!(each(&standings, "name"), json!(["Ada", "Cy", "Di"]));
            assert_ne!(standings[1]["paused"], true);
        }
        won("Bo")(&running.0, node).await;
    }
    while whole.1.expect("event").await["standings"][1]["name"] != "Cy" {}
    assert_eq!(late.log().matches("what this event showed").count(), 3);
}

/// The node goes straight from one live database to the other, so no request of its own fails.
#[tokio::test]
async fn an_instant_failover_brings_neither_the_old_time_nor_the_old_presence_along() {
    let site = Site::start();
    let Site { late, early, primary, .. } = &site;
    let mut table = Table::across(late, early, clock(600)).await;
    let mut waiting = late.enter(json!({"type": "create"})).await;
    table.play("44").await;
    let arena = Event::create(late, json!({"duration_s": 1800})).await;
    let mut entrant = arena.enter(late, "Ada").await;
    arena.start(late).await;
    let copy = primary.standby();
    copy.promote();
    // The copy still has someone whom their node has long forgotten.
    copy.sql(
        "INSERT INTO connect4.presence (room, node, spectators) SELECT '22222222', id, 1 FROM connect4.nodes",
    );
    let _spectator = late.watch(&waiting.room()).await;
    waiting.until(|state| state["spectators"] == 1).await;
    table.host.act(json!({"type": "resign"})).await;
    primary.sql("UPDATE connect4.service_clock SET now = now + 3600e6");
    let time_on = async |node: &Server| -> u64 {
        let health = node.get("/healthz").await;
        health.header("connect4-service-time").map_or(0, |time| time.parse().unwrap())
    };
    while entrant.expect("event").await["status"] != "over" {}
    // Just after a heartbeat, the old time has longest to do harm.
    let time = time_on(late).await;
    eventually("a heartbeat has passed", async || time_on(late).await > time).await;

    site.early_link.set(Link::Refuses);
    site.late_link.redirect(copy.address());
    assert_eq!(table.host.close_code().await, 1012);
    assert_eq!(entrant.close_code().await, 1012);
    assert_eq!(arena.read(late, "").await["status"], "running");
    let mut host = late.resume(&table.host.joined).await;
    assert_eq!(host.act(drop_in(1)).await["moves"], "441");

    site.early_link.redirect(copy.address());
    site.early_link.set(Link::WORKS);
    assert_eq!(table.guest.close_code().await, 1012);
    early.wait_for_health(200).await;
    early.watch(&waiting.room()).await.until(|state| state["spectators"] == 2).await;
    let leftovers = "SELECT (SELECT count(*) FROM connect4.presence WHERE room = '22222222')
        + (SELECT count(*) FROM connect4.nodes WHERE seen_at > 3600e6)";
    eventually("the old rows have gone", async || copy.sql(leftovers) == "0").await;
}

#[tokio::test]
async fn writes_that_wait_for_a_connection_do_not_land_on_the_copy() {
    let Site { late, early, late_link, early_link, primary } = &Site::start();
    let (mut game, mut talk) = (late.table(json!({})).await, late.table(json!({})).await);
    game.play("44").await;
    let copy = primary.standby();
    copy.promote();
    game.play("1").await;
    talk.host.act(chat("lost")).await;
    early_link.redirect(copy.address());
    eventually("it has noticed", async || early.log().contains("failed over")).await;
    early.wait_for_health(200).await;
    early.resume(&game.host.joined).await.act(drop_in(7)).await;
    early.resume(&talk.host.joined).await.act(chat("kept")).await;

    late_link.set(Link::Swallows);
    late_link.redirect(copy.address());
    // By the time of each answer, the node has read what was sent before the question.
    game.host.drain().await;
    game.guest.send(drop_in(2)).await;
    talk.guest.send(chat("unheard")).await;
    game.host.drain().await;
    late_link.set(Link::WORKS);
    is_sent_away(&mut game.guest).await;
    is_sent_away(&mut talk.guest).await;
    assert_eq!(early.watch(&game.room).await.state["moves"], "447");
    let log = early.resume(&talk.guest.joined).await.expect("chat_log").await;
    assert_eq!(each(&log["lines"], "text"), json!(["kept"]));
}

#[tokio::test]
async fn a_failover_that_loses_nothing_closes_no_socket() {
    let site = Site::start();
    let mut table = Table::across(&site.late, &site.early, clock(600)).await;
    table.host.act(chat("Good luck")).await;
    table.play("44").await;
    let copy = site.primary.standby();
    site.late_link.redirect(copy.address());
    eventually("it waits", async || site.late.get("/healthz").await.status == 503).await;
    site.fail_over(&copy).await;
    site.thaw().await;
    assert_eq!(table.play("12").await["moves"], "4412");
    assert!(!(site.late.log() + &site.early.log()).contains(LOSS));
}
