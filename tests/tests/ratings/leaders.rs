use connect4_tests::{command, eventually};

use super::*;

const ADMIN: &str = "the-secret-of-the-operator";
const CLUB: [&str; 6] = ["ada", "bo", "cy", "dee", "eve", "flo"];

on_both_stores! {
    a_leaderboard_has_those_who_asked_and_are_established ["--admin-token", ADMIN],
    an_old_rating_lapses_and_expires_with_the_games ["--keep-games-days", "1000"],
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
    assert_eq!(history.as_array().unwrap().len(), 65);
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
