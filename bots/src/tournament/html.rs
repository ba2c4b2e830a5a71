//! A tournament's report as a page.

use connect4_bots_common::format::plural;
use connect4_bots_common::html::{escape, page};

use super::report::{Match, Report, Row};
use crate::contest::{Played, Side, Terms};

const STYLE: &str = include_str!("style.css");

pub(super) fn render(report: &Report, terms: &Terms) -> String {
    let summary = escape(&report.summary.join(" "));
    let (standings, notes, cross) = (standings(report), notes(report), cross_table(report));
    let games = String::from_iter(report.engines.iter().map(|row| matches_of(row, report, terms)));
    let site = escape(&terms.site());
    let content = format!(
        r#"<header><h1>connect4 tournament</h1><p>{summary}</p></header>
<section><h2>Standings</h2>
<p class="hint">The average Elo is 0, and each bar is a 95% interval. A win is 2 points, and a tie 1.</p>
{standings}</section>
{notes}
<section><h2>Cross table</h2>
<p class="hint">Each row's percentage of the points against each column. A figure leads to its games.</p>
{cross}</section>
<section><h2>Games</h2>
<p class="hint">Each match is under the better of its two entries: W won, T tied, L lost, and * a forfeit.
A game opens on the connect4 server at {site}.</p>
{games}</section>"#
    );
    page("connect4 tournament", STYLE, &content)
}

fn standings(report: &Report) -> String {
    let reach = |row: &Row| row.elo.unwrap_or(0.0).abs() + row.elo_error.unwrap_or(0.0);
    let reach = report.engines.iter().map(reach).fold(1.0, f64::max);
    let place = |elo: f64| 50.0 + 48.0 * elo / reach;
    let rows = report.engines.iter().map(|row @ Row { rank, points, won, tied, lost, forfeits, .. }| {
        let bar = row.elo.map(|elo| {
            let error = row.elo_error.unwrap_or(0.0);
            let [low, middle, high] = [elo - error, elo, elo + error].map(place);
            format!(
                r#"<svg aria-hidden="true"><line class="zero" x1="50%" x2="50%" y2="100%"/><line x1="{low:.1}%" x2="{high:.1}%" y1="50%" y2="50%"/><circle cx="{middle:.1}%" cy="50%" r="4"/></svg>"#
            )
        });
        let (name, bar, [elo, error]) = (name(row), bar.unwrap_or_default(), row.elo_text());
        let note = match row.notes.is_empty() {
            true => String::new(),
            false => format!(r##" <a href="#note-{}">note</a>"##, row.entry),
        };
        format!(
            r#"<tr><td>{rank}<th scope="row">{name}{note}<td>{elo}<td>{error}<td class="bar">{bar}<td>{points}<td>{won}<td>{tied}<td>{lost}<td>{forfeits}"#
        )
    });
    let head = r#"<th>Rank<th class="name">Engine<th>Elo<th>±<td class="bar"><th>Points<th>Won<th>Tied<th>Lost<th>Forfeits"#;
    table("standings", head, rows)
}

fn notes(report: &Report) -> String {
    let of_row = |row: &Row| {
        let notes = row.notes.iter().map(|note| {
            let (sentence, output) = note.split_once("\n  | ").unwrap_or((note, ""));
            let output = escape(&output.replace("\n  | ", "\n"));
            format!("<p><b>{}</b> {}</p><pre>{output}</pre>", name(row), escape(sentence))
        });
        format!(r#"<div id="note-{}">{}</div>"#, row.entry, String::from_iter(notes))
    };
    let mut notes =
        String::from_iter(report.engines.iter().filter(|it| !it.notes.is_empty()).map(of_row));
    notes.extend(report.strays_text().map(|strays| format!("<p>{}</p>", escape(&strays))));
    if notes.is_empty() {
        notes
    } else {
        format!(r#"<section class="notes"><h2>Notes</h2>{notes}</section>"#)
    }
}

fn cross_table(report: &Report) -> String {
    let rows = Vec::from_iter((1..).zip(report.engines.iter().filter(|row| !row.out)));
    let head =
        rows.iter().map(|(number, row)| format!(r#"<th title="{}">{number}"#, escape(&row.engine)));
    let cell = |row, other: &Row| {
        let (found, side) = report.between(row, other)?;
        let (percent, id) = (found.percent_of(side)?, anchor(row, other));
        let title = format!("{} against {}", record(found, side), escape(&other.engine));
        let (class, depth) = (if percent < 50 { "lost" } else { "won" }, percent.abs_diff(50));
        Some(format!(
            r##"<td class="{class}" style="--depth:{depth}%"><a href="#{id}" title="{title}">{percent}</a>"##
        ))
    };
    let lines = rows.iter().map(|(number, row)| {
        let cells = rows.iter().map(|(_, other)| cell(row, other).unwrap_or("<td>".into()));
        format!(r#"<tr><td>{number}<th scope="row">{}{}"#, name(row), String::from_iter(cells))
    });
    table("cross", &format!(r#"<td><th class="name">Engine{}"#, String::from_iter(head)), lines)
}

/// Its matches against those below it.
fn matches_of(row: &Row, report: &Report, terms: &Terms) -> String {
    let below = report.engines.iter().skip_while(|it| it.entry != row.entry);
    let lines = String::from_iter(below.filter_map(|other| {
        let (found, side) = report.between(row, other).filter(|it| !it.0.games.is_empty())?;
        let links = String::from_iter(found.games.iter().map(|it| link(it, side, terms)));
        let (id, name, record) = (anchor(row, other), name(other), record(found, side));
        Some(format!(
            r#"<li id="{id}"><p>against <b>{name}</b>: {record}</p><p class="games">{links}</p>"#
        ))
    }));
    if lines.is_empty() { lines } else { format!("<h3>{}</h3><ul>{lines}</ul>\n", name(row)) }
}

fn link((number, played): &(usize, Played), side: Side, terms: &Terms) -> String {
    let (letter, class) = match played.winner.map(|winner| played.side_in(winner) == side) {
        Some(true) => ("W", "won"),
        Some(false) => ("L", "lost"),
        None => ("T", "tied"),
    };
    let star = if played.forfeit.is_some() { "*" } else { "" };
    let seat = if side == Side::A { played.a_seat } else { played.a_seat.other() };
    let address = escape(&terms.link(&played.moves, played.moves.ply()));
    format!(
        r#"<a class="{class}" href="{address}" title="Game {number}, in seat {seat}">{letter}{star}</a>"#
    )
}

fn record(found: &Match, side: Side) -> String {
    let [won, tied, lost] = found.results_of(side);
    let repeats =
        (found.repeats > 0).then(|| format!(", and {}", plural(found.repeats as u64, "repeat")));
    format!("won {won}, tied {tied}, lost {lost}{}", repeats.unwrap_or_default())
}

fn table(class: &str, head: &str, rows: impl Iterator<Item = String>) -> String {
    let rows = Vec::from_iter(rows).join("\n");
    format!(
        r#"<div class="sheet" tabindex="0"><table class="{class}"><thead><tr>{head}<tbody>{rows}</table></div>"#
    )
}

fn anchor(one: &Row, other: &Row) -> String {
    format!("match-{}-{}", one.entry.min(other.entry), one.entry.max(other.entry))
}

/// Apart, so that letters which run from right to left move nothing around it.
fn name(row: &Row) -> String {
    format!(r#"<bdi dir="ltr">{}</bdi>"#, escape(&row.engine))
}
