use super::*;
use crate::events::Event;

on_both_stores! {
    a_result_moves_both_ratings_on_its_own_board [],
    a_history_has_the_last_32_games_and_ever_fewer_before [],
    only_two_people_or_two_bots_are_rated_and_they_play_to_a_result [],
    an_event_rates_the_games_that_are_played ["--first-move-s", "2"],
    only_an_entrants_own_withdrawal_is_rated_and_no_override_is [],
    in_an_event_an_erasure_is_a_rated_loss_and_a_removal_is_not [],
    a_merge_keeps_the_longer_record_and_an_erasure_keeps_the_opponents_win [],
    each_result_counts_that_falls_inside_a_merge [],
}

fn provisional(rating: i32) -> Value {
    json!({"rating": rating, "provisional": true})
}

async fn a_result_moves_both_ratings_on_its_own_board(rig: Rig) {
    let [here, there] = rig.nodes();
    let mut table = rated_game(rig.nodes(), ["ada", "bo"]).await;
    assert_eq!(table.host.state["rated"], true);
    assert_eq!(table.host.state["ratings"], json!([provisional(1500), provisional(1500)]));
    let moved = json!([
        {"rating": 1662, "provisional": true, "change": 162},
        {"rating": 1338, "provisional": true, "change": -162},
    ]);
    assert_eq!(table.play("4455667").await["ratings"], moved);
    let own =
        json!({"board": "7x6", "rating": 1338, "deviation": 290, "provisional": true, "games": 1});
    assert_eq!(ratings_of(here, "bo").await, json!([own]));
    assert_eq!(
        there.get(&format!("/api/rooms/{}/games/1", table.room)).await.json()["ratings"],
        moved
    );
    assert_eq!(me(here, &key("bo"), "").await["opponents"][0]["settings"], json!({"rated": true}));
    let csv = here.call("GET", "/api/me/games.csv", &key("bo"), Value::Null).await;
    assert!(csv.text().ends_with(",true,1338,-162\r\n"), "{}", csv.text());

    // A rematch shows what a game elsewhere has done meanwhile, and the seats have changed.
    let elsewhere = win(&rig, ["ada", "cy"]).await["ratings"][0]["rating"].as_i64().unwrap();
    let rematch = json!([provisional(1338), provisional(elsewhere as i32)]);
    assert_eq!(table.restart().await["ratings"], rematch);
    table.host.send(kind("abort")).await;
    assert_eq!(result_on(&mut table.guest).await["ratings"], rematch);
    assert_eq!(ratings_of(there, "bo").await, json!([own]));

    let options = json!({"first": "guest", "rules": {"columns": 8, "pop_out": true}});
    let mut table = seat(person(here, "bo").await, person(there, "ada").await, options).await;
    table.host.send(kind("resign")).await;
    assert_eq!(result_on(&mut table.host).await["ratings"], moved);
    let ratings = ratings_of(there, "ada").await;
    assert_eq!(
        (each(&ratings, "/board"), each(&ratings, "/games")),
        (json!(["7x6", "8x6"]), json!([2, 1]))
    );
    assert_eq!(ratings[1]["pop_out"], true);
    assert_eq!(each(&career_of(here, "ada").await["history"], "/rating"), json!([1662, elsewhere]));

    let mut unrated = Table::across(here, there, json!({})).await;
    let state = unrated.play("4455667").await;
    assert_eq!((state.get("rated"), state.get("ratings")), (None, None));
}

async fn a_history_has_the_last_32_games_and_ever_fewer_before(rig: Rig) {
    let mut kept = Vec::new();
    for game in 1..=70_u32 {
        let (names, seat) = if game % 3 == 0 { (["bo", "ada"], 1) } else { (["ada", "bo"], 0) };
        let rating = win(&rig, names).await["ratings"][seat]["rating"].take();
        if game > 38 || game % 4 == 0 || game % 2 == 0 && game > 6 {
            kept.push(rating);
        }
    }
    assert_eq!(each(&career_of(rig.nodes()[0], "ada").await["history"], "/rating"), json!(kept));
}

async fn only_two_people_or_two_bots_are_rated_and_they_play_to_a_result(rig: Rig) {
    let [here, there] = rig.nodes();
    let [create, quick] = ["create", "quick"].map(|it| json!({"type": it, "rated": true}));
    let (mut keyless, mut ada, mut hal) =
        (there.socket().await, person(here, "ada").await, bot(there, "hal").await);
    assert_eq!(keyless.refusal(create.clone()).await, "not_allowed");
    assert_eq!(keyless.refusal(quick.clone()).await, "not_allowed");
    assert_eq!(ada.enter(create.clone()).await["ratings"], json!([provisional(1500), null]));
    let join = json!({"type": "join", "room": ada.room()});
    assert_eq!(keyless.refusal(join.clone()).await, "not_allowed");
    assert_eq!(hal.refusal(join.clone()).await, "not_allowed");
    assert_eq!(bot(there, "ada").await.refusal(join.clone()).await, "not_allowed");
    assert_eq!(person(there, "ada").await.enter(join).await["status"], "waiting");
    hal.enter(create).await;
    assert_eq!(ada.refusal(json!({"type": "join", "room": hal.room()})).await, "not_allowed");

    let mut table = rated_game(rig.nodes(), ["ada", "bo"]).await;
    table.play("44").await;
    for undo in ["restart", "takeback"] {
        assert_eq!(table.guest.refusal(kind(undo)).await, "not_allowed");
    }

    // Four wait, since each wants another game or is the same player.
    let mut twin = person(there, "ada").await;
    assert_eq!(keyless.enter(kind("quick")).await["status"], "waiting");
    for socket in [&mut ada, &mut hal, &mut twin] {
        assert_eq!(socket.enter(quick.clone()).await["status"], "waiting");
    }
    let lobby = here.get("/api/rooms").await.json()["rooms"].take();
    assert_eq!(lobby.as_array().unwrap().iter().filter(|it| it["rated"] == true).count(), 3);
    assert_eq!(person(there, "bo").await.enter(quick.clone()).await["room"], ada.room());
    let mut marvin = bot(here, "marvin").await;
    assert_eq!(marvin.enter(quick).await["room"], hal.room());
    marvin.send(kind("resign")).await;
    result_on(&mut marvin).await;
    let ratings = ratings_of(here, "hal").await;
    assert_eq!((&ratings[0]["bot"], &ratings[0]["rating"]), (&json!(true), &json!(1662)));
}

async fn an_event_rates_the_games_that_are_played(rig: Rig) {
    let [here, there] = rig.nodes();
    let event = Event::create(here, json!({"format": "round_robin", "rated": true})).await;
    assert_eq!(event.read(there, "").await["rated"], true);
    let (entry, mut ada, mut bo) =
        (event.entry(json!({})), person(here, "ada").await, person(there, "bo").await);
    assert_eq!(there.socket().await.refusal(entry.clone()).await, "not_allowed");
    for socket in [&mut ada, &mut bo] {
        socket.send(entry.clone()).await;
        socket.expect("entered").await;
    }
    assert_eq!(bot(there, "hal").await.refusal(entry).await, "not_allowed");
    event.start(here).await;
    let state = bo.until(|state| state["status"] == "playing").await;
    assert_eq!(state["ratings"], json!([provisional(1500), provisional(1500)]));
    bo.send(kind("resign")).await;
    // Nobody moves in the second game.
    event.until(here, "it is over", |view| view["status"] == "over").await;
    let ratings = ratings_of(there, "ada").await;
    assert_eq!((&ratings[0]["rating"], &ratings[0]["games"]), (&json!(1662), &json!(1)));
}

async fn only_an_entrants_own_withdrawal_is_rated_and_no_override_is(rig: Rig) {
    let [here, there] = rig.nodes();
    let swiss = Event::create(here, json!({"format": "swiss", "rounds": 1, "rated": true})).await;
    let knockout = swiss.next(there, json!({"format": "knockout"})).await;
    for (event, is_own_wish) in [(swiss, true), (knockout, false)] {
        let (mut ada, mut bo) = (person(here, "ada").await, person(there, "bo").await);
        for socket in [&mut ada, &mut bo] {
            socket.act(event.entry(json!({}))).await;
        }
        event.start(here).await;
        for (socket, moves) in [(&mut ada, ""), (&mut bo, "4")] {
            assert_eq!(socket.until(|state| state["moves"] == moves).await["rated"], true);
            socket.act(json!({"type": "move", "column": 4})).await;
        }
        if is_own_wish {
            bo.act(kind("withdraw")).await;
        } else {
            assert_eq!(event.order(there, "POST", "/entrants/2/withdraw").await, 204);
        }
        event.until(here, "it is over", |view| view["status"] == "over").await;
        assert_eq!(event.set_points(here, &json!(ada.room()), json!([0, 2])).await, "204");
        for (name, rating) in [("ada", 1662), ("bo", 1338)] {
            let ratings = ratings_of(there, name).await;
            assert_eq!(json!([ratings[0]["rating"], ratings[0]["games"]]), json!([rating, 1]));
        }
    }
}

async fn in_an_event_an_erasure_is_a_rated_loss_and_a_removal_is_not(rig: Rig) {
    let [here, there] = rig.nodes();
    for (is_erased, ratings) in [(false, json!([])), (true, json!([1662]))] {
        let event = Event::create(here, json!({"format": "knockout", "rated": true})).await;
        let (mut ada, mut bo) = (person(here, "ada").await, person(there, "bo").await);
        for socket in [&mut ada, &mut bo] {
            socket.act(event.entry(json!({}))).await;
        }
        event.start(here).await;
        bo.until(|state| state["status"] == "playing").await;
        let status = match is_erased {
            true => there.call("DELETE", "/api/me", &key("bo"), Value::Null).await.status,
            false => event.order(there, "DELETE", "/entrants/2").await,
        };
        assert_eq!(status, 204);
        event.until(here, "it is over", |view| view["status"] == "over").await;
        assert_eq!(each(&ratings_of(here, "ada").await, "/rating"), ratings);
    }
}

async fn a_merge_keeps_the_longer_record_and_an_erasure_keeps_the_opponents_win(rig: Rig) {
    let [here, there] = rig.nodes();
    win(&rig, ["new", "cy"]).await;
    win(&rig, ["cy", "old"]).await;
    win(&rig, ["cy", "old"]).await;
    let large = json!({"rules": {"columns": 9}});
    let mut table = seat(person(here, "new").await, person(there, "cy").await, large).await;
    table.guest.send(kind("resign")).await;
    result_on(&mut table.guest).await;
    let listing = json!({"name": "Zebulon"});
    assert_eq!(here.call("PUT", "/api/me/listing", &key("old"), listing).await.status, 204);
    let (longer, on_large) =
        (career_of(here, "old").await, ratings_of(here, "new").await[1].take());
    let mut in_play = rated_game(rig.nodes(), ["new", "bo"]).await;
    let mut with_itself = rated_game(rig.nodes(), ["old", "new"]).await;

    for _ in 0..2 {
        let other = json!({"key": key("old")});
        assert_eq!(there.call("POST", "/api/me/merge", &key("new"), other).await.status, 204);
    }
    assert_eq!(
        (career_of(here, "new").await, ratings_of(here, "old").await[1].take()),
        (longer.clone(), on_large)
    );
    assert_eq!(me(here, &key("new"), "/ratings").await["listed_as"], "Zebulon");
    with_itself.host.send(kind("resign")).await;
    assert_eq!(result_on(&mut with_itself.host).await.get("ratings"), None);
    in_play.guest.send(kind("resign")).await;
    let won = result_on(&mut in_play.guest).await["ratings"][0].take();
    assert_eq!(won["rating"].as_i64().unwrap() - won["change"].as_i64().unwrap(), longer["rating"]);

    let id = me(here, &key("new"), "").await["player"].take();
    let mut last = rated_game(rig.nodes(), ["old", "dee"]).await;
    assert_eq!(here.call("DELETE", "/api/me", &key("old"), Value::Null).await.status, 204);
    let ratings = result_on(&mut last.guest).await["ratings"].take();
    assert!(ratings[0].is_null() && ratings[1]["change"].as_i64() > Some(0), "{ratings}");
    assert_eq!(ratings_of(there, "dee").await[0]["rating"], ratings[1]["rating"]);
    for path in ["", "/games/1"] {
        let game = there.get(&format!("/api/rooms/{}{path}", in_play.room)).await.json();
        assert_eq!((&game["ratings"][0], game["ratings"][1].is_object()), (&Value::Null, true));
    }
    assert_eq!(me(here, &key("new"), "/ratings").await, json!({"ratings": []}));
    assert!(!rig.stores("Zebulon") && !rig.stores(id.as_str().unwrap()));
}

/// The store is put as a crash leaves it, with the rating copied and both keys still in use.
async fn each_result_counts_that_falls_inside_a_merge(rig: Rig) {
    let [here, there] = rig.nodes();
    for (old, new, under_old, under_new) in [("a", "b", 1, 1), ("c", "d", 2, 1), ("e", "f", 1, 2)] {
        let mut expected =
            win(&rig, [old, "first"]).await["ratings"][0]["rating"].as_i64().unwrap();
        let id = async |name| {
            let id = me(here, &key(name), "").await["player"].take();
            rig.bytes(&format!("'{}'", id.as_str().unwrap()))
        };
        let (from, to) = (id(old).await, id(new).await);
        assert_eq!(ratings_of(there, old).await[0]["games"], 1);
        rig.run(&format!(
            "INSERT INTO ratings SELECT {to}, ladder, games, at, points, deviation, volatility,
                unproven, opponents, past FROM ratings WHERE player = {from}"
        ));
        for _ in 0..under_old {
            expected += win(&rig, ["cy", old]).await["ratings"][1]["change"].as_i64().unwrap();
        }
        for _ in 0..under_new {
            expected += win(&rig, [new, "dee"]).await["ratings"][0]["change"].as_i64().unwrap();
        }
        for _ in 0..2 {
            let other = json!({"key": key(old)});
            assert_eq!(there.call("POST", "/api/me/merge", &key(new), other).await.status, 204);
            let merged = career_of(here, old).await;
            assert_eq!(merged["games"], 1 + under_old + under_new);
            // Each change was shown rounded.
            assert!(merged["rating"].as_i64().unwrap().abs_diff(expected) <= 1, "{merged}");
        }
    }
}
