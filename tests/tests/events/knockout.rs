//! A knock-out from its bracket to its final.

use futures_util::future::join_all;

use super::*;

on_both_stores!(a_level_match_goes_on_and_a_round_that_is_built_on_stands []);

async fn a_level_match_goes_on_and_a_round_that_is_built_on_stands(rig: Rig) {
    let nodes @ [first, second] = rig.nodes();
    let event = Event::create(first, json!({"format": "knockout"})).await;
    let mut sockets = Vec::new();
    for (number, name) in ["Ada", "Bo", "Cy"].into_iter().enumerate() {
        sockets.push(event.enter(nodes[number % 2], name).await);
    }
    event.start(first).await;
    assert_eq!(second.socket().await.refusal(event.entry(json!({}))).await, "too_late");
    let disputed = next_game(&mut sockets[1]).await["room"].take();
    event.resign_games(second, &mut sockets).await;
    assert_eq!(event.set_points(first, &disputed, json!([0, 2])).await, "204");
    event.resign_games(second, &mut sockets).await;

    let view = event.until(first, "the match goes on", |it| it["games"] == 3).await;
    assert_eq!(
        view["bracket"],
        json!([[
            {"entrants": [1, null], "points": [0, 0], "winner": 1, "games": 0},
            {"entrants": [2, 3], "points": [2, 2], "winner": null, "games": 3, "corrected": true, "room": view["boards"][0]},
        ]])
    );
    let state = sockets[1].until(|state| state["room"] == view["boards"][0]).await;
    assert_eq!(state["clock"]["initial_s"], 300);
    for _ in 0..2 {
        event.resign_games(second, &mut sockets).await;
    }
    told(&mut sockets[2], |it| it["round"] == 2 && it["you"]["eliminated"] == true).await;
    assert_eq!(event.set_points(first, &disputed, json!([2, 0])).await, "409 too_late");

    // The top seed is withdrawn in the middle of the final.
    assert_eq!(next_game(&mut sockets[0]).await["clock"]["initial_s"], 600);
    let [ada, bo, _] = &mut sockets[..] else { unreachable!() };
    bo.until(|state| state["room"] == *ada.room()).await;
    play([ada, bo], "44").await;
    assert_eq!(event.order(second, "POST", "/entrants/1/withdraw").await, 204);
    let end = told(&mut sockets[0], |it| it["status"] == "over").await;
    let last = &end["bracket"][1][0];
    assert_eq!(last.get("corrected"), None);
    assert_eq!(
        json!([last["entrants"], last["winner"], last["decided_by"]]),
        json!([[1, 2], 2, "forfeit"])
    );
    assert_eq!(
        table(&end, &["name", "rank", "withdrawn"]),
        json!([["Bo", 1, null], ["Ada", 2, true], ["Cy", 3, null]])
    );
    let games = event.audit(first).await;
    assert_eq!(
        json!([games.len(), games[3]["tie_break"], games[4]["forfeit"]]),
        json!([5, true, "withdrawn"])
    );
}

#[tokio::test]
async fn a_message_leaves_out_the_widest_rounds_of_a_bracket() {
    let server = Server::start(&["--store", "memory"]);
    let event = Event::create(&server, json!({"format": "knockout"})).await;
    join_all((0..65).map(|_| event.enter(&server, "Bot"))).await;
    event.start(&server).await;
    let view = event.until(&server, "it has begun", |it| it["games"] == 1).await;
    assert_eq!((view["bracket"][0].as_array().unwrap().len(), &view["rounds"]), (64, &json!(7)));
    assert_eq!(told(&mut event.follow(&server).await, |_| true).await["bracket"], json!([[]]));
}
