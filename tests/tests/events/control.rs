//! Names that are corrected, entrants who withdraw, and those who never come.

use super::*;

const KEY: &str = "the-secret-key-of-a-phone";
const OTHER: &str = "the-secret-key-of-a-laptop";

on_both_stores!(
    an_entry_can_be_corrected_and_withdrawn_until_the_start ["--limit-exempt", "none"],
    two_who_are_absent_score_nothing ["--first-move-s", "1"],
    a_limit_on_games_makes_nobody_absent ["--first-move-s", "1", "--limit-exempt", "none", "--pairing-rate", "1/h"],
    a_crash_makes_nobody_absent [],
    devices_that_are_linked_become_one_entrant [],
);

async fn an_entry_can_be_corrected_and_withdrawn_until_the_start(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"format": "round_robin"})).await;
    let (mut ada, mut bo) = (event.enter(first, "Aad").await, event.enter(second, "Ob").await);
    let names = async || each(&event.read(first, "").await["standings"], "/name");
    assert_eq!(event.enter_on(&mut ada, json!({"name": "Ada"})).await, entered(&ada));
    let token = entered(&bo)["token"].take();
    event.enter_on(&mut bo, json!({"name": "Bo", "token": token})).await;
    event.enter_on(&mut bo, json!({"name": "Ob", "token": token, "only_resume": true})).await;
    assert_eq!(names().await, json!(["Ada", "Bo"]));

    let withdraw = json!({"type": "withdraw"});
    ada.send(withdraw.clone()).await;
    assert_eq!(event.order(first, "POST", "/entrants/2/withdraw").await, 204);
    assert_eq!(event.order(first, "POST", "/entrants/3/withdraw").await, 404);
    for socket in [&mut ada, &mut bo] {
        assert_eq!(socket.expect("event_left").await["reason"], "withdrawn");
        assert_eq!(socket.refusal(withdraw.clone()).await, "not_entered");
    }
    assert!(names().await == json!([]) && !rig.stores("Ada"));
    assert_eq!(event.enter_on(&mut ada, json!({"name": "Ada"})).await["entrant"], 3);
    let token =
        event.enter_on(&mut bo, json!({"name": "Bo", "token": token})).await["token"].take();

    event.start(second).await;
    event.enter_on(&mut bo, json!({"name": "Late change", "token": token})).await;
    for (entrant, name, answer) in [
        (3, "=Ada".into(), "204"),
        (1, "A".into(), "404 no_entrant"),
        (4, "x".repeat(25), "400 bad_request"),
    ] {
        assert_eq!(
            event.put(second, &format!("/entrants/{entrant}/name"), json!({"name": name})).await,
            answer
        );
    }
    assert_eq!(names().await, json!(["=Ada", "Bo"]));
}

async fn two_who_are_absent_score_nothing(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"format": "swiss", "rounds": 1})).await;
    drop((event.enter(first, "Ada").await, event.enter(second, "Bo").await));
    for node in [first, second] {
        event
            .until(node, "both have gone", |it| table(it, &["absent"]) == json!([[true], [true]]))
            .await;
    }
    event.start(first).await;
    let end = event.until(second, "it is over", |it| it["status"] == "over").await;
    assert_eq!(table(&end, &["points", "unplayed"]), json!([[0, true], [0, true]]));
    let games = json!(event.audit(first).await);
    assert_eq!(each(&games, "/forfeit"), json!(["both_absent", "both_absent"]));
    assert_eq!(each(&games, "/result/winner"), json!([null, null]));
}

async fn a_limit_on_games_makes_nobody_absent(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({})).await;
    let _sockets = (event.enter(first, "Ada").await, event.enter(second, "Bo").await);
    event.start(first).await;
    event.until(first, "a game has ended", |it| it["games"] == 1 && it["playing"] == 0).await;
    for node in [first, second] {
        let rows = table(&event.read(node, "").await, &["name", "points", "absent"]);
        assert_eq!(rows, json!([["Bo", 2, null], ["Ada", 0, null]]));
    }
}

async fn a_crash_makes_nobody_absent(mut rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"format": "swiss", "rest_s": 60})).await;
    let (_ada, mut bo) = (event.enter(first, "Ada").await, event.enter(second, "Bo").await);
    event.start(first).await;
    next_game(&mut bo).await;
    // This is what a crash leaves just after Ada has missed her first move.
    rig.kill();
    rig.run("INSERT INTO pending_results (event, number, moves, winner, reason) SELECT event, number, '', 2, 'abandoned' FROM pairings");
    if rig.is_on_postgres() {
        rig.run("DELETE FROM crowds");
    }
    rig.kill_and_restart();
    let [first, second] = rig.nodes();
    assert_eq!(event.read(first, "").await["playing"], 1);
    let mut back = second.socket().await;
    event.enter_on(&mut back, json!({"token": entered(&bo)["token"]})).await;
    assert_eq!(told(&mut back, |it| it["playing"] == 0).await["you"]["points"], 2);
}

async fn devices_that_are_linked_become_one_entrant(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({})).await;
    let (mut phone, mut laptop) = (device(first, KEY).await, device(second, OTHER).await);
    for socket in [&mut phone, &mut laptop] {
        event.enter_on(socket, json!({"name": "Bob"})).await;
    }
    assert_eq!(first.call("POST", "/api/me/merge", OTHER, json!({"key": KEY})).await.status, 204);
    assert_eq!(each(&event.read(second, "").await["standings"], "/name"), json!(["Bob"]));
    assert_eq!(laptop.expect("event_left").await["reason"], "merged");
    assert_eq!(event.enter_on(&mut laptop, json!({"only_resume": true})).await["entrant"], 1);
}

#[tokio::test]
async fn generated_names_cannot_be_typed_over() {
    let server = Server::start(&[]);
    let event = Event::create(&server, json!({"names": "generated"})).await;
    let mut ada = event.enter(&server, "Typed").await;
    event.enter_on(&mut ada, json!({"name": "Typed"})).await;
    assert_eq!(
        event.put(&server, "/entrants/1/name", json!({"name": "Typed"})).await,
        "400 not_allowed"
    );
    assert!(!event.read(&server, "").await.to_string().contains("Typed"));
}
