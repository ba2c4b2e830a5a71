//! An arena from its making to its standings.

use connect4_tests::{TIE, WIN};

use super::*;

on_both_stores!(
    an_arena_runs_from_entry_to_standings [],
    a_missed_first_move_loses_and_pauses ["--first-move-s", "2"],
);

async fn an_arena_runs_from_entry_to_standings(mut rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"name": "Café cup", "duration_s": 3600})).await;
    let mut projector = event.follow(second).await;
    let (mut zoe, mut bo) = (event.enter(first, "Zoë").await, event.enter(second, "=1+1").await);
    assert_eq!(told(&mut bo, |_| true).await["you"]["waiting"], "start");
    told(&mut projector, |it| it["entrants"] == 2 && it["status"] == "waiting").await;

    event.start(second).await;
    let (state, _) = (next_game(&mut zoe).await, next_game(&mut bo).await);
    let room = zoe.room();
    assert_eq!((&state["event"], &state["chat"]), (&json!(event.code), &json!(false)));
    assert_eq!(each(&state["players"], "/name"), json!(["Zoë", "=1+1"]));
    assert_eq!(state["first_move"]["seat"], 1);
    for kind in ["draw", "restart", "abort", "chat", "rename"] {
        let message = json!({"type": kind, "text": "Hi", "name": "Other"});
        assert_eq!(zoe.refusal(message).await, "not_allowed", "{kind}");
    }
    assert_eq!(first.get("/api/rooms").await.json()["rooms"], json!([]));
    told(&mut projector, |it| it["boards"] == json!([room])).await;

    // A latecomer waits for an opponent, and is preferred to a rematch.
    let mut cy = event.enter(first, "zoë").await;
    let you = told(&mut cy, |_| true).await["you"].take();
    assert_eq!((&you["name"], &you["waiting"]), (&json!("zoë 2"), &json!("opponent")));
    bo.act(json!({"type": "pause", "paused": true})).await;
    play([&mut zoe, &mut bo], WIN).await;
    next_game(&mut zoe).await;
    next_game(&mut cy).await;
    assert_eq!((cy.room(), &cy.joined["seat"]), (zoe.room(), &json!(1)));
    told(&mut bo, |it| it["you"]["waiting"] == "paused" && it["you"]["last_room"] == *room).await;

    // The game in play goes on after the end, through a crash, and counts.
    play([&mut zoe, &mut cy], &TIE[..2]).await;
    assert_eq!(event.order(first, "POST", "/end").await, 204);
    let games = event.read(second, "/games").await["games"].take();
    assert_eq!(
        (each(&games, "/moves"), &games[1]["result"]),
        (json!([WIN, &TIE[..2]]), &Value::Null)
    );
    let tokens = [&zoe, &cy].map(|socket| entered(socket)["token"].take());
    rig.kill_and_restart();
    let [first, second] = rig.nodes();
    assert_eq!(event.read(first, "").await["finishing"], true);
    let (mut zoe, mut cy) = (second.socket().await, first.socket().await);
    assert_eq!(zoe.refusal(event.entry(json!({}))).await, "too_late");
    for (socket, token) in [&mut zoe, &mut cy].into_iter().zip(tokens) {
        event.enter_on(socket, json!({"token": token})).await;
        assert_eq!(next_game(socket).await["moves"], TIE[..2]);
    }
    for (ply, column) in TIE.char_indices().skip(2) {
        let mover = if ply % 2 == 0 { &mut cy } else { &mut zoe };
        mover.until(|state| state["moves"] == TIE[..ply]).await;
        mover.send(json!({"type": "move", "column": column.to_digit(10)})).await;
    }
    let last = told(&mut cy, |it| it["status"] == "over").await;
    assert_eq!(each(&last["standings"], "/points"), json!([3, 1, 0]));
    assert_eq!(event.read(second, "").await["standings"], last["standings"]);

    let games = event.audit(second).await;
    assert_eq!(each(&json!(games), "/entrants"), json!([[1, 2], [3, 1]]));
    assert_eq!(second.get(games[0]["replay"].as_str().unwrap()).await.status, 200);
    let page = event.read(first, "/games?limit=1").await;
    let rest =
        event.read(first, &format!("/games?before={}", page["next"].as_str().unwrap())).await;
    assert_eq!((&page["games"], &rest["games"]), (&json!([games[0]]), &json!([games[1]])));
    let date = column(first, &event.path("/standings.csv"), "date").await.remove(0);
    assert!(date.starts_with("20") && date.ends_with('Z'), "{date}");
    let code = column(first, &event.path("/standings.csv"), "event").await.remove(0);
    assert_eq!(code.trim_start_matches('\''), event.code);
    let heading = format!("{code},Café cup,{date}");
    assert_eq!(
        first.get(&event.path("/standings.csv")).await.text(),
        format!(
            "\u{feff}rank,entrant,name,points,won,tied,lost,sonneborn_berger,bot,\
             member,withdrawn,event,event_name,date\r\n\
             1,1,Zoë,3,1,1,0,1,false,1,false,{heading}\r\n\
             2,3,zoë 2,1,0,1,0,3,false,3,false,{heading}\r\n\
             3,2,\"'=1+1\",0,0,0,1,0,false,2,false,{heading}\r\n"
        )
    );
    let csv = first.get(&event.path("/games.csv")).await;
    assert_eq!(
        csv.text().lines().nth(1).unwrap(),
        format!(
            "{room},,1,Zoë,2,\"'=1+1\",2,0,four,4 4 5 5 6 6 7,false,false,7x6,false,empty,0,false,\
             1,2,,false,{heading}"
        )
    );
    assert_eq!(rig.query(&["count(*)"], "pending_results"), ["0"]);
}

async fn a_missed_first_move_loses_and_pauses(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({})).await;
    let (mut ada, mut bo) = (event.enter(first, "Ada").await, event.enter(second, "Bo").await);
    drop(event.enter(second, "Gone").await);
    for node in [first, second] {
        event.until(node, "one has gone", |it| it["standings"][2]["absent"] == true).await;
    }
    event.start(first).await;
    next_game(&mut bo).await;
    let result = bo.until(|state| state["status"] == "over").await["result"].take();
    assert_eq!((&result["winner"], &result["reason"]), (&json!(2), &json!("abandoned")));
    told(&mut ada, |it| it["you"]["waiting"] == "paused" && it["you"]["lost"] == 1).await;

    let _cy = event.enter(second, "Cy").await;
    next_game(&mut bo).await;
    let _di = event.enter(second, "Di").await;
    ada.send(json!({"type": "pause", "paused": false})).await;
    next_game(&mut ada).await;
    let games = event.read(second, "/games").await["games"].take();
    assert!(!each(&games, "/entrants").to_string().contains('3'), "the absent are not paired");
}

#[tokio::test]
async fn an_outage_uses_up_none_of_an_arena_and_it_ends_with_nobody_there() {
    let mut server = Server::start(&[]);
    let event = Event::create(&server, json!({"duration_s": 4})).await;
    event.start(&server).await;
    server.kill();
    tokio::time::sleep(std::time::Duration::from_millis(4500)).await;
    let status = |server: &Server| {
        server
            .open_store()
            .query_row("SELECT status FROM events", [], |row| row.get::<_, String>(0))
    };
    server.restart();
    assert!(event.read(&server, "").await["ends_in_ms"].as_u64() > Some(0));
    server.restart();
    eventually("it has ended by itself", async || status(&server).unwrap() == "over").await;
}

#[tokio::test]
async fn a_message_has_the_top_hundred_and_ones_own_row() {
    let server = Server::start(&[]);
    let event = Event::create(&server, json!({})).await;
    let crowd = futures_util::future::join_all((0..110).map(|_| event.enter(&server, "Bot"))).await;
    let mut last = event.enter(&server, "Last").await;
    let message = told(&mut last, |_| true).await;
    let rows = message["standings"].as_array().unwrap();
    assert_eq!((rows.len(), &rows[100]["name"]), (101, &json!("Last")));
    assert_eq!((&message["entrants"], &message["you"]["entrant"]), (&json!(111), &json!(111)));
    let followed = told(&mut event.follow(&server).await, |_| true).await;
    assert_eq!((followed["standings"].as_array().unwrap().len(), followed.get("you")), (100, None));
    assert_eq!(
        event.read(&server, "").await["standings"].as_array().unwrap().len(),
        crowd.len() + 1
    );
}

#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn a_result_is_shown_before_the_next_game_though_news_of_it_is_late() {
    let rig = Rig::cluster(&["--poll-s", "3600"]);
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({})).await;
    let (mut ada, mut bo) = (event.enter(first, "Ada").await, event.enter(second, "Bo").await);
    event.start(first).await;
    for socket in [&mut ada, &mut bo] {
        next_game(socket).await;
    }
    play([&mut ada, &mut bo], "44").await;
    // News of a room goes only to the nodes that have a row for it.
    eventually("both are here", async || rig.query(&["count(*)"], "presence") == ["2"]).await;
    rig.run("DELETE FROM presence");
    ada.send(json!({"type": "resign"})).await;
    bo.expect("joined").await;
    let last_state = bo.history.iter().rfind(|it| it["type"] == "state").unwrap();
    assert_eq!(last_state["result"]["reason"], "resign");
}
