use std::collections::HashSet;

use connect4_protocol::{Game, Reason, Rules};
use serde_json::{Value, json};

use super::whole;
use crate::bots::duel::{duel, games, start};
use crate::bots::engines::Script;

fn game(report: &Value, moves: &Value) -> Game {
    let rules: Rules = serde_json::from_value(report["rules"].clone()).unwrap();
    Game::parse(rules, moves.as_str().unwrap()).unwrap()
}

#[tokio::test]
async fn openings_differ_are_played_from_both_sides_and_are_called_what_they_are() {
    let flags = "--games 8 --review 0 --board 9x7";
    let report = duel("easy", "easy", &format!("{flags} --json")).await.json();
    assert_eq!(report["rules"], whole(9, 7, false, "empty"));
    assert_eq!(report["pairs"], json!([0, 0, 4, 0, 0]));
    assert_eq!(report["openings"], json!({"discs": 4, "drawn": 0, "estimated": 4, "decided": 0}));
    let mut openings = HashSet::new();
    for pair in games(&report).chunks(2) {
        assert_eq!(pair[0]["opening"], pair[1]["opening"]);
        assert!(openings.insert(game(&report, &pair[0]["opening"]).board()));
        assert!(game(&report, &pair[0]["moves"]).is_over());
    }
    let text = duel("easy", "easy", "--games 8 --review 0 --board 4x4").await.out;
    assert!(
        text.contains("Rules    4 × 4\nOpenings 4 discs each: 4 drawn with best play\n"),
        "{text}"
    );

    let refused = start("easy", "easy", "--games 14000 --board 4x4").finish().await;
    assert!(refused.status == Some(1) && refused.err.contains("at most on 4 × 4"), "{refused:?}");
}

#[tokio::test]
async fn pop_out_games_end_in_each_of_their_ways() {
    let flags = "--games 40 --review 0 --board 4x4 --pop-out --json";
    let report = duel("medium", "medium", flags).await.json();
    let mut reasons = HashSet::new();
    for played in games(&report) {
        let game = game(&report, &played["moves"]);
        let reason = game.ending().map_or(Reason::Full, Reason::from);
        assert!(game.is_over() || game.can_call_tie(), "{played}");
        assert_eq!(
            json!([played["reason"], played["winner"]]),
            json!([reason, game.board().winner()])
        );
        reasons.insert(reason);
    }
    assert!(
        reasons.is_superset(&[Reason::Four, Reason::Full, Reason::Repetition].into()),
        "{reasons:?}"
    );
}

#[tokio::test]
async fn the_top_level_is_timed_under_its_honest_name_and_the_review_says_what_it_covered() {
    let flags = "--games 2 --review 0 --board 9x9 --move-time 10ms --json";
    let report = duel("perfect", "random", flags).await.json();
    assert_eq!((&report["a"]["engine"], &report["won"]), (&json!("strongest"), &json!(2)));

    let report = duel("perfect", "random", "--games 2 --review 1 --board 5x4 --json").await.json();
    assert_eq!(report["a"]["engine"], "perfect");
    let review = &report["a"]["review"];
    let played = (game(&report, &report["games"][0]["moves"]).ply() - 4).div_ceil(2);
    assert_eq!(json!([review["moves"], review["moves_judged"]]), json!([played, played]));

    let flags = "--games 4 --review 1 --board 4x4 --pop-out --url https://example.org";
    let text = duel("random", "easy", flags).await.out;
    assert!(
        text.contains("The solver could judge ") && text.contains("&board=4x4&pop_out\n"),
        "{text}"
    );
}

#[tokio::test]
async fn an_engine_is_given_the_rules_and_held_to_them() {
    for (flags, answer, words) in [
        ("--board 5x4", "6", "but the columns are 1 to 5"),
        ("--board 5x4", "a", "but a disc can be popped only in PopOut"),
        ("--board 5x4 --pop-out", "f", "but a 5x4 board has no column 6"),
        ("--board 5x4 --pop-out", "draw", "only on a full PopOut board"),
        ("--board 5x4", "swap", "under the swap rule"),
    ] {
        let script = Script::new(&format!(
            "read -r line; echo \"$line\" >> asked; echo {answer}; read -r line"
        ));
        let all = format!("--games 2 --review 0 --move-time 60s --json {flags}");
        let report = duel(&script.command(), "random", &all).await.json();
        let first = &report["games"][0];
        assert!(first["forfeit"]["detail"].as_str().unwrap().contains(words), "{first}");
        let asked: Value = serde_json::from_str(&script.lines("asked")[0]).unwrap();
        let rules = whole(5, 4, flags.contains("pop"), "empty");
        assert_eq!(asked, json!({"moves": first["moves"], "time_ms": 60_000, "rules": rules}));
    }
}

#[tokio::test]
async fn an_ordinary_report_shows_nothing_of_all_this() {
    let report = duel("random", "random", "--games 2 --review 1 --board 7x6 --json").await.out;
    for field in ["rules", "openings", "reason", "moves_judged", "pop", "board"] {
        assert!(!report.contains(field), "{field}: {report}");
    }
}
