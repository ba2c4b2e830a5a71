//! `--baseline`: a run's figures beside those of an earlier report.

use std::fs;
use std::path::Path;

use connect4_bots_common::format::{count, millis, number, plural, round};
use serde::Serialize;
use serde_json::Value;

use super::Report;
use super::sections::Sheet;

/// Reports of the first release have these, and so do all later ones.
const REQUIRED: [&str; 4] =
    ["/moves_per_s", "/latency_ms/p50", "/latency_ms/p99", "/settings/games"];
/// The settings that change the figures. One that an old report lacks was off.
const LOAD: [&str; 11] = [
    "games",
    "spectators",
    "rate",
    "think_ms",
    "idle",
    "churn",
    "scripts",
    "clock",
    "mix",
    "pings",
    "resume",
];

const FIGURES: [Figure; 7] = [
    Figure::new("capacity", "Capacity, games", "/capacity/games", Better::Higher, whole),
    Figure::new("moves_per_s", "Moves a second", "/moves_per_s", Better::Higher, number),
    Figure::new("p50_ms", "p50", "/latency_ms/p50", Better::Lower, millis),
    Figure::new("p90_ms", "p90", "/latency_ms/p90", Better::Lower, millis),
    Figure::new("p99_ms", "p99", "/latency_ms/p99", Better::Lower, millis),
    Figure::new("max_ms", "Slowest move", "/latency_ms/max", Better::Unjudged, millis),
    Figure::new(
        "cpu_ms_per_player_minute",
        "CPU a player-minute",
        "/server/cpu_ms_per_player_minute",
        Better::Lower,
        millis,
    ),
];

pub(crate) struct Baseline {
    file: String,
    report: Value,
}

#[derive(Serialize)]
pub(super) struct Comparison {
    file: String,
    date: Option<String>,
    server_version: Option<String>,
    max_regression: Option<f64>,
    passed: bool,
    figures: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    name: &'static str,
    baseline: f64,
    measured: f64,
    /// As a share of the baseline.
    change: f64,
    regressed: bool,
    #[serde(skip)]
    figure: &'static Figure,
}

struct Figure {
    name: &'static str,
    label: &'static str,
    /// Its place in a report's JSON.
    pointer: &'static str,
    better: Better,
    show: fn(f64) -> String,
}

enum Better {
    Higher,
    Lower,
    /// One slow move is chance.
    Unjudged,
}

impl Baseline {
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        let file = path.display().to_string();
        let bytes = fs::read(path).map_err(|error| format!("{file}: {error}"))?;
        let report = parse(&encoding_rs::UTF_8.decode(&bytes).0);
        let refuse = |cause| format!("{file}: this is not what `load --json` prints: {cause}");
        Ok(Self { report: report.map_err(refuse)?, file })
    }

    /// It is printed, so control characters are left out.
    fn text(&self, pointer: &str) -> Option<String> {
        Some(self.report.pointer(pointer)?.as_str()?.replace(char::is_control, ""))
    }

    /// Why the two runs may not be comparable.
    fn doubts(&self, new: &Value, is_search: bool) -> Vec<String> {
        let differing = differences(&self.report["settings"], &new["settings"], is_search);
        let differing = differing.join("; ").replace(char::is_control, "");
        let mut doubts = Vec::new();
        if !differing.is_empty() {
            doubts.push(format!("The baseline ran another load: {differing}."));
        }
        if self.report["errors"].as_f64() > Some(0.0) {
            doubts.push("The baseline's own run had errors.".into());
        }
        if is_search && thresholds(&self.report) != thresholds(new) {
            doubts.push("The baseline's search had other thresholds.".into());
        }
        for (search, report) in [("The baseline's search", &self.report), ("This search", new)] {
            if is_search && report["capacity"]["limit"] != "server" {
                doubts.push(format!("{search} did not reach the server's limit."));
            }
        }
        doubts
    }
}

/// How two reports' settings differ.
fn differences(old: &Value, new: &Value, is_search: bool) -> Vec<String> {
    let differ = |name: &str, old: &Value, new: &Value| {
        let is_same = old == new
            || (old.is_null() && new.as_bool() == Some(false))
            || old.as_f64().is_some_and(|old| Some(old) == new.as_f64());
        (!is_same).then(|| format!("{name} was {old} and is {new}"))
    };
    let setting = |name: &str| differ(name, &old[name], &new[name]);
    let names = LOAD.into_iter().filter(|&name| !(is_search && name == "games"));
    let mut differences = Vec::from_iter(names.filter_map(setting));
    // Only this tells people's own spectators from `--spectators 0`.
    if differences.is_empty() && !is_search {
        differences.extend(setting("sockets"));
    }
    let nodes = |settings: &Value| Value::from(settings["urls"].as_array().map_or(1, Vec::len));
    differences.extend(differ("the number of urls", &nodes(old), &nodes(new)));
    differences
}

/// Each flag with its limit.
fn thresholds(report: &Value) -> Vec<(Option<&str>, Option<f64>)> {
    let thresholds = report["thresholds"].as_array().into_iter().flatten();
    thresholds.map(|it| (it["flag"].as_str(), it["limit"].as_f64())).collect()
}

fn parse(text: &str) -> Result<Value, String> {
    let report: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let is_unfit = |pointer: &&str| match report.pointer(pointer) {
        Some(value) => !value.as_f64().is_some_and(|number| number >= 0.0),
        None => REQUIRED.contains(pointer),
    };
    let known = FIGURES
        .iter()
        .map(|figure| figure.pointer)
        .filter(|it| report.pointer(it) != Some(&Value::Null));
    match REQUIRED.into_iter().chain(known).find(is_unfit) {
        Some(pointer) => Err(format!("it has no number at `{}`", pointer[1..].replace('/', "."))),
        None => Ok(report),
    }
}

impl Report {
    pub(crate) fn compare_with(&mut self, baseline: &Baseline, max_regression: Option<f64>) {
        let new = serde_json::to_value(&*self).unwrap_or_default();
        // Two searches end at different loads, so only what they found can be compared.
        let is_search = self.capacity.is_some() && baseline.report["capacity"].is_object();
        let figures = if is_search { &FIGURES[..1] } else { &FIGURES[1..] };
        let compare =
            |figure: &'static Figure| figure.compare(&baseline.report, &new, max_regression);
        let figures = Vec::from_iter(figures.iter().filter_map(compare));
        let passed = max_regression.is_none()
            || (!figures.is_empty() && !figures.iter().any(|it| it.regressed));
        self.passed &= passed;
        self.warnings.extend(baseline.doubts(&new, is_search));
        self.baseline = Some(Comparison {
            file: baseline.file.clone(),
            date: baseline.text("/date"),
            server_version: baseline.text("/versions/server"),
            max_regression,
            passed,
            figures,
        });
    }
}

impl Figure {
    const fn new(
        name: &'static str,
        label: &'static str,
        pointer: &'static str,
        better: Better,
        show: fn(f64) -> String,
    ) -> Self {
        Self { name, label, pointer, better, show }
    }

    /// Nothing, unless both runs measured it. A latency of 0 means that nothing was timed.
    fn compare(&'static self, old: &Value, new: &Value, allowed: Option<f64>) -> Option<Change> {
        let baseline = old.pointer(self.pointer)?.as_f64().filter(|&value| value > 0.0)?;
        let measured = new.pointer(self.pointer)?.as_f64()?;
        let change = measured / baseline - 1.0;
        let worsening = match self.better {
            Better::Higher => -change,
            _ if measured == 0.0 => return None,
            Better::Lower => change,
            Better::Unjudged => 0.0,
        };
        let regressed = allowed.is_some_and(|allowed| worsening > allowed);
        Some(Change {
            name: self.name,
            baseline,
            measured,
            change: round(change),
            regressed,
            figure: self,
        })
    }
}

impl Comparison {
    /// For the verdict.
    pub(super) fn failure(&self) -> Option<String> {
        match self.regressions().count() {
            _ if self.passed => None,
            0 => Some("no figure in common with the baseline".into()),
            regressions => Some(plural(regressions as u64, "regression")),
        }
    }

    pub(super) fn regressions(&self) -> impl Iterator<Item = String> {
        self.figures.iter().filter(|change| change.regressed).map(|change| {
            let [label, baseline, measured, change, _] = change.cells();
            format!("{label} regressed from {baseline} to {measured} ({change})")
        })
    }

    pub(super) fn sheet(&self) -> Sheet {
        let mut summary = self.file.clone();
        summary.extend(self.date.iter().map(|date| format!(", of {date}")));
        summary.extend(self.server_version.iter().map(|version| format!(", server {version}")));
        summary.extend(
            self.max_regression
                .map(|most| format!("; up to {}% worse passes", round(most * 100.0))),
        );
        Sheet {
            title: "Baseline",
            summary,
            head: ["Figure", "Baseline", "This run", "Change", "Verdict"].map(String::from),
            rows: self.figures.iter().map(|change| (change.cells(), change.regressed)).collect(),
        }
    }
}

impl Change {
    fn cells(&self) -> [String; 5] {
        let Figure { label, better, show, .. } = self.figure;
        let verdict = match (better, self.change > 0.0) {
            _ if self.regressed => "regressed",
            _ if self.change == 0.0 => "the same",
            (Better::Unjudged, _) => "not judged",
            (Better::Higher, true) | (Better::Lower, false) => "better",
            (Better::Higher, false) | (Better::Lower, true) => "worse",
        };
        let change = format!("{:+.1}%", self.change * 100.0);
        [label.to_string(), show(self.baseline), show(self.measured), change, verdict.into()]
    }
}

fn whole(value: f64) -> String {
    count(value as u64)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn searches_that_ran_or_ended_differently_are_doubted() {
        let search = |urls: &[&str], resume: bool, max_p99: f64, limit: &str| {
            json!({
                "settings": {"urls": urls, "resume": resume},
                "thresholds": [{"flag": "--max-p99", "limit": max_p99}],
                "capacity": {"limit": limit},
            })
        };
        let old = Baseline { file: String::new(), report: search(&["a"], false, 100.0, "server") };
        assert!(old.doubts(&search(&["b"], false, 100.0, "server"), true).is_empty());
        assert_eq!(
            old.doubts(&search(&["a", "b"], true, 20.0, "tool"), true),
            [
                "The baseline ran another load: resume was false and is true; \
                 the number of urls was 1 and is 2.",
                "The baseline's search had other thresholds.",
                "This search did not reach the server's limit.",
            ]
        );
    }
}
