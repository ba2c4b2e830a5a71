//! `--baseline`: a run's figures beside those of an earlier report.

use std::fs;
use std::path::Path;

use connect4_bots_common::format::{count, millis, number, plural, round};
use connect4_bots_common::rules::flags_for;
use connect4_protocol::Rules;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sheet::Sheet;
use crate::options::GAMES_PER_VISITOR;

/// The reports of every release have these.
const REQUIRED: [&str; 4] =
    ["/moves_per_s", "/latency_ms/p50", "/latency_ms/p99", "/settings/games"];
/// The settings that are not compared as they stand.
const NOT_THE_LOAD: [&str; 4] = ["urls", "seed", "sockets", "rules"];

/// A figure's name, its label, its place in a report's JSON, which way is better, and its wording.
type Figure = (&'static str, &'static str, &'static str, Better, fn(f64) -> String);

const FIGURES: [Figure; 7] = [
    ("capacity", "Capacity, games", "/capacity/games", Better::Higher, |it| count(it as u64)),
    ("moves_per_s", "Moves a second", "/moves_per_s", Better::Higher, number),
    ("p50_ms", "p50", "/latency_ms/p50", Better::Lower, millis),
    ("p90_ms", "p90", "/latency_ms/p90", Better::Lower, millis),
    ("p99_ms", "p99", "/latency_ms/p99", Better::Lower, millis),
    ("max_ms", "Slowest move", "/latency_ms/max", Better::Unjudged, millis),
    (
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
pub(crate) struct Comparison {
    file: String,
    date: Option<String>,
    server_version: Option<String>,
    max_regression: Option<f64>,
    pub(super) passed: bool,
    figures: Vec<Change>,
    #[serde(skip)]
    pub(super) doubts: Vec<String>,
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
    cells: [String; 5],
}

enum Better {
    Higher,
    Lower,
    /// One slow move is chance.
    Unjudged,
}

impl Baseline {
    /// Games by other rules have other lengths and states, so their figures say nothing of these.
    pub(crate) fn read(path: &Path, rules: Rules) -> Result<Self, String> {
        let file = path.display().to_string();
        let bytes = fs::read(path).map_err(|error| format!("{file}: {error}"))?;
        let report = parse(&encoding_rs::UTF_8.decode(&bytes).0);
        let refuse = |cause| format!("{file}: this is not what `load --json` prints: {cause}");
        let report = report.map_err(refuse)?;
        let old = Option::<Rules>::deserialize(&report["settings"]["rules"]);
        let old =
            old.map_err(|why| refuse(format!("`settings.rules`: {why}")))?.unwrap_or_default();
        if old != rules {
            let flags = flags_for(old);
            return Err(format!(
                "{file}: its games are {old}, not {rules}. To compare, give {flags}"
            ));
        }
        Ok(Self { report, file })
    }

    /// `new` is this run's report.
    pub(crate) fn compare(self, new: &Value, max_regression: Option<f64>) -> Comparison {
        // Two searches end at different loads, so only what they found can be compared.
        let is_search = new["capacity"].is_object() && self.report["capacity"].is_object();
        let figures = if is_search { &FIGURES[..1] } else { &FIGURES[1..] };
        let figures = figures.iter().filter_map(|it| change(it, &self.report, new, max_regression));
        let figures = Vec::from_iter(figures);
        // These are printed, so control characters are left out.
        let text = |value: &Value| Some(value.as_str()?.replace(char::is_control, ""));
        Comparison {
            date: text(&self.report["date"]),
            server_version: text(&self.report["versions"]["server"]),
            max_regression,
            passed: max_regression.is_none()
                || (!figures.is_empty() && !figures.iter().any(|it| it.regressed)),
            figures,
            doubts: self.doubts(new, is_search),
            file: self.file,
        }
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
        if self.report["interrupted"] == true {
            doubts.push("The baseline's own run was interrupted.".into());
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

/// How two reports' settings differ. One that the old report lacks was off.
fn differences(old: &Value, new: &Value, is_search: bool) -> Vec<String> {
    let differ = |name: &str, old: &Value, new: &Value| {
        let is_same = old == new
            || (old.is_null() && new.as_bool() == Some(false))
            || old.as_f64().is_some_and(|old| Some(old) == new.as_f64());
        (!is_same).then(|| format!("{name} was {old} and is {new}"))
    };
    let setting = |name: &str| differ(name, &old[name], &new[name]);
    let names = new.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let names = names.filter(|&it| !(NOT_THE_LOAD.contains(&it) || is_search && it == "games"));
    let mut differences = Vec::from_iter(names.filter_map(setting));
    if differences.is_empty() && has_spectators(old) != has_spectators(new) {
        differences.push("only one of the two had spectators".into());
    }
    let nodes = |settings: &Value| Value::from(settings["urls"].as_array().map_or(1, Vec::len));
    differences.extend(differ("the number of urls", &nodes(old), &nodes(new)));
    differences
}

/// Only the sockets tell people's own spectators from `--spectators 0`.
fn has_spectators(settings: &Value) -> bool {
    let [games, sockets] = ["games", "sockets"].map(|it| settings[it].as_u64().unwrap_or(0));
    let visitors =
        if settings["mix"].is_null() { 0 } else { games.div_ceil(GAMES_PER_VISITOR.into()) };
    sockets.saturating_sub(visitors).div_ceil(2) > games
}

/// Each flag with its limit.
fn thresholds(report: &Value) -> Vec<(Option<&str>, Option<f64>)> {
    let thresholds = report["thresholds"].as_array().into_iter().flatten();
    thresholds.map(|it| (it["flag"].as_str(), it["limit"].as_f64())).collect()
}

fn parse(text: &str) -> Result<Value, String> {
    let report: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let is_given = |pointer: &&str| report.pointer(pointer).is_some_and(|it| !it.is_null());
    let is_unfit = |pointer: &&str| report.pointer(pointer).and_then(Value::as_f64) < Some(0.0);
    let given = FIGURES.into_iter().map(|(_, _, pointer, ..)| pointer).filter(is_given);
    match REQUIRED.into_iter().chain(given).find(is_unfit) {
        Some(pointer) => Err(format!("it has no number at `{}`", pointer[1..].replace('/', "."))),
        None => Ok(report),
    }
}

/// Nothing, unless both runs measured the figure. A latency of 0 means that nothing was timed.
fn change(figure: &Figure, old: &Value, new: &Value, allowed: Option<f64>) -> Option<Change> {
    let (name, label, pointer, better, show) = figure;
    let baseline = old.pointer(pointer)?.as_f64().filter(|&value| value > 0.0)?;
    let measured = new.pointer(pointer)?.as_f64()?;
    let change = measured / baseline - 1.0;
    let worsening = match better {
        Better::Higher => -change,
        _ if measured == 0.0 => return None,
        Better::Lower => change,
        Better::Unjudged => 0.0,
    };
    let (regressed, change) = (allowed.is_some_and(|allowed| worsening > allowed), round(change));
    let verdict = match better {
        _ if regressed => "regressed",
        _ if change == 0.0 => "the same",
        Better::Unjudged => "not judged",
        _ if worsening > 0.0 => "worse",
        _ => "better",
    };
    let percent = format!("{:+.1}%", change * 100.0);
    let cells = [label.to_string(), show(baseline), show(measured), percent, verdict.into()];
    Some(Change { name, baseline, measured, change, regressed, cells })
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
            let [label, baseline, measured, change, _] = &change.cells;
            format!("{label} regressed from {baseline} to {measured} ({change})")
        })
    }

    pub(super) fn sheet(&self) -> Sheet {
        let mut summary = self.file.clone();
        summary.extend(self.date.iter().map(|date| format!(", of {date}")));
        summary.extend(self.server_version.iter().map(|version| format!(", server {version}")));
        let percent = self.max_regression.map(|most| round(most * 100.0));
        summary.extend(percent.map(|percent| format!("; up to {percent}% worse passes")));
        Sheet {
            title: "Baseline",
            summary,
            head: ["Figure", "Baseline", "This run", "Change", "Verdict"].map(String::from),
            rows: self.figures.iter().map(|it| (it.cells.clone(), it.regressed)).collect(),
        }
    }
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

    #[test]
    fn people_who_had_spectators_in_only_one_search_are_another_load() {
        let people = |games, sockets| json!({"mix": "people", "games": games, "sockets": sockets});
        assert!(differences(&people(100, 214), &people(600, 1280), true).is_empty());
        assert_eq!(
            differences(&people(100, 214), &people(600, 1220), true),
            ["only one of the two had spectators"]
        );
    }
}
