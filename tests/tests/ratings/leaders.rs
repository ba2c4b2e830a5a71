use std::time::SystemTime;

use connect4_tests::{command, eventually};

use super::*;

const ADMIN: &str = "the-secret-of-the-operator";
const CLUB: [&str; 6] = ["ada", "bo", "cy", "dee", "eve", "flo"];

on_both_stores! {
    a_leaderboard_has_those_who_asked_and_are_established ["--admin-token", ADMIN],
    an_old_rating_lapses_and_expires_with_the_games ["--keep-games-days", "1000"],
    a_crowded_ladder_ranks_only_its_best_and_lets_more_in_as_they_leave [],
}

async fn leaders(server: &Server, query: &str) -> Value {
    server.get(&format!("/api/leaders{query}")).await.json()["leaders"].take()
}

async fn list(server: &Server, name: &str) {
    let reply = server.call("PUT", "/api/me/listing", &key(name), json!({"name": name})).await;
    assert_eq!(reply.status, 204, "{}", reply.text());
}

/// Each pair ties so many games.
async fn tie_all(rig: &Rig, names: &[&str], games: usize) {
    for (index, host) in names.iter().enumerate() {
        for guest in &names[index + 1..] {
            let mut table = rated_game(rig.nodes(), [host, guest]).await;
            for game in 0..games {
                if game > 0 {
                    table.restart().await;
                }
                for socket in [&mut table.host, &mut table.guest] {
                    socket.send(kind("draw")).await;
                }
                for socket in [&mut table.host, &mut table.guest] {
                    result_on(socket).await;
                }
            }
        }
    }
}

async fn a_leaderboard_has_those_who_asked_and_are_established(rig: Rig) {
    let [here, there] = rig.nodes();
    list(here, "ada").await;
    tie_all(&rig, &CLUB[..2], 1).await;
    assert_eq!(career_of(there, "ada").await["held_back"], "provisional");
    tie_all(&rig, &CLUB[..5], 5).await;
    assert_eq!(career_of(there, "ada").await["held_back"], "few_opponents");
    assert_eq!(leaders(there, "").await, json!([]));

    // A result ranks someone who is listed, and a listing someone who has the results.
    win(&rig, ["ada", "flo"]).await;
    win(&rig, ["flo", "bo"]).await;
    win(&rig, ["cy", "flo"]).await;
    for name in ["bo", "flo", "bo"] {
        list(there, name).await;
    }
    let (board, ada) =
        (leaders(here, "?board=7x6&pop_out=&bots=").await, career_of(here, "ada").await);
    assert_eq!(board[0], json!({"rank": 1, "name": "ada", "rating": ada["rating"], "games": 22}));
    assert_eq!(
        (each(&board, "/name"), each(&board, "/rank")),
        (json!(["ada", "bo"]), json!([1, 2]))
    );
    assert_eq!((&ada["rank"], &career_of(there, "bo").await["rank"]), (&json!(1), &json!(2)));
    assert!(career_of(there, "cy").await["rank"].is_u64());
    for other in ["?board=9x9", "?pop_out", "?bots=true"] {
        assert_eq!(leaders(there, other).await, json!([]));
    }
    for _ in 0..3 {
        win(&rig, ["bo", "ada"]).await;
    }
    assert_eq!(each(&leaders(there, "").await, "/name"), json!(["bo", "ada"]));

    for (query, cause) in [("?board=3x6", "4 to 9 columns"), ("?bots=perhaps", "`bots`")] {
        let reply = here.get(&format!("/api/leaders{query}")).await;
        assert!(reply.status == 400 && reply.text().contains(cause), "{}", reply.text());
    }
    for body in [json!({}), json!({"name": " "}), json!({"name": "x".repeat(25)})] {
        assert_eq!(here.call("PUT", "/api/me/listing", &key("cy"), body).await.status, 400);
    }
    for _ in 0..2 {
        assert_eq!(
            here.call("DELETE", "/api/me/listing", &key("bo"), Value::Null).await.status,
            204
        );
    }
    win(&rig, ["bo", "ada"]).await;
    assert_eq!(each(&leaders(there, "").await, "/name"), json!(["ada"]));

    let admin = |order: [&str; 2]| {
        let url = format!("http://{}", here.address);
        let mut command = command();
        command.env("CONNECT4_ADMIN_TOKEN", ADMIN).args(["admin", "--url", &url]).args(order);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    let id = me(here, &key("ada"), "").await["player"].as_str().unwrap().to_owned();
    assert_eq!(admin(["find", "AD"]), format!("{id}\tleaderboards\tada\n"));
    assert_eq!(admin(["unlist", &id]), format!("took {id} off the leaderboards\n"));
    assert_eq!(leaders(there, "").await, json!([]));
}

async fn an_old_rating_lapses_and_expires_with_the_games(mut rig: Rig) {
    tie_all(&rig, &CLUB[..2], 67).await;
    let history = career_of(rig.nodes()[0], "ada").await["history"].take();
    assert_eq!(history.as_array().unwrap().len(), 48);
    for other in &CLUB[2..] {
        tie_all(&rig, &["ada", other], 1).await;
    }
    list(rig.nodes()[0], "ada").await;
    assert_eq!(each(&leaders(rig.nodes()[1], "").await, "/name"), json!(["ada"]));

    let go_back = |rig: &mut Rig| {
        for column in ["ratings SET at = at", "listings SET at = at", "leaders SET until = until"] {
            rig.change(&format!("{column} - 600 * 86400"));
        }
        rig.kill_and_restart();
    };
    go_back(&mut rig);
    assert_eq!(leaders(rig.nodes()[0], "").await, json!([]));
    assert_eq!(career_of(rig.nodes()[0], "ada").await["held_back"], "provisional");
    eventually("the rank is deleted", async || rig.query(&["games"], "leaders").is_empty()).await;
    win(&rig, ["flo", "eve"]).await;
    career_of(rig.nodes()[0], "flo").await;
    go_back(&mut rig);
    eventually("the listing is deleted", async || rig.query(&["at"], "listings").is_empty()).await;
    assert_eq!(ratings_of(rig.nodes()[0], "ada").await, json!([]));
    assert_eq!(career_of(rig.nodes()[0], "flo").await["history"].as_array().unwrap().len(), 2);
}

async fn a_crowded_ladder_ranks_only_its_best_and_lets_more_in_as_they_leave(mut rig: Rig) {
    const NEAR_THE_FLOOR: [(&str, u32); 3] = [("ada", 1501), ("bo", 1499), ("cy", 1490)];
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let ranked = |rig: &Rig| rig.query(&["count(*)"], "leaders").concat();
    // The crowd is a hundredth of a point apart, from 1500 up.
    let id_in_crowd = rig.bytes("'00000000000000000000000000' || (100000 + n)");
    let mut everyone = format!("SELECT {id_in_crowd}, 1500000 + 10 * n FROM numbers");
    for (name, points) in NEAR_THE_FLOOR {
        let id = me(rig.nodes()[0], &key(name), "").await["player"].take();
        let id = rig.bytes(&format!("'{}'", id.as_str().unwrap()));
        everyone += &format!(" UNION ALL SELECT {id}, {points}000");
    }
    let (name, opponents) = (rig.bytes("'41'"), rig.bytes("'01010202030304040505'"));
    let past = rig.bytes("'6a00000005dc1e00'");
    rig.run(&format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 19998),
            everyone (id, points) AS ({everyone})
        INSERT INTO ratings SELECT id, 7600, 30, {now}, points, 70000, 60000000, 0, {opponents}, {past} FROM everyone;
        INSERT INTO listings SELECT player, {name}, at FROM ratings;
        INSERT INTO leaders SELECT player, ladder, points, games, at + 86400 FROM ratings"
    ));
    rig.kill_and_restart();
    eventually("the last two are left out", async || ranked(&rig) == "20000").await;
    assert_eq!(rig.query(&["points"], "floors"), ["1500000"]);
    assert_eq!(leaders(rig.nodes()[1], "").await[0]["rating"], 1700);

    let is_ranked = async |rig: &Rig, name| {
        let points = career_of(rig.nodes()[0], name).await["rating"].as_i64().unwrap() * 1000;
        let near = format!("leaders WHERE games = 31 AND abs(points - {points}) <= 500");
        !rig.query(&["games"], &near).is_empty()
    };
    win(&rig, ["bo", "ada"]).await;
    assert_eq!([is_ranked(&rig, "ada").await, is_ranked(&rig, "bo").await], [false, true]);
    assert_eq!(ranked(&rig), "20000");

    // With so few left above, a count would rank those below the floor too high.
    rig.run("DELETE FROM leaders WHERE games = 30 AND points >= 1501000;
        DELETE FROM listings WHERE player IN (SELECT player FROM ratings WHERE games = 30 AND points > 1501000)");
    assert_eq!(career_of(rig.nodes()[0], "cy").await.get("rank"), None);
    assert_eq!(career_of(rig.nodes()[0], "bo").await["rank"], 1);
    rig.kill_and_restart();
    eventually("those near the floor are let in", async || ranked(&rig) == "104").await;
    assert_eq!(career_of(rig.nodes()[0], "cy").await["rank"], 103);
    assert_eq!(career_of(rig.nodes()[0], "ada").await["rank"], 104);
}
