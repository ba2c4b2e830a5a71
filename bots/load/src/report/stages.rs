//! The figures of each of `--stages`.

use connect4_bots_common::format::{count, millis, number, plural, round};
use serde::Serialize;

use super::outcome::Report;
use super::sheet::Sheet;
use crate::times::Times;

#[derive(Serialize)]
pub(super) struct StageFigures<'a> {
    #[serde(skip)]
    pub(super) label: String,
    from_games: u32,
    games: u32,
    duration_s: f64,
    /// At its end. Absent if the run did not get there.
    sockets: Option<u64>,
    moves: u64,
    moves_per_s: f64,
    latency_ms: &'a Times,
    pub(super) errors: u64,
}

impl Report {
    pub(super) fn stages(&self) -> Vec<StageFigures<'_>> {
        let planned = self.options.stages.iter().flat_map(|stages| stages.iter());
        let figures = planned.zip(&self.tally.stages).map(|(stage, tally)| {
            let seconds = stage.part_of(self.duration_s);
            StageFigures {
                label: stage.to_string(),
                from_games: stage.from,
                games: stage.to,
                duration_s: round(seconds),
                sockets: tally.sockets,
                moves: tally.latency.count(),
                moves_per_s: if seconds > 0.0 {
                    round(tally.latency.count() as f64 / seconds)
                } else {
                    0.0
                },
                latency_ms: &tally.latency,
                errors: tally.errors,
            }
        });
        figures.collect()
    }

    pub(super) fn stage_sheet(&self) -> Option<Sheet> {
        let stages = self.stages();
        let row = |stage: &StageFigures<'_>| {
            let time = |it| {
                if stage.moves > 0 { millis(stage.latency_ms.quantile_ms(it)) } else { "-".into() }
            };
            let ending = stage.sockets.map_or("not finished".into(), |it| plural(it, "socket"));
            let outcome = format!("{ending}, {}", plural(stage.errors, "error"));
            (
                [stage.label.clone(), number(stage.moves_per_s), time(0.5), time(0.99), outcome],
                stage.errors > 0,
            )
        };
        (!stages.is_empty()).then(|| Sheet {
            title: "Stages",
            summary: format!("up to {} games at once", count(self.options.games.into())),
            head: ["Stage", "Moves/s", "p50", "p99", "At its end"].map(String::from),
            rows: stages.iter().map(row).collect(),
        })
    }
}
