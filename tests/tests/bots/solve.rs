//! `solve`: scores for the lines of standard input.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use connect4_tests::{Server, TIE, WIN};
use serde_json::{Value, json};

use super::tool::{BINARY, Outcome, Tool, load};

async fn solve(input: &str) -> Outcome {
    solve_with(&[], input).await
}

pub(super) async fn solve_with(flags: &[&str], input: &str) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    Tool::spawn(Command::new(BINARY).arg("solve").args(flags).stdin(File::open(&file).unwrap()))
        .finish()
        .await
}

#[tokio::test]
async fn scores_are_for_the_side_to_move_and_its_output_is_valid_input() {
    // Seat 1 wins with its fourth disc in the first two, which is 22 − 4.
    let scores = format!("445566 18\n44556 -18\n4 -1\n3 0\n{TIE} 0\n");
    let typed = format!("\u{feff}# positions\r\n445566\r\n\r\n4, 4, 5 5 6\r\n4\r\n3\r\n{TIE}");
    for input in [&typed, &scores] {
        let outcome = solve(input).await;
        assert_eq!((outcome.status, &outcome.out, &*outcome.err), (Some(0), &scores, ""));
    }
}

#[tokio::test]
async fn the_moves_of_a_servers_csv_are_valid_input() {
    let (server, key) = (Server::start(&[]), "k".repeat(22));
    let mut table = server.table(json!({})).await;
    let seats = json!({"seats": [table.host.joined]});
    assert_eq!(server.call("POST", "/api/me/seats", &key, seats).await.status, 200);
    for moves in ["4", "44", "445566"] {
        table.play(moves).await;
        table.host.act(json!({"type": "resign"})).await;
        table.restart().await;
    }
    table.play(TIE).await;
    let csv = server.call("GET", "/api/me/games.csv", &key, Value::Null).await;
    let column = csv.text().lines().skip(1).map(|line| line.split(',').nth(8).unwrap());
    let outcome = solve(&Vec::from_iter(column).join("\n")).await;
    assert_eq!(outcome.out, format!("{TIE} 0\n445566 18\n44 1\n4 -1\n"));
}

#[tokio::test]
async fn a_bad_line_is_named_and_the_rest_are_solved() {
    let outcome = solve(&format!("48\n445566\n{WIN}\n1111111\n44556\n")).await;
    assert_eq!((outcome.status, &*outcome.out), (Some(1), "445566 18\n44556 -18\n"));
    let messages = [
        "line 1: move 2 is '8', not a column from 1 to 7; for a wider board, give --board",
        "line 3: the game is already won, by seat 1",
        "line 4: move 7 is illegal: column 1 is full",
    ];
    assert_eq!(outcome.err.lines().collect::<Vec<_>>(), messages);
}

#[tokio::test]
async fn columns_from_0_are_never_answered_one_off() {
    let refused = solve("3342\n334455\n0\n").await;
    assert_eq!((refused.status, &*refused.out), (Some(1), ""));
    assert!(refused.err.contains("line 3 has a column 0") && refused.err.contains("--zero-based"));
    assert_eq!(
        solve_with(&["--zero-based"], "3342\n334455\n0\n").await.out,
        "3342 -2\n334455 18\n0 2\n"
    );
}

#[tokio::test]
async fn load_reads_a_file_as_solve_does() {
    let server = Server::start(&["--store", "memory"]);
    for (numbering, lines) in [("", "4453 -2\n13712 3"), ("--zero-based", "3342 -2\n02601 3")] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, lines).unwrap();
        let flags =
            format!("--games 1 --duration 100ms {numbering} --scripts {}", file.path().display());
        let outcome = load(&server.ws_url(), &flags).await;
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
        assert_eq!(outcome.err.matches("line 2: took 3 for a score").count(), 1, "{outcome:?}");
    }
}

#[tokio::test]
async fn a_spreadsheets_error_is_a_comment_and_is_named_if_it_may_hide_moves() {
    let outcome = solve("#N/A rows removed\n445566,#DIV/0!\n4,#N/A,5\n").await;
    let note = "line 3: took #N/A for a comment, and passed over the digits after it\n";
    assert_eq!(
        (outcome.status, &*outcome.out, &*outcome.err),
        (Some(0), "445566 18\n4 -1\n", note)
    );
}

#[test]
fn each_line_is_answered_as_it_arrives_and_a_slip_costs_only_its_own() {
    let mut solve = Command::new(BINARY);
    let mut child =
        solve.arg("solve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in [("4", "4 -1"), ("40\n44", "44 1")] {
        writeln!(child.stdin.as_mut().unwrap(), "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
