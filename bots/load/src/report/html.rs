//! The report as one page that loads nothing and runs no script.

use connect4_bots_common::format::{bound, count, millis, number};

use super::Report;
use super::plot::{Line, Scale, plot};
use super::sheet::Sheet;

const STYLE: &str = include_str!("style.css");

pub(crate) fn html(report: &Report) -> String {
    let verdict = report.verdict();
    let outcome = if report.passed() { "passed" } else { "failed" };
    let rows = report.rows().into_iter();
    let rows: String =
        rows.map(|(label, value)| format!("<dt>{label}</dt><dd>{}</dd>", escape(&value))).collect();
    let (tiles, notes, plots, histogram) =
        (tiles(report), notes(report), plots(report), histogram(report));
    let sheets: String = report.sheets().map(sheet).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>connect4 load test: {outcome}</title>
<style>{STYLE}</style>
<main>
<header><h1>connect4 load test</h1><p class="verdict {outcome}">{verdict}</p></header>
{tiles}
{notes}
{sheets}
<section><dl>{rows}</dl></section>
{plots}
{histogram}
<footer>Latency runs from when a move was due until the opponent had it.
The shaded part of a plot is the set-up, which the totals leave out.</footer>
</main>
</html>
"#
    )
}

fn tiles(report: &Report) -> String {
    if report.tally.moves == 0 {
        return String::new();
    }
    let tiles = [
        (number(report.moves_per_s()), "moves a second"),
        (millis(report.tally.latency.quantile_ms(0.5)), "median latency"),
        (millis(report.tally.latency.quantile_ms(0.99)), "99th percentile"),
        (count(report.options.sockets()), "sockets"),
    ];
    let capacity = report.capacity.as_ref().map(|it| (count(it.games.into()), "games at once"));
    let tiles = capacity.into_iter().chain(tiles);
    let tiles: String =
        tiles.map(|(value, label)| format!("<p><b>{value}</b>{label}</p>")).collect();
    format!(r#"<div class="tiles">{tiles}</div>"#)
}

fn notes(report: &Report) -> String {
    let note = |class, content: String| format!(r#"<p class="note {class}">{content}</p>"#);
    let errors = report.tally.faults.iter().map(|(fault, times)| {
        let (count, first, cure) = (count(*times), escape(&fault.detail), escape(fault.cure));
        note("failed", format!("<b>{count} × {}</b><br>{first}<br>{cure}", fault.cause))
    });
    let thresholds = report.thresholds().into_iter();
    let thresholds =
        thresholds.map(|it| note(if it.passed { "passed" } else { "failed" }, it.describe()));
    let warnings = report.warnings().into_iter().map(|it| note("warning", escape(&it)));
    let leftovers = report.leftovers().map(|leftovers| note("failed", escape(&leftovers)));
    errors.chain(thresholds).chain(leftovers).chain(warnings).collect()
}

fn sheet(sheet: Sheet) -> String {
    let cells =
        |tag, row: &[String; 5]| row.each_ref().map(|it| format!("<{tag}>{}", escape(it))).concat();
    let rows = sheet.rows.iter().map(|(row, has_failed)| {
        format!(r#"<tr class="{}">{}"#, if *has_failed { "failed" } else { "" }, cells("td", row))
    });
    let (title, summary) = (sheet.title, escape(&sheet.summary));
    let (head, rows) = (cells(r#"th scope="col""#, &sheet.head), rows.collect::<String>());
    format!(
        r#"<section><h2>{title}</h2><p>{summary}</p><div class="sheet" tabindex="0"><table><tr>{head}{rows}</table></div></section>"#
    )
}

fn plots(report: &Report) -> String {
    let single =
        |title, class, value| plot(report, title, Scale::Count, &[Line(title, class, value)]);
    let latency = [
        Line("max", "faint", |point| point.max_ms),
        Line("p99", "second", |point| point.p99_ms),
        Line("p50", "first", |point| point.p50_ms),
    ];
    [
        single("Moves a second", "first", |point| Some(point.moves_per_s)),
        plot(report, "Latency", Scale::Millis, &latency),
        single("Open sockets", "first", |point| Some(point.sockets as f64)),
        single("Errors so far", "failed", |point| Some(point.errors as f64)),
    ]
    .join("\n")
}

fn histogram(report: &Report) -> String {
    let buckets = report.tally.latency.buckets();
    let Some(most) = buckets.iter().map(|bucket| bucket.count).max() else {
        return String::new();
    };
    let rows = buckets.iter().map(|bucket| {
        let (bound, count) = (bound(bucket.up_to_ms), count(bucket.count));
        let width = (bucket.count * 1000).div_ceil(most) as f64 / 10.0;
        format!(r#"<tr><th scope="row">≤ {bound}<td>{count}<td><div style="width:{width}%"></div>"#)
    });
    format!(
        "<section><h2>Moves by latency</h2><table>{}</table></section>",
        rows.collect::<String>()
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
