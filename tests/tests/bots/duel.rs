//! `match`: two engines, with no server.

use std::collections::HashSet;
use std::process::Command;

use connect4_engine::Engine;
use connect4_protocol::Game;
use connect4_tests::eventually;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::engines::{SOUND, Script};
use super::tool::{BINARY, Outcome, Tool};
use crate::endings::stay_down;

pub(super) fn start(a: &str, b: &str, flags: &str) -> Tool {
    Tool::spawn(Command::new(BINARY).args(["match", a, b]).args(flags.split_whitespace()))
}

pub(super) async fn duel(a: &str, b: &str, flags: &str) -> Outcome {
    let outcome = start(a, b, flags).finish().await;
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    outcome
}

pub(super) fn games(report: &Value) -> &[Value] {
    report["games"].as_array().unwrap()
}

fn game(moves: &Value) -> Game {
    moves.as_str().unwrap().parse().unwrap()
}

#[tokio::test]
async fn an_engine_against_itself_scores_0() {
    let script = Script::new(SOUND);
    for engine in ["random", "medium", &script.command()] {
        let report =
            duel(engine, engine, "--games 20 --move-time 60s --review 0 --json").await.json();
        assert_eq!(report["pairs"], json!([0, 0, 10, 0, 0]), "{engine}");
        assert_eq!(format!("{} {}", report["elo"], report["elo_error"]), "0.0 0.0");
        assert_eq!((&report["a"]["forfeits"], &report["won"]), (&json!(0), &report["lost"]));
    }
}

#[tokio::test]
async fn each_opening_is_played_from_both_sides_and_the_totals_follow_from_the_games() {
    let run = async |flags| {
        duel("easy", "random", &format!("--games 60 --review 0 --json {flags}")).await.json()
    };
    let report = run("--seed 3 --concurrency 1").await;
    let (mut results, mut pairs, mut openings) = ([0; 3], [0; 5], HashSet::new());
    for pair in games(&report).chunks(2) {
        assert_eq!((&pair[0]["a_seat"], &pair[1]["a_seat"]), (&json!(1), &json!(2)));
        let opening = game(&pair[0]["opening"]);
        assert!(openings.insert(opening.board()));
        let mut half_points = 0;
        for played in pair {
            let moves = game(&played["moves"]);
            assert!(moves.as_str().starts_with(opening.as_str()) && moves.board().is_over());
            assert_eq!(played["winner"], json!(moves.board().winner()));
            let result = match &played["winner"] {
                Value::Null => 1,
                winner => 2 * usize::from(*winner == played["a_seat"]),
            };
            results[result] += 1;
            half_points += result;
        }
        pairs[half_points] += 1;
    }
    assert_eq!(openings.len(), 30);
    assert_eq!(json!([report["lost"], report["tied"], report["won"]]), json!(results));
    assert_eq!(report["pairs"], json!(pairs));
    assert!(report["elo"].as_f64() > Some(100.0));

    assert_eq!(run("--seed 3 --concurrency 4").await, report);
    assert_ne!(run("--seed 4").await["games"], report["games"]);
}

#[tokio::test]
async fn the_sequential_test_stops_early_either_way() {
    let flags = "--games 400 --sprt -10,90 --review 0";
    let passed = duel("medium", "random", &format!("{flags} --json")).await.json();
    assert_eq!(passed["sprt"]["accepted"], "elo1");
    assert!(games(&passed).len() < 100);
    assert!(
        duel("random", "medium", flags).await.out.contains("Failed: A's lead is less than 90 Elo")
    );
    let undecided = duel("medium", "random", "--games 2 --sprt 0,5 --review 0").await;
    assert!(undecided.out.contains("The test needs more --games"));
    assert!(undecided.out.contains("0 against 5 logistic Elo"), "{undecided:?}");
}

#[tokio::test]
async fn the_review_finds_no_fault_in_perfect_and_links_to_the_others() {
    let flags = "--games 4 --url https://example.org --json";
    let report = duel("perfect", "random", flags).await.json();
    assert_eq!(
        report["a"]["review"],
        json!({"games": 4, "thrown_wins": 0, "thrown_draws": 0, "worst": []})
    );
    // From a drawn opening, each loss to perfect takes exactly one mistake.
    let review = &report["b"]["review"];
    assert_eq!((&review["thrown_wins"], &review["thrown_draws"]), (&json!(0), &report["won"]));

    let worst = &review["worst"][0];
    let moves = game(&report["games"][worst["game"].as_u64().unwrap() as usize - 1]["moves"]);
    let ply = worst["ply"].as_u64().unwrap() as usize;
    assert_eq!(worst["link"], format!("https://example.org/analysis?moves={moves}&ply={ply}"));
    let mut solver = Engine::with_books(16 << 20);
    let mut score = |ply| solver.score(moves.as_str()[..ply].parse::<Game>().unwrap().board());
    assert_eq!((score(ply), score(ply + 1).signum()), (0, 1));
}

#[tokio::test]
async fn an_engine_that_fails_loses_that_game_and_is_started_again() {
    let misdeeds = [
        ("echo 'out of ideas' >&2; exit 3", "crash", "crashed (exit status: 3).\n  | out of ideas"),
        ("sleep 600 & echo $! >> pids; exit 1", "crash", "crashed (exit status: 1)"),
        ("exit 0", "crash", "must keep reading"),
        ("exec >&-; sleep 600", "crash", "closed its standard output"),
        ("echo 'thinking'; sleep 600", "illegal", "printed \"thinking\" in place of a column"),
        ("printf '\\033[2J\\377\\n'", "illegal", "printed \"\\u{1b}[2J\u{fffd}\""),
        ("echo 0", "illegal", "the columns are 1 to 7"),
        ("echo 99999999999999999999", "illegal", "in place of a column"),
        ("tr '\\0' x < /dev/zero", "illegal", "printed \"xxxx"),
        ("yes 4", "illegal", "printed \"4\""),
        ("while echo 4; do read -r line; done", "illegal", "column 4 is full"),
    ];
    let matches = misdeeds.map(async |(misdeed, cause, words)| {
        let once = format!("mkdir failed 2> /dev/null && {{ read -r line; {misdeed}; }}");
        let script = Script::new(&format!("{once}\n{SOUND}"));
        let other = Script::new(&SOUND.replace(
            "leftmost;",
            "leftmost; case $moves in *4*4*4*4*4*4*) ;; *) column=4 ;; esac;",
        ));
        let flags = "--games 2 --move-time 60s --review 0 --json";
        let outcome = duel(&script.command(), &other.command(), flags).await;
        let report = outcome.json();
        assert_eq!(report["games"][0]["forfeit"]["cause"], cause, "{misdeed}: {outcome:?}");
        assert_eq!(report["games"][0]["winner"], 2);
        assert_eq!(report["games"][1].get("forfeit"), None, "{misdeed}");
        assert!(
            outcome.err.starts_with("A loses game 1.") && outcome.err.contains(words),
            "{outcome:?}"
        );
        assert_eq!(script.survivors(), [""; 0], "{misdeed}");
    });
    join_all(matches).await;
}

#[tokio::test]
async fn an_engine_that_never_moves_gets_no_verdict_on_its_strength() {
    let outcome = duel("yes hello", "random", "--games 20 --review 0").await;
    assert!(outcome.out.contains("Verdict  A failed in every game"), "{outcome:?}");
}

#[tokio::test]
async fn two_engines_that_never_move_get_no_verdict() {
    for flags in ["--games 20 --review 0", "--games 20 --review 0 --sprt 0,200"] {
        let outcome = duel("yes 0", "yes 8", flags).await;
        assert!(outcome.out.contains("Verdict  An engine failed in every game"), "{outcome:?}");
    }
}

#[tokio::test]
async fn games_begin_where_they_are_told_to_and_a_repeated_one_counts_once() {
    let (script, file) = (Script::new(SOUND), tempfile::NamedTempFile::new().unwrap());
    let (lefty, path) = (script.command(), file.path().display());
    let flags = "--games 40 --review 0 --move-time 60s --openings";
    let text = duel(&lefty, &lefty, &format!("{flags} empty")).await.out;
    for words in ["Games    2: A won 1,", "Repeats  38 more", "too few different games"] {
        assert!(text.contains(words), "{text}");
    }

    std::fs::write(&file, "\u{feff}# Kaggle's columns\r\n3, 3, 0\r\n65 1\r\n").unwrap();
    let report = duel(&lefty, &lefty, &format!("{flags} {path} --zero-based --json")).await.json();
    let seen = Vec::from_iter(games(&report).iter().map(|it| json!([it["opening"], it["repeat"]])));
    let expected = json!([["441", null], ["441", null], ["76", null], ["76", null], ["441", true]]);
    assert_eq!((json!(seen[..5]), &report["repeats"]), (expected, &json!(36)));
    assert_eq!(report["pairs"], json!([0, 0, 2, 0, 0]));

    std::fs::write(&file, "44\n4455667\n").unwrap();
    let refused = start(&lefty, &lefty, &format!("{flags} {path}")).finish().await;
    assert!(refused.err.contains("line 2: the game is already over"), "{refused:?}");
}

#[tokio::test]
async fn a_bank_pays_for_a_slow_move_and_is_full_again_in_the_next_game() {
    let slow = "echo \"$line\" >> asked; case $moves in ??????|???????) sleep 0.3 ;; esac; echo";
    let script = Script::new(&SOUND.replace("echo", slow));
    let flags = "--games 2 --move-time 1ms --start-time 60s --review 0 --json";
    let report = duel(&script.command(), "random", &format!("{flags} --overage 1m")).await.json();
    assert_eq!(report["a"]["forfeits"], 0);
    for line in script.lines("asked") {
        let asked: Value = serde_json::from_str(&line).unwrap();
        let left = asked["overage_ms"].as_u64().unwrap();
        let has_paid = asked["moves"].as_str().unwrap().len() > 7;
        assert!(if has_paid { left < 59_802 } else { left == 60_000 }, "{line}");
    }
    let report = duel(&script.command(), "random", &format!("{flags} --overage 1ms")).await.json();
    assert_eq!(report["games"][0]["forfeit"]["cause"], "overrun");
}

#[tokio::test]
async fn an_engine_is_not_given_our_secrets() {
    let script = Script::new(&format!("env | grep =hunter2 > seen; {SOUND}"));
    let names = ["CONNECT4_BOT_KEY", "CONNECT4_ADMIN_TOKEN", "CONNECT4_STORE", "ITS_OWN"];
    let mut command = Command::new(BINARY);
    command.args(["match", &script.command(), "random", "--games=2", "--review=0"]);
    Tool::spawn(command.arg("--move-time=60s").envs(names.map(|it| (it, "hunter2"))))
        .finish()
        .await;
    assert_eq!(script.lines("seen"), ["ITS_OWN=hunter2"]);
}

#[tokio::test]
async fn a_pause_of_the_tool_is_no_overrun() {
    let script =
        Script::new(&format!("echo > began; until [ -e go ]; do sleep 0.02; done; {SOUND}"));
    let flags = "--games 2 --move-time 4s --start-time 0s --review 0 --json";
    let tool = start(&script.command(), "random", flags);
    script.until_it_wrote("began", 1).await;
    tool.signal("STOP");
    stay_down(5).await;
    tool.signal("CONT");
    script.touch("go");
    assert_eq!(tool.finish().await.json()["a"]["forfeits"], 0);
}

#[tokio::test]
async fn an_engine_that_hangs_loses_whatever_it_prints_meanwhile() {
    let hang = async |misdeed: &str| {
        let script = Script::new(misdeed);
        let flags = "--games 2 --move-time 200ms --start-time 0s --review 0 --json";
        let report = duel("random", &script.command(), flags).await.json();
        assert_eq!((&report["won"], &report["b"]["forfeits"]), (&json!(2), &json!(2)));
        assert_eq!((&report["elo"], &report["elo_error"]), (&Value::Null, &Value::Null));
        let forfeit = &report["games"][1]["forfeit"];
        assert_eq!(forfeit["cause"], "overrun", "{misdeed}");
        assert!(forfeit["detail"].as_str().unwrap().contains("in 300ms"), "with the margin");
        assert!(forfeit["output"].as_array().unwrap().len() <= 12);
        assert_eq!(script.survivors(), [""; 0], "{misdeed}");
    };
    tokio::join!(
        hang("trap '' TERM INT HUP; sleep 600 & echo $! >> pids; wait"),
        hang("printf 4; sleep 600"),
        hang("yes ''"),
        hang("yes 'still thinking' >&2"),
    );
}

#[tokio::test]
async fn an_engine_may_start_slowly_chatter_on_standard_error_and_save_at_the_end() {
    let script = Script::new(
        "sleep 1; read -r line; echo \"$line\" > asked; leftmost; printf ' %s\\r\\n\\n' $column
         head -c 1000000 /dev/zero >&2; exit 9",
    );
    let flags = "--games 2 --move-time 1ms --start-time 60s --review 0 --json";
    let report = duel(&script.command(), "random", flags).await.json();
    let last = &report["games"][1];
    assert!(game(&last["moves"]).ply() >= 6, "its first answer counted: {last}");
    let asked: Value = serde_json::from_str(&script.lines("asked")[0]).unwrap();
    assert_eq!(asked, json!({"moves": last["moves"].as_str().unwrap()[..5], "time_ms": 1}));

    let saver = Script::new(&format!("{SOUND}; echo learnt > saved"));
    duel(&saver.command(), "random", "--games 2 --move-time 60s --review 0").await;
    assert_eq!(saver.lines("saved"), ["learnt"]);
}

#[tokio::test]
async fn every_copy_of_an_engine_may_save_after_an_early_stop() {
    let saver = Script::new(&format!("{SOUND}; echo $$ >> saved"));
    let flags = "--games 400 --sprt -10,90 --concurrency 2 --move-time 60s --review 0 --json";
    assert_eq!(duel("medium", &saver.command(), flags).await.json()["sprt"]["accepted"], "elo1");
    assert_eq!(saver.lines("saved").len(), 2);
}

#[tokio::test]
async fn a_process_that_left_its_group_ends_with_its_engine() {
    let script = Script::new(
        "for pid in $(cat strays); do [ -e /proc/$pid ] && echo $pid >> outlived; done
         setsid sh -c 'echo $$ >> strays; echo nonsense; exec sleep 600' & wait",
    );
    duel(&script.command(), "random", "--games 2 --move-time 60s --review 0").await;
    assert_eq!((script.lines("strays").len(), script.lines("outlived").len()), (2, 0));
}

#[tokio::test]
async fn no_process_outlives_a_match_however_it_ends() {
    for signal in ["INT", "TERM", "KILL"] {
        // Only a tool that can still act finds a process that has left its group.
        let stray = if signal == "KILL" { "" } else { "setsid" };
        let script = Script::new(&format!(
            "sh -c 'sleep 600 & echo $! >> pids; wait' &
             ({stray} sh -c 'echo $$ >> pids; exec sleep 600' &)
             sleep 600"
        ));
        let flags = "--concurrency 2 --move-time 600s --json";
        let tool = start(&script.command(), "random", flags);
        script.until_it_wrote("pids", 6).await;
        assert_eq!(script.survivors().len(), 6);
        tool.signal(signal);
        let outcome = tool.finish().await;
        if signal == "KILL" {
            eventually("its engines end", async || script.survivors().is_empty()).await;
        } else {
            assert_eq!((outcome.status, &outcome.json()["interrupted"]), (Some(1), &json!(true)));
            assert_eq!(script.survivors(), [""; 0], "{signal}");
        }
    }
}

#[tokio::test]
async fn a_process_that_a_shell_left_to_the_tool_is_not_taken_for_an_engines() {
    let bystander = Script::new("until [ -e go ]; do sleep 0.02; done; echo alive > after");
    let line =
        format!("{} & exec \"$0\" match easy easy --games 2 --review 0", bystander.command());
    let outcome = Tool::spawn(Command::new("sh").args(["-c", &line, BINARY])).finish().await;
    bystander.touch("go");
    assert_eq!(outcome.status, Some(0));
    bystander.until_it_wrote("after", 1).await;
}

#[tokio::test]
async fn a_match_that_cannot_be_played_says_why() {
    for (a, flags, status, words) in [
        ("hrad", "", 1, "A (hrad) cannot be run. An engine is a level"),
        (
            "cat no/engine.py",
            "",
            1,
            "Before any answer, it crashed (exit status: 1).\n  | cat: no/",
        ),
        ("read -r line", "", 1, "must keep reading lines"),
        ("yes hello", "", 1, "A (yes hello) gave no legal answer in 20 games"),
        ("easy", "--openings drwan", 1, "--openings drwan: No such file"),
        ("kaggle:nowhere.py", "", 2, "there is no file nowhere.py"),
        (" ", "", 2, "give a level"),
        ("easy", "--games 7", 2, "an even number"),
        ("easy", "--games 20000", 2, "the most is 14688"),
        ("easy", "--sprt 5,0", 2, "the lower first"),
        ("easy", "--move-time 0s", 2, "the least is 1ms"),
    ] {
        let outcome = start(a, "random", flags).finish().await;
        assert!(outcome.status == Some(status) && outcome.err.contains(words), "{outcome:?}");
        assert_eq!(outcome.out, "");
    }
}
