//! Events under other rules.

use super::*;

on_both_stores! {
    points_and_removals_follow_the_person_through_a_swap [],
    an_arena_plays_each_balanced_opening_from_both_sides [],
}

async fn points_and_removals_follow_the_person_through_a_swap(mut rig: Rig) {
    let rules = json!({"columns": 9, "rows": 9, "pop_out": false, "start": "swap"});
    let event = Event::create(
        rig.nodes()[0],
        json!({"format": "round_robin", "rest_s": 60, "rules": rules}),
    )
    .await;
    let (mut ann, mut bob) =
        (event.enter(rig.nodes()[0], "Ann").await, event.enter(rig.nodes()[1], "Bob").await);
    event.start(rig.nodes()[0]).await;
    assert_eq!(next_game(&mut ann).await["rules"], rules);
    next_game(&mut bob).await;
    ann.act(json!({"type": "move", "column": 9})).await;
    bob.act(json!({"type": "swap"})).await;
    assert_eq!(event.read(rig.nodes()[1], "/games").await["games"][0]["entrants"], json!([2, 1]));
    assert_eq!(ann.act(json!({"type": "resign"})).await["result"]["winner"], 1);
    event.until(rig.nodes()[0], "the game counts", |it| it["playing"] == 0).await;

    rig.kill_and_restart();
    let view = event.read(rig.nodes()[1], "").await;
    assert_eq!(
        (&view["rules"], each(&view["standings"], "/name")),
        (&rules, json!(["Bob", "Ann"]))
    );
    let game = event.audit(rig.nodes()[1]).await.remove(0);
    assert_eq!(
        json!([game["moves"], game["swapped"], game["entrants"]]),
        json!(["9", true, [2, 1]])
    );
    let csv = rig.nodes()[1].get(&event.path("/games.csv")).await;
    assert!(csv.text().contains(",2,Bob,1,Ann,2,0,resign,9,false,false,9x9,false,swap,0,true"));
    assert_eq!(event.order(rig.nodes()[0], "DELETE", "/entrants/1").await, 204);
    let replay = rig.nodes()[0].get(&format!("/api/rooms/{}/games/1", ann.room())).await.json();
    assert_eq!(replay["players"], json!(["Bob", "Guest"]));
}

async fn an_arena_plays_each_balanced_opening_from_both_sides(rig: Rig) {
    let event = Event::create(rig.nodes()[0], json!({"rules": {"start": "balanced"}})).await;
    let (mut ann, _bob) =
        (event.enter(rig.nodes()[0], "Ann").await, event.enter(rig.nodes()[1], "Bob").await);
    event.start(rig.nodes()[0]).await;
    let mut games = Vec::new();
    for _ in 0..4 {
        let state = next_game(&mut ann).await;
        assert_eq!(json!([state["opening"], state["first_move"]["seat"]]), json!([6, 1]));
        games.push((state["moves"].clone(), ann.joined["seat"].clone()));
        ann.send(json!({"type": "resign", "in_room": state["room"]})).await;
    }
    for pair in games.chunks(2) {
        assert!(pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1, "{games:?}");
    }
    assert_ne!(games[1].0, games[2].0);
}
