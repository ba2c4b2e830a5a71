//! `solve`: scores for the lines of standard input.

use std::fs::{self, File};
use std::process::Command;

use connect4_tests::{TIE, WIN};

use super::tool::{BINARY, Outcome, Tool};

async fn solve(input: &str) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    Tool::spawn(Command::new(BINARY).arg("solve").stdin(File::open(&file).unwrap())).finish().await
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
async fn a_bad_line_is_named_and_the_rest_are_solved() {
    let outcome = solve(&format!("48\n445566\n{WIN}\n1111111\n44556\n")).await;
    assert_eq!((outcome.status, &*outcome.out), (Some(1), "445566 18\n44556 -18\n"));
    let messages = [
        "line 1: move 2 is '8', not a column from 1 to 7",
        "line 3: the game is already won, by seat 1",
        "line 4: move 7 is illegal: column 1 is full",
    ];
    assert_eq!(outcome.err.lines().collect::<Vec<_>>(), messages);
}
