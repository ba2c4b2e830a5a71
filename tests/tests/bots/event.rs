//! `play --event`: bots in each format.

use std::process::Command;

use connect4_tests::{Server, eventually};
use serde_json::{Value, json};

use super::engines::{SOUND, Script};
use super::front::{Mock, Peer};
use super::play::Doorway;
use super::tool::{BINARY, Tool};

struct Event {
    code: String,
    token: String,
}

impl Event {
    async fn create(server: &Server, format: &str) -> Self {
        let clock = json!({"initial_s": 600, "increment_s": 0});
        let terms =
            json!({"name": "Cup", "format": format, "rounds": 2, "clock": clock, "rest_s": 0});
        let created = server.call("POST", "/api/events", "", terms).await.json();
        let [code, token] = ["event", "token"].map(|it| created[it].as_str().unwrap().to_owned());
        Self { code, token }
    }

    /// Starts a bot with the event's link, and waits until it has entered.
    async fn bot(&self, site: &str, name: &str, engine: &str) -> Tool {
        let link = format!("{site}/e/{}", self.code);
        let flags =
            ["play", "--event", &link, "--name", name, "--move-time", "60s", "--engine", engine];
        let bot = Tool::spawn(Command::new(BINARY).args(flags));
        bot.line(&format!("Entered Cup as {name}.")).await;
        bot
    }

    async fn order(&self, server: &Server, method: &str, below: &str) {
        let path = format!("/api/events/{}{below}", self.code);
        assert_eq!(server.call(method, &path, &self.token, Value::Null).await.status, 204);
    }

    async fn view(&self, server: &Server) -> Value {
        server.get(&format!("/api/events/{}", self.code)).await.json()
    }
}

#[tokio::test]
async fn nobody_waits_for_a_bot_that_is_stopped_and_one_with_a_key_keeps_its_entry() {
    let server = Server::start(&["--store", "memory"]);
    let site = format!("http://{}", server.address);
    for (key, is_withdrawn) in [(String::new(), json!(true)), ("k".repeat(22), Value::Null)] {
        let event = Event::create(&server, "round_robin").await;
        let hold = "case $moves in ???|????) echo >> held; sleep 600 ;; esac; echo";
        let script = Script::new(&SOUND.replace("echo", hold));
        let mut command = Command::new(BINARY);
        command.args(["play", "--name=Lefty", "--move-time=60s", "--engine", &script.command()]);
        command.arg(format!("--event={site}/e/{}", event.code)).env("CONNECT4_BOT_KEY", key);
        let lefty = Tool::spawn(&mut command);
        lefty.line("Entered Cup").await;
        let _other = event.bot(&site, "Other", "easy").await;
        event.order(&server, "POST", "/start").await;
        script.until_it_wrote("held", 1).await;
        lefty.signal("INT");
        assert_eq!(lefty.finish().await.status, Some(1));
        let games = format!("/api/events/{}/games", event.code);
        let reason =
            async || server.get(&games).await.json()["games"][0]["result"]["reason"].clone();
        eventually("it has resigned", async || reason().await == "resign").await;
        eventually("its row says whether it has gone", async || {
            let rows = event.view(&server).await["standings"].as_array().unwrap().clone();
            rows.iter().any(|row| row["name"] == "Lefty" && row["withdrawn"] == is_withdrawn)
        })
        .await;
    }
}

#[tokio::test]
async fn bots_play_a_round_robin_through_a_crash_and_say_how_they_did() {
    let mut server = Server::start(&[]);
    let doorway = Doorway::closed().await;
    doorway.lead_to(&server);
    let event = Event::create(&server, "round_robin").await;
    let hold =
        "case $moves in ???|????) echo >> held; until [ -e go ]; do sleep 0.02; done ;; esac; echo";
    let script = Script::new(&SOUND.replace("echo", hold));
    let lefty = event.bot(&doorway.site, "Lefty", &script.command()).await;
    let strong = event.bot(&doorway.site, "Strong", "hard").await;
    event.order(&server, "POST", "/start").await;

    script.until_it_wrote("held", 1).await;
    server.restart();
    script.touch("go");
    doorway.lead_to(&server);
    for (bot, placing) in [
        (strong, "Rank 1 of 2. Points: 4 (won 2, tied 0, lost 0).\n"),
        (lefty, "Rank 2 of 2. Points: 0 (won 0, tied 0, lost 2).\n"),
    ] {
        let outcome = bot.finish().await;
        assert!(outcome.status == Some(0) && outcome.out.ends_with(placing), "{outcome:?}");
        assert_eq!(outcome.out.matches("Strong wins with four in a row").count(), 2, "{outcome:?}");
    }
    assert_eq!(event.view(&server).await["standings"][0]["bot"], true);
    for (file, ending) in [("standings", ",0,true,"), ("games", ",true,true,7x6,")] {
        let csv = server.get(&format!("/api/events/{}/{file}.csv", event.code)).await;
        assert_eq!(csv.text().matches(ending).count(), 2, "{file}");
    }
    assert_eq!(script.survivors(), [""; 0]);
}

#[tokio::test]
async fn bots_play_through_a_swiss_and_a_knockout_with_their_byes() {
    let server = Server::start(&["--store", "memory"]);
    let site = format!("http://{}", server.address);
    for format in ["swiss", "knockout"] {
        let (event, mut bots) = (Event::create(&server, format).await, Vec::new());
        for (name, engine) in
            [("One", "random"), ("Two", "random"), ("Strong", "easy"), ("Gone", "random")]
        {
            bots.push(event.bot(&site, name, engine).await);
        }
        event.order(&server, "POST", "/entrants/4/withdraw").await;
        let gone = bots.pop().unwrap().finish().await;
        assert!(gone.status == Some(1) && gone.err.contains("has been withdrawn"), "{gone:?}");
        event.order(&server, "POST", "/start").await;
        let mut outcomes = Vec::new();
        for bot in bots {
            outcomes.push(bot.finish().await);
        }
        let view = event.view(&server).await;
        assert_eq!(
            json!([view["status"], view["round"], view["cut_short"]]),
            json!(["over", 2, null])
        );
        for row in view["standings"].as_array().unwrap() {
            let outcome = &outcomes[row["entrant"].as_u64().unwrap() as usize - 1];
            let placing = format!("Rank {} of 3. Points: {}", row["rank"], row["points"]);
            assert!(outcome.status == Some(0) && outcome.out.contains(&placing), "{outcome:?}");
        }
        let games = server.get(&format!("/api/events/{}/games", event.code)).await;
        assert!(!games.text().contains("forfeit"), "{}", games.text());
    }
}

#[tokio::test]
async fn a_bot_that_missed_a_first_move_asks_to_be_paired_again() {
    let server = Server::start(&["--store", "memory", "--first-move-s", "1"]);
    let (site, event) =
        (format!("http://{}", server.address), Event::create(&server, "arena").await);
    let stall = "case $moves in ?) mkdir stalled 2> /dev/null && sleep 600 ;; esac; echo";
    let script = Script::new(&SOUND.replace("echo", stall));
    let sleeper = event.bot(&site, "Sleeper", &script.command()).await;
    let other = event.bot(&site, "Other", &script.command()).await;
    event.order(&server, "POST", "/start").await;
    eventually("they meet again", async || event.view(&server).await["games"].as_u64() > Some(1))
        .await;

    event.order(&server, "DELETE", "/entrants/1").await;
    let removed = sleeper.finish().await;
    assert!(removed.status == Some(1) && removed.err.contains("removed the bot"), "{removed:?}");
    assert!(removed.out.contains("wins, as the opponent left"), "{removed:?}");
    event.order(&server, "POST", "/end").await;
    assert!(other.finish().await.out.contains("The event is over. Rank 1 of 1."));

    for (code, words) in [(&*event.code, "too_late"), ("22222222", "no_event")] {
        let refused = Tool::start(&format!("play --url {site} --event {code}")).finish().await;
        assert!(refused.status == Some(1) && refused.err.contains(words), "{refused:?}");
    }
}

#[tokio::test]
async fn a_bot_says_when_its_address_has_had_too_many_games() {
    let server = Server::start(&["--limit-exempt", "none", "--pairing-rate", "2/h"]);
    let (site, event) =
        (format!("http://{}", server.address), Event::create(&server, "arena").await);
    let bots = [event.bot(&site, "One", "random").await, event.bot(&site, "Two", "random").await];
    event.order(&server, "POST", "/start").await;
    for bot in &bots {
        bot.line("This address has reached the server's --pairing-rate").await;
    }
    assert_eq!(event.view(&server).await["games"], 1);
}

#[tokio::test]
async fn a_bots_late_move_does_not_reach_its_next_game() {
    let server = Server::start(&["--store", "memory"]);
    let mock = Mock::start(&server, lag_until_refused).await;
    let site = mock.url.replace("ws://", "http://").replace("/ws", "");
    let event = Event::create(&server, "arena").await;
    let hold = "while [ -e hold ] && [ ! -e go ]; do sleep 0.02; done; echo";
    let script = Script::new(&SOUND.replace("echo", hold));
    let bot = event.bot(&site, "Slow", &script.command()).await;
    script.touch("hold");
    let mut bo = server.socket().await;
    bo.send(json!({"type": "enter", "event": event.code, "name": "Bo"})).await;
    event.order(&server, "POST", "/start").await;

    bo.expect("joined").await;
    bo.until(|state| state["players"][0]["connected"] == true).await;
    bo.send(json!({"type": "resign"})).await;
    bo.until(|state| {
        state["players"][1]["name"] == "Slow" && state["players"][1]["connected"] == true
    })
    .await;
    script.touch("go");
    bot.line(&format!("{}: Game 1", bo.room())).await;
    bo.send(json!({"type": "move", "column": 4})).await;
    bo.until(|state| state["moves"].as_str().unwrap().len() == 2).await;
}

/// Holds back all that follows the first state, until the server refuses something.
fn lag_until_refused(peer: &Peer, frame: Value) -> Vec<Value> {
    let first = |kind: &str| peer.earlier.iter().position(|it| it["type"] == kind);
    match (first("state"), first("error")) {
        (Some(state), None) if frame["type"] == "error" => {
            [&[frame], &peer.earlier[state + 1..]].concat()
        }
        (Some(_), None) => Vec::new(),
        _ => vec![frame],
    }
}
