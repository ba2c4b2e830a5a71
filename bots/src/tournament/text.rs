//! A tournament's report for a terminal. Names come last in a row, where any length fits.

use super::report::{Report, Row};

pub(super) fn render(report: &Report) -> String {
    let mut lines = report.summary.clone();
    lines.push("\nRank    Elo      ±  Points    Won   Tied   Lost  Forfeits  Engine".into());
    for row @ Row { rank, points, won, tied, lost, forfeits, engine, .. } in &report.engines {
        let [elo, error] = row.elo_text();
        lines.push(format!(
            "{rank:4} {elo:>6} {error:>6} {points:7} {won:6} {tied:6} {lost:6} {forfeits:9}  {engine}"
        ));
    }

    let rows = Vec::from_iter((1..).zip(report.engines.iter().filter(|row| !row.out)));
    lines.push("\nEach row's percentage of the points against each column".into());
    lines.push(format!("    {}", String::from_iter(rows.iter().map(|it| format!("{:4}", it.0)))));
    for (number, row) in &rows {
        let cells = String::from_iter(rows.iter().map(|(_, other)| {
            let percent = report.between(row, other).and_then(|(it, side)| it.percent_of(side));
            percent.map_or("   ·".into(), |percent| format!("{percent:4}"))
        }));
        lines.push(format!("{number:4}{cells}  {}", row.engine));
    }

    for row in &report.engines {
        lines.extend(row.notes.iter().map(|note| format!("\n{} {note}", row.engine)));
    }
    lines.extend(report.strays_text().map(|strays| format!("\n{strays}")));
    lines.join("\n") + "\n"
}
