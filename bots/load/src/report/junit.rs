//! The report as JUnit XML, which CI systems show: a test case for each check.

use connect4_bots_common::html::escape;

use super::checks::Check;
use super::{Report, text};

pub(crate) fn junit(report: &Report) -> String {
    let seconds = report.setup_s.unwrap_or(0.0) + report.duration_s;
    let date = report.run.date.trim_end_matches('Z');
    let attributes = format!(r#" time="{seconds:.3}" timestamp="{date}""#);
    suite(&report.checks(), &attributes, &text::text(report))
}

/// For a run that has no report, so that CI never shows an earlier run's in its place.
pub(crate) fn junit_of_failure(cause: &str) -> String {
    suite(&[Check { name: "complete".into(), failure: Some(cause.into()) }], r#" time="0""#, "")
}

fn suite(checks: &[Check], attributes: &str, output: &str) -> String {
    let (tests, failures) = (checks.len(), checks.iter().filter(|it| it.failure.is_some()).count());
    let totals =
        format!(r#"name="connect4 load" tests="{tests}" failures="{failures}" errors="0""#);
    let (cases, output) = (checks.iter().map(case).collect::<String>(), escape(output));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
<testsuite {totals} skipped="0"{attributes}>
{cases}<system-out>{output}</system-out>
</testsuite>
</testsuites>
"#
    )
}

fn case(Check { name, failure }: &Check) -> String {
    let failure = failure.as_deref().map(escape).map(|text| {
        let message = text.lines().next().unwrap_or_default();
        format!(r#"<failure message="{message}">{text}</failure>"#)
    });
    let (name, failure) = (escape(name), failure.unwrap_or_default());
    format!("<testcase classname=\"connect4.load\" name=\"{name}\">{failure}</testcase>\n")
}
