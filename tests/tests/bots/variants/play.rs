use std::process::Command;

use connect4_bots::Client;
use connect4_bots::protocol::{Column, Move, Reason, Rules, Seat, Start};
use connect4_tests::{Server, eventually};
use serde_json::{Value, json};

use super::{FULL, longest_game, whole};
use crate::bots::client::until;
use crate::bots::engines::Script;
use crate::bots::front::Mock;
use crate::bots::play::{bot, ending, exchange};
use crate::bots::tool::{BINARY, Tool};

fn server() -> Server {
    Server::start(&["--store", "memory"])
}

fn with_engine(server: &Server, script: &Script, room: &str) -> Tool {
    let flags = ["play", "--url", &server.ws_url(), "--room", room, "--move-time", "60s"];
    Tool::spawn(Command::new(BINARY).args(flags).args(["--engine", &script.command()]))
}

#[tokio::test]
async fn bots_meet_by_their_rules_and_word_each_ending() {
    let server = server();
    for (flags, said, last) in [
        (
            "--board 9x4 --pop-out --script 99162738i",
            " 9. Bo pops 9\n",
            "Bo wins with four in a row",
        ),
        ("--pop-out --script 12ab12ab", "(7 × 6 PopOut)\n", "A draw by repetition"),
        (&*format!("--pop-out --script {}", longest_game()), "400. Bo ", "A draw after 400 moves"),
        (
            &*format!("--board 4x4 --pop-out --script {FULL}"),
            "16. Bo plays 2\n",
            "A draw on a full board",
        ),
    ] {
        for bot in [(); 2].map(|()| bot(&server, &format!("--name Bo {flags}"))) {
            let out = bot.finish().await.out;
            let moves = flags.rsplit(' ').next().unwrap();
            assert!(
                out.contains(said) && out.ends_with(&format!("{last}. Moves: {moves}\n")),
                "{out}"
            );
        }
    }
}

#[tokio::test]
async fn a_bot_that_is_swapped_plays_on_and_names_each_mover_rightly() {
    let server = server();
    let bot = bot(&server, "--create --board 9x9 --start swap --name Bo --script 5919");
    let link = bot.line("In room ").await;
    let mut person = server.enter(json!({"type": "join", "room": link, "name": "Ada"})).await;
    assert_eq!(person.until(|it| it["moves"] == "5").await["rules"], whole(9, 9, false, "swap"));
    person.send(json!({"type": "swap"})).await;
    person.until(|state| state["moves"] == "59").await;
    assert_eq!(exchange(&mut person, 1).await, "5919");
    person.send(json!({"type": "resign"})).await;
    let out = bot.finish().await.out;
    let told = "Game 1: Bo against Ada (9 × 9, swap rule)\n 1. Bo plays 5\n    \
        Ada swaps, and takes seat 1 with that disc\n 2. Bo plays 9\n 3. Ada plays 1\n 4. Bo plays 9\n";
    assert!(out.contains(told) && out.ends_with("Bo wins by resignation. Moves: 5919\n"), "{out}");
}

#[tokio::test]
async fn a_level_takes_a_winning_first_disc_and_leaves_a_losing_one() {
    let server = server();
    for (column, swapped) in [(4, json!(true)), (1, Value::Null)] {
        let mut person = server.enter(json!({"type": "create", "rules": {"start": "swap"}})).await;
        let _bot = bot(&server, &format!("--room {} --level perfect", person.room()));
        person.until(|state| state["turn"] == 1).await;
        person.send(json!({"type": "move", "column": column})).await;
        let state = person
            .until(|it| it["swapped"] == true || it["moves"].as_str().unwrap().len() == 2)
            .await;
        assert_eq!(state["swapped"], swapped);
    }
}

#[tokio::test]
async fn an_engine_may_swap_and_pop_and_is_told_of_the_swap() {
    let server = server();
    let script = Script::new(
        r#"while read -r line; do
             echo "$line" >> asked
             case $line in *'"3"'*) echo swap ;; *'"35"'*) echo c ;; *) echo 1 ;; esac
           done"#,
    );
    let rules = whole(5, 5, true, "swap");
    let mut person = server.enter(json!({"type": "create", "rules": rules})).await;
    let _bot = with_engine(&server, &script, &person.room());
    person.until(|state| state["turn"] == 1).await;
    person.send(json!({"type": "move", "column": 3})).await;
    person.until(|state| state["swapped"] == true).await;
    assert_eq!(exchange(&mut person, 5).await, "35c");
    let asked: Value = serde_json::from_str(&script.lines("asked")[2]).unwrap();
    assert_eq!(asked, json!({"moves": "35", "time_ms": 60_000, "rules": rules, "swapped": true}));
}

#[tokio::test]
async fn a_balanced_opening_is_nobodys_move_and_the_guest_may_begin() {
    let server = server();
    let host = bot(&server, "--create --start balanced --first guest --name Host --level random");
    let guest = Tool::start(&format!("play --room {} --name Guest", host.line("In room ").await));
    assert_eq!(host.line("Game 1: ").await, "Guest against Host (7 × 6, balanced start)");
    let opening = host.line("The opening is ").await;
    host.line(" 7. Guest plays ").await;
    let last = ending(guest).await;
    assert!(last.contains(&format!("Moves: {}", opening.trim_end_matches('.'))), "{last}");
    let out = host.finish().await.out;
    assert!(out.ends_with(&format!("{last}\n")) && !out.contains(" 6. "), "{out}");
}

#[tokio::test]
async fn a_joined_rooms_rules_decide_the_bots_name_and_its_script() {
    let server = server();
    let create = json!({"type": "create", "first": "guest", "rules": {"columns": 9, "rows": 7}});
    let mut person = server.enter(create).await;
    let room = person.room();
    let refused = bot(&server, &format!("--room {room} --script 99i")).finish().await;
    assert!(refused.status == Some(2) && refused.err.contains("needs --pop-out"), "{refused:?}");
    let _bot = bot(&server, &format!("--room {room} --script 9 --level perfect --move-time 20ms"));
    assert_eq!(
        person.until(|it| it["moves"] == "9").await["players"][0]["name"],
        "Bot (strongest)"
    );
    exchange(&mut person, 5).await;
}

#[tokio::test]
async fn a_timed_level_moves_however_often_it_is_disturbed() {
    let server = server();
    let bot = bot(&server, "--stay --board 9x9 --level strongest --move-time 500ms");
    let link = bot.line("Waiting in room ").await;
    let mut person = server.enter(json!({"type": "join", "room": link})).await;
    eventually("the bot moves", async || {
        let _ = server.watch(&link).await;
        person.drain().await;
        person.state["moves"] != ""
    })
    .await;
}

#[tokio::test]
async fn bots_play_an_event_by_its_rules() {
    let server = server();
    let clock = json!({"initial_s": 600, "increment_s": 0});
    let rules = whole(5, 4, true, "swap");
    let terms = json!({"name": "Cup", "format": "round_robin", "clock": clock, "rest_s": 0, "rules": rules});
    let event = server.call("POST", "/api/events", "", terms).await.json();
    let [code, token] = ["event", "token"].map(|field| event[field].as_str().unwrap());
    let bots = ["easy", "perfect"]
        .map(|level| bot(&server, &format!("--event {code} --level {level} --move-time 10ms")));
    bots[0].line("Entered Cup as Bot (easy)").await;
    bots[1].line("Entered Cup as Bot (strongest)").await;
    server.call("POST", &format!("/api/events/{code}/start"), token, Value::Null).await;
    for bot in bots {
        assert!(ending(bot).await.starts_with("The event is over."));
    }
    let games = server.get(&format!("/api/events/{code}/games")).await.json();
    for game in games["games"].as_array().unwrap() {
        assert!(
            ["four", "full", "repetition"].contains(&game["result"]["reason"].as_str().unwrap())
        );
    }
}

#[tokio::test]
async fn a_bot_declines_a_takeback() {
    let server = server();
    // No server offers one to a bot, so it is forged, and the bot's answer is sent back to it.
    let mock = Mock::start(&server, |peer, mut frame| {
        if let Some(answer) = peer.sent.get(2) {
            return vec![
                json!({"type": "error", "code": "not_allowed", "message": answer.to_string()}),
            ];
        }
        frame["offer"] = json!({"kind": "takeback", "by": 1});
        vec![frame]
    })
    .await;
    let person = server.enter(json!({"type": "create"})).await;
    let flags = format!("play --url {} --room {}", mock.url, person.room());
    let said = Tool::start(&flags).finish().await.err;
    assert!(
        said.contains(r#""type":"decline""#) && said.contains(r#""kind":"takeback""#),
        "{said}"
    );
}

#[tokio::test]
async fn the_typed_client_seeks_swaps_pops_and_calls_a_tie() {
    let server = server();
    let url = server.ws_url();
    let (mut ada, mut bo) =
        (Client::connect(&url).await.unwrap(), Client::connect(&url).await.unwrap());
    let rules = Rules::new("4x4".parse().unwrap(), true, Start::Swap).unwrap();
    assert_eq!(ada.create_with("Ada", rules).await.unwrap().moves.rules(), rules);
    ada.quick_with("Ada", rules).await.unwrap();
    let start = bo.quick_with("Bo", rules).await.unwrap();
    ada.play(&start, Column::ALL[0]).await.unwrap();
    let first = until(&mut bo, |state| state.moves.can_swap()).await;
    bo.swap(&first).await.unwrap();
    let mut state = until(&mut ada, |state| state.moves.is_swapped()).await;
    assert_eq!(ada.seat(), Some(Seat::Two));

    let mut by_seat = [bo, ada];
    for chosen in format!("2ab{FULL}").chars().filter_map(Move::from_symbol) {
        let ply = state.moves.ply();
        by_seat[ply % 2].play(&state, chosen).await.unwrap();
        state = until(&mut by_seat[0], |state| state.moves.ply() > ply).await;
    }
    by_seat[0].draw(&state).await.unwrap();
    let over = until(&mut by_seat[1], |state| state.result.is_some()).await;
    assert_eq!(over.result.unwrap().reason, Reason::Full);
}
