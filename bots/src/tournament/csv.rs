//! A tournament's table for a spreadsheet.

use connect4_protocol::csv::{line, text};

use super::report::{Report, Row};

const COLUMNS: [&str; 10] =
    ["rank", "engine", "elo", "elo_error", "points", "won", "tied", "lost", "forfeits", "notes"];

pub(super) fn render(report: &Report) -> String {
    // Without a byte-order mark, Excel would read the accents in its own encoding.
    format!("\u{feff}{}{}", line(&COLUMNS), String::from_iter(report.engines.iter().map(row)))
}

fn row(row: &Row) -> String {
    // Whole numbers read the same where the decimal sign is a comma.
    let whole =
        |elo: Option<f64>| elo.map(|it| (it.round() as i32).to_string()).unwrap_or_default();
    let notes = row.notes.iter().map(|note| format!("It {}", note.replace("\n  |", "")));
    line(&[
        &row.rank.to_string(),
        &text(&row.engine),
        &whole(row.elo),
        &whole(row.elo_error),
        &row.points.to_string(),
        &row.won.to_string(),
        &row.tied.to_string(),
        &row.lost.to_string(),
        &row.forfeits.to_string(),
        &Vec::from_iter(notes).join(" "),
    ])
}
