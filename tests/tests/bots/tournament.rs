//! `tournament`: many engines, with no server.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::duel::duel;
use super::engines::{SOUND, Script};
use super::tool::{BINARY, Outcome, Tool};

/// The folder in which the tool runs.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn start(&self, engines: &[&str], flags: &str) -> Tool {
        let mut command = Command::new(BINARY);
        command.current_dir(&self.0).arg("tournament").args(engines);
        Tool::spawn(command.args(flags.split_whitespace()))
    }

    async fn run(&self, engines: &[&str], flags: &str) -> Outcome {
        let outcome = self.start(engines, flags).finish().await;
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
        outcome
    }

    fn files(&self) -> Vec<std::path::PathBuf> {
        fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

/// An engine that notes each question, and from the `held`th on waits for the file `go`.
fn noting(held: usize) -> Script {
    let note = format!(
        "echo $moves >> asked; n=$((n + 1))
         until [ $n -lt {held} ] || [ -e go ]; do sleep 0.02; done; echo"
    );
    Script::new(&SOUND.replace("echo", &note))
}

#[tokio::test]
async fn each_two_play_the_match_that_they_would_alone_and_the_table_follows() {
    let (desk, engines) = (Desk::new(), ["random", "medium", "easy"]);
    let report = desk.run(&engines, "--games 20 --seed 5 --json").await.json();
    assert_eq!(column(&report["engines"], "engine"), json!(["medium", "easy", "random"]));
    assert_eq!(column(&report["engines"], "rank"), json!([1, 2, 3]));
    let mut points = json!({"random": 0, "medium": 0, "easy": 0});
    for found in report["matches"].as_array().unwrap() {
        let [a, b] = ["a", "b"].map(|side| found[side].as_str().unwrap());
        let alone = duel(a, b, "--games 20 --seed 5 --review 0 --json").await.json();
        let [won, tied, lost] = ["won", "tied", "lost"].map(|it| alone[it].as_u64().unwrap());
        assert_eq!(json!([found["won"], found["tied"], found["lost"]]), json!([won, tied, lost]));
        for (engine, wins) in [(a, won), (b, lost)] {
            points[engine] = json!(points[engine].as_u64().unwrap() + 2 * wins + tied);
        }
    }
    let expected = json!([points["medium"], points["easy"], points["random"]]);
    assert_eq!(column(&report["engines"], "points"), expected);
    let again = desk.run(&engines, "--games 20 --seed 5 --json --concurrency 5").await;
    assert_eq!((again.json(), desk.files()), (report, Vec::new()));
}

#[tokio::test]
async fn equals_share_a_rank_and_have_names_of_their_own() {
    let text = Desk::new().run(&["easy", "easy"], "--games 4 --board 5x4").await.out;
    let rows = Vec::from_iter(text.lines().filter(|line| line.starts_with("   1     +0")));
    assert!(rows[0].ends_with("  easy") && rows[1].ends_with("  easy (2)"), "{text}");
    assert!(text.contains("   1   ·  50  easy\n   2  50   ·  easy (2)\n"), "{text}");
}

#[tokio::test]
async fn a_broken_entry_is_out_and_changes_nobodys_elo() {
    let desk = Desk::new();
    let alone = desk.run(&["easy", "random"], "--games 8 --json").await.json();
    let engines = ["cat no-such-file", "easy", "hrad", "yes hello", "random"];
    let outcome = desk.run(&engines, "--games 8 --move-time 60s --json").await;
    let rows = &outcome.json()["engines"];
    assert_eq!(column(rows, "rank"), json!([1, 2, 3, 3, 3]));
    assert_eq!(column(rows, "forfeits"), json!([0, 0, 16, 16, 16]));
    for field in ["engine", "elo", "elo_error"] {
        assert_eq!(json!([rows[0][field], rows[1][field]]), column(&alone["engines"], field));
    }
    assert!(outcome.err.contains("yes hello is out. It has given no legal answer"), "{outcome:?}");
    assert!(rows[2]["notes"][0].as_str().unwrap().contains("| cat: no-such-file"), "{rows}");

    let none = desk.start(&["easy", "hrad"], "").finish().await;
    assert!(none.status == Some(1) && none.err.contains("no two of the entries"), "{none:?}");
}

#[tokio::test]
async fn an_entry_that_keeps_running_out_of_time_is_not_waited_for() {
    let script = Script::new("read -r line; leftmost; echo $column; sleep 600");
    let flags = "--games 100 --move-time 1ms --start-time 60s --json";
    let report = Desk::new().run(&[&script.command(), "easy", "random"], flags).await.json();
    let note = report["engines"][2]["notes"][0].as_str().unwrap();
    assert!(note.starts_with("is out. It has run out of time in 6 of"), "{note}");
    assert!(script.lines("pids").len() < 100 && script.survivors().is_empty());
}

#[tokio::test]
async fn after_any_interruption_only_the_game_in_play_is_played_again() {
    let flags = "--games 10 --concurrency 1 --move-time 600s --json";
    let steady = noting(usize::MAX >> 1);
    let whole = Desk::new().run(&[&steady.command(), "easy", "random"], flags).await.json();
    let expected = steady.lines("asked");
    for signal in ["INT", "KILL"] {
        let (desk, script) = (Desk::new(), noting(40));
        let engines = [&script.command(), "easy", "random"];
        let tool = desk.start(&engines, flags);
        script.until_it_wrote("asked", 40).await;
        let second = desk.start(&engines, flags).finish().await;
        assert!(second.err.contains("another tournament is using it"), "{second:?}");
        tool.signal(signal);
        let outcome = tool.finish().await;
        if signal == "INT" {
            assert_eq!((outcome.status, &outcome.json()["interrupted"]), (Some(1), &json!(true)));
        }
        let journal = &desk.files()[0];
        fs::write(journal, fs::read_to_string(journal).unwrap() + r#"{"key":12"#).unwrap();
        script.touch("go");

        let report = desk.run(&engines, flags).await.json();
        for field in ["points", "elo", "elo_error"] {
            assert_eq!(column(&report["engines"], field), column(&whole["engines"], field));
        }
        let begins_game = |&at: &usize| expected[at].len() != expected[at - 1].len() + 2;
        let in_play = (1..40).rfind(begins_game).unwrap();
        assert_eq!(script.lines("asked"), [&expected[..40], &expected[in_play..]].concat());
        assert!(desk.files().is_empty());
    }
}

#[tokio::test]
async fn a_journal_that_is_kept_spares_the_games_of_entries_that_have_not_changed() {
    let desk = Desk::new();
    let save = |text: &str| fs::write(desk.0.path().join("engine.sh"), text).unwrap();
    let run = async |engines: &[&str], flags| {
        desk.run(engines, &format!("--games 4 --journal kept {flags}")).await.err
    };
    let script = Script::new(SOUND);
    save(&script.command());
    assert!(!run(&["easy", "random"], "").await.contains("Going on"));
    let all = ["easy", "sh engine.sh", "random"];
    assert!(run(&all, "").await.contains("after the 4 games in kept"));
    assert!(run(&all, "").await.contains("after the 12 games"));
    save(&(script.command() + " # better"));
    assert!(run(&all, "").await.contains("after the 4 games"));
    assert!(!run(&all, "--seed 2").await.contains("Going on"));
}

#[tokio::test]
async fn a_tournament_that_cannot_be_played_says_why_before_it_begins() {
    let (desk, script) = (Desk::new(), Script::new(SOUND));
    fs::write(desk.0.path().join("marks.txt"), "precious").unwrap();
    for (other, flags, status, words) in [
        (".", "", 2, "2 to 300 entries, and this has 1"),
        ("kaggle:nowhere.py", "", 2, "there is no file nowhere.py"),
        ("easy", "--games 3", 2, "an even number"),
        ("easy", "--csv no/table.csv", 2, "no/table.csv: No such file"),
        ("easy", "--html .", 2, "Is a directory"),
        ("easy", "--journal marks.txt", 1, "it holds something else"),
        ("easy", "--openings marks.txt", 1, "--openings marks.txt: line 1"),
    ] {
        let outcome = desk.start(&[&script.command(), other], flags).finish().await;
        assert!(outcome.status == Some(status) && outcome.err.contains(words), "{outcome:?}");
    }
    let files = Vec::from_iter(desk.files().iter().map(|it| fs::read_to_string(it).unwrap()));
    assert_eq!((files, script.lines("pids").len()), (vec!["precious".into()], 0));
}
