//! The report for a terminal.

use connect4_bots_common::format::{bound, count};
use textwrap::WordSplitter::NoHyphenation;

use super::Report;
use super::sheet::Sheet;

const WIDTH: usize = 80;
const BAR_WIDTH: u64 = 40;

pub(crate) fn text(report: &Report) -> String {
    let rows = report.rows().into_iter().map(|(label, value)| format!("{label:<11}{value}\n"));
    let mut sections = vec![rows.collect(), histogram(report)];
    sections.extend(report.sheets().map(sheet));
    sections.extend(report.warnings().iter().map(|warning| wrap(warning, "")));
    sections.push(failures(report));
    sections.retain(|section: &String| !section.is_empty());
    sections.join("\n")
}

/// The errors by cause, the thresholds and the verdict.
pub(crate) fn failures(report: &Report) -> String {
    let mut text = String::new();
    for (fault, times) in &report.tally.faults {
        text += &format!("{} × {}\n", count(*times), fault.cause);
        text += &(wrap(&fault.detail, "  ") + &wrap(fault.cure, "  ") + "\n");
    }
    for threshold in report.thresholds() {
        text += &(threshold.describe() + "\n");
    }
    let regressions = report.baseline.iter().flat_map(|baseline| baseline.regressions());
    let sentences =
        regressions.chain(report.leftovers()).chain(report.why_incomplete().map(String::from));
    text.extend(sentences.map(|sentence| wrap(&sentence, "")));
    text + &report.verdict() + "\n"
}

/// The first and last columns are words, and the others are figures.
fn sheet(sheet: Sheet) -> String {
    let rows = || std::iter::once(&sheet.head).chain(sheet.rows.iter().map(|(cells, _)| cells));
    let width = |column: usize| rows().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 5]| {
        let cells = row.iter().enumerate().map(|(column, cell)| match (column, width(column)) {
            (0 | 4, width) => format!("  {cell:width$}"),
            (_, width) => format!("  {cell:>width$}"),
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    wrap(&format!("{}: {}", sheet.title, sheet.summary), "") + &rows().map(line).collect::<String>()
}

/// A bar for each range of latency.
pub(super) fn histogram(report: &Report) -> String {
    let buckets = report.tally.latency.buckets();
    let counts = buckets.iter().map(|bucket| bucket.count);
    let (most, all) = (counts.clone().max().unwrap_or(1), counts.sum::<u64>());
    let lines = buckets.iter().map(|bucket| {
        let bar = "■".repeat((bucket.count * BAR_WIDTH).div_ceil(most) as usize);
        let percent = bucket.count as f64 * 100.0 / all as f64;
        let (bound, count) = (bound(bucket.up_to_ms), count(bucket.count));
        format!("  ≤ {bound:>7} {count:>11} {percent:5.1}% {bar}").trim_end().to_owned() + "\n"
    });
    lines.collect()
}

fn wrap(paragraph: &str, indent: &str) -> String {
    let lines = textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent);
    // Flags and URLs stay whole.
    textwrap::fill(paragraph, lines.break_words(false).word_splitter(NoHyphenation)) + "\n"
}
