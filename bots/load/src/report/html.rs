//! The report as a page.

use connect4_bots_common::format::count;
use connect4_bots_common::html::{escape, page};

use super::Report;
use super::plot::{Line, Scale, plot};
use super::sheet::Sheet;
use super::text;

const STYLE: &str = include_str!("style.css");

pub(crate) fn html(report: &Report) -> String {
    let verdict = report.verdict();
    let outcome = if report.passed() { "passed" } else { "failed" };
    let rows = report.rows().into_iter();
    let rows: String =
        rows.map(|(label, value)| format!("<dt>{label}</dt><dd>{}</dd>", escape(&value))).collect();
    let (notes, plots, histogram) = (notes(report), plots(report), text::histogram(report));
    let sheets: String = report.sheets().map(sheet).collect();
    let content = format!(
        r#"<header><h1>connect4 load test</h1><p class="verdict {outcome}">{verdict}</p></header>
{notes}
{sheets}
<section><dl>{rows}</dl><pre>{histogram}</pre></section>
{plots}
<footer>Latency runs from when a move was due until the opponent had it.
The shaded part of a plot is the set-up, which the totals leave out.</footer>"#
    );
    page(&format!("connect4 load test: {outcome}"), STYLE, &content)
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
    let others = report.why_incomplete().map(String::from).into_iter().chain(report.leftovers());
    let others = others.map(|sentence| note("failed", escape(&sentence)));
    errors.chain(thresholds).chain(others).chain(warnings).collect()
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
