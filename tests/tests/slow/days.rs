use super::*;

on_both_stores! {
    days_run_once_both_have_moved_with_one_reminder_and_then_lose pushing(),
}

async fn days_run_once_both_have_moved_with_one_reminder_and_then_lose(mut rig: Rig) {
    let mut early = subscribe(rig.nodes()[0], ADA).await;
    let mut table = game(&rig, [ADA, BO], json!({"patient": true, "days": 3})).await;
    let state = table.play("4").await;
    assert_eq!((&state["days"], state.get("move_by")), (&json!(3), None));
    assert_eq!(table.play("453").await["move_by"]["seat"], 1);
    assert_eq!(table.guest.refusal(kind("claim")).await, "too_early");
    let (mut late, mut merged) =
        (subscribe(rig.nodes()[1], ADA).await, subscribe(rig.nodes()[1], CY).await);
    rig.nodes()[0].call("POST", "/api/me/merge", ADA, json!({"key": CY})).await;
    let path = format!("/api/rooms/{}", table.room);
    let hours = |ms: &Value| ms.as_u64().unwrap().div_ceil(HOUR_MS);
    let changed_at = me(rig.nodes()[0], BO, "").await["rooms"][0]["changed_at"].take();
    settle(&rig).await;

    serve_for_hours(&mut rig, 49);
    for browser in [&mut early, &mut late, &mut merged] {
        let notice = browser.notice().await;
        assert_eq!(
            json!([notice["kind"], notice["room"], notice["name"]]),
            json!(["deadline", table.room, "Bo"])
        );
        assert!((23..=24).contains(&hours(&notice["in_ms"])), "{notice}");
    }
    eventually("it is sent once", async || rig.query(&["id"], "notices").is_empty()).await;
    let seat = me(rig.nodes()[1], BO, "").await["rooms"][0].take();
    assert!((23..=24).contains(&hours(&seat["state"]["move_by"]["in_ms"])));
    assert_eq!(seat["changed_at"], changed_at);

    serve_for_hours(&mut rig, 24);
    let games = async || me(rig.nodes()[1], BO, "/games").await["games"].take();
    eventually("the game is lost with nobody there", async || games().await != json!([])).await;
    let game = rig.nodes()[0].get(&format!("{path}/games/1")).await.json();
    assert_eq!(
        json!([game["result"], game["days"]]),
        json!([{"winner": 2, "reason": "time", "line": []}, 3])
    );
    assert!(early.has_nothing() && late.has_nothing());
}

#[tokio::test]
async fn wrong_days_are_refused_with_their_cause() {
    let server = Server::start(&[]);
    let mut socket = server.socket().await;
    for (patient, days, cause) in [
        (true, json!(0), "1 to 14"),
        (true, json!(15), "1 to 14"),
        (true, json!(1.5), "1 to 14"),
        (false, json!(3), "patient"),
    ] {
        let error =
            socket.attempt(json!({"type": "create", "patient": patient, "days": days})).await;
        assert!(
            error["code"] == "bad_message" && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
}
