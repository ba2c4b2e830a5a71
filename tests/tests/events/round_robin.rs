//! A round robin, with someone who is removed on the way.

use super::*;

on_both_stores!(everyone_meets_everyone_twice []);

async fn everyone_meets_everyone_twice(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"format": "round_robin"})).await;
    let mut ada = event.enter(first, "Ada").await;
    assert_eq!(event.order(second, "POST", "/start").await, 409);
    let (mut bo, mut rude) = (event.enter(second, "Bo").await, event.enter(second, "Rude").await);
    assert_eq!(ada.refusal(json!({"type": "pause", "paused": true})).await, "not_allowed");
    event.start(second).await;
    assert_eq!(first.socket().await.refusal(event.entry(json!({}))).await, "too_late");

    let message = told(&mut ada, |it| it["you"]["waiting"] == "bye").await;
    assert_eq!((&message["round"], &message["rounds"]), (&json!(1), &json!(6)));
    next_game(&mut bo).await;
    next_game(&mut rude).await;
    assert_eq!(event.order(first, "DELETE", "/entrants/3").await, 204);
    assert_eq!(rude.expect("event_left").await["reason"], "removed");
    let token = entered(&rude)["token"].take();
    let seat = json!({"type": "join", "room": rude.room(), "token": token});
    assert_eq!(first.socket().await.refusal(seat).await, "bad_token");
    assert_eq!(rude.refusal(event.entry(json!({"token": token}))).await, "bad_token");

    // Bo resigns both games against Ada, and nobody waits for the removed entrant.
    for _ in 0..2 {
        while !each(&next_game(&mut bo).await["players"], "/name").to_string().contains("Ada") {}
        bo.act(json!({"type": "resign"})).await;
    }
    let standings = told(&mut ada, |it| it["status"] == "over").await["standings"].take();
    assert_eq!(each(&standings, "/name"), json!(["Ada", "Bo"]));
    assert_eq!(each(&standings, "/points"), json!([4, 0]));
    let games = json!(event.audit(second).await);
    assert_eq!(each(&games, "/entrants"), json!([[2, 3], [1, 2], [2, 1]]));
    assert_eq!(each(&games, "/round"), json!([1, 3, 5]));
    assert_eq!(json!([games[0]["forfeit"], games[0]["annulled"]]), json!(["removed", true]));
    assert_eq!(
        column(first, &event.path("/games.csv"), "name_2").await,
        ["Removed entrant", "Bo", "Ada"]
    );
    assert!(!rig.stores("Rude"));
}
