//! A Swiss with a latecomer, a leaver and a disputed game.

use super::*;

on_both_stores!(a_swiss_runs_under_its_organisers_control []);

async fn a_swiss_runs_under_its_organisers_control(mut rig: Rig) {
    let nodes @ [first, second] = rig.nodes();
    let event = Event::create(first, json!({"format": "swiss", "rounds": 3})).await;
    let mut sockets = Vec::new();
    for (number, name) in ["Ada", "Bo", "Cy", "Di", "Ed"].into_iter().enumerate() {
        sockets.push(event.enter(nodes[number % 2], name).await);
    }
    event.start(second).await;
    let you = told(&mut sockets[4], |it| it["round"] == 1).await["you"].take();
    assert_eq!(json!([you["waiting"], you["points"], you["bye"]]), json!(["bye", 4, 1]));
    event.resign_games(first, &mut sockets).await;

    // The games in play go on through a hold, and no others start.
    let boards = event.until(first, "second games", |it| it["playing"] == 2).await["boards"].take();
    assert_eq!(event.order(second, "POST", "/hold").await, 204);
    assert_eq!(event.set_points(first, &boards[0], json!([1, 1])).await, "409 too_early");
    event.resign_games(first, &mut sockets).await;
    told(&mut sockets[0], |it| it["held"] == true && it["you"]["waiting"] == "held").await;
    sockets.push(event.enter(second, "Late").await);
    sockets[3].send(json!({"type": "withdraw"})).await;
    told(&mut sockets[3], |it| it["you"]["withdrawn"] == true && it["you"]["waiting"] == "end")
        .await;

    // Bo has the first seat in their second game against Ada.
    for points in [json!([3, 0]), json!([-1, 0]), json!([2]), json!(null)] {
        assert_eq!(event.set_points(first, &boards[0], points).await, "400 bad_request");
    }
    assert_eq!(event.set_points(first, &json!(event.code), json!([2, 0])).await, "404 no_game");
    assert_eq!(event.set_points(second, &boards[0], json!([2, 1])).await, "204");
    told(&mut sockets[2], |it| it["corrections"] == 1).await;

    let tokens = Vec::from_iter(sockets.iter().map(|socket| entered(socket)["token"].take()));
    rig.kill_and_restart();
    let nodes @ [first, second] = rig.nodes();
    let view = event.read(first, "").await;
    assert_eq!(json!([view["held"], view["games"], view["entry_open"]]), json!([true, 4, true]));
    assert_eq!(
        table(&view, &["name", "points"]),
        json!([["Cy", 4], ["Ed", 4], ["Ada", 3], ["Bo", 2], ["Di", 0], ["Late", 0]])
    );
    for (number, token) in tokens.into_iter().enumerate() {
        sockets[number] = nodes[number % 2].socket().await;
        event.enter_on(&mut sockets[number], json!({"token": token})).await;
    }
    assert_eq!(event.order(first, "POST", "/resume").await, 204);
    event.resign_games(second, &mut sockets).await;
    assert_eq!(first.socket().await.refusal(event.entry(json!({}))).await, "too_late");
    while event.resign_games(second, &mut sockets).await {}

    let games = event.audit(first).await;
    assert_eq!(each(&json!(games), "/round"), json!([1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]));
    let seats = Vec::from_iter(games.iter().map(|it| it["entrants"].to_string()));
    assert_eq!(std::collections::HashSet::<_>::from_iter(&seats).len(), 12, "no opponent twice");
    assert!(seats[4..].iter().all(|it| !it.contains('4')), "the leaver is not paired");
    assert_eq!(json!([games[2]["points"], games[2]["corrected"]]), json!([[2, 1], true]));
    for (name, cell) in [("points_1", "2"), ("points_2", "1"), ("corrected", "true")] {
        assert_eq!(column(second, &event.path("/games.csv"), name).await[2], cell);
    }
}
