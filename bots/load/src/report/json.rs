//! The report as JSON. Scripts and `--baseline` read it, so a field that was released must stay.

use connect4_bots_common::format::round;
use serde_json::{Value, json};

use super::Report;

pub(crate) fn json(report: &Report) -> Value {
    let Report { options, run, tally, .. } = report;
    let errors = tally.faults.iter().map(|(fault, count)| {
        json!({"cause": fault.cause, "count": count, "first": fault.detail, "cure": fault.cure})
    });
    json!({
        "passed": report.passed(),
        "interrupted": report.interrupted,
        "incomplete": report.why_incomplete(),
        "date": run.date,
        "tag": run.tag,
        "event": report.event,
        "versions": {"tool": env!("CARGO_PKG_VERSION"), "server": run.server.version},
        "settings": settings(report),
        "setup_s": report.setup_s,
        "duration_s": round(report.duration_s),
        "moves": tally.moves,
        "moves_per_s": report.moves_per_s(),
        "moves_missed": tally.moves_missed,
        "games_finished": tally.games_finished,
        "player_minutes": round(report.player_minutes()),
        "spectator_states": report.spectator_states,
        "resumes": tally.resumes.count(),
        "latency_ms": tally.latency,
        "resume_ms": tally.resumes,
        "histogram": tally.latency.buckets(),
        "errors": tally.errors(),
        "errors_by_cause": Vec::from_iter(errors),
        "thresholds": report.thresholds(),
        "tool": {
            "bottleneck": report.bottleneck().is_some(),
            "lag_ms": tally.lag,
            "players_busy": report.busy[0],
            "spectators_busy": report.busy[1],
        },
        "server": server(report),
        "people": options.has_people().then_some(tally.activity),
        "outages": options.resume.then(|| json!({
            "dropped": tally.outages.dropped,
            "resumed": tally.outages.gaps.count(),
            "gap_ms": tally.outages.gaps,
            "repeated": tally.outages.repeated,
            "games_lost": tally.outages.games_lost,
        })),
        "stages": options.stages.as_ref().map(|_| report.stages()),
        "clock_check": run.clock_check.get().map(|moves| json!({"moves": moves})),
        "capacity": report.capacity,
        "baseline": report.baseline,
        "clean_up": report.clean_up,
        "warnings": report.warnings(),
        "timeline": report.timeline,
    })
}

fn settings(Report { options, run, .. }: &Report) -> Value {
    let mut settings = json!({
        "urls": options.shown_urls(),
        "games": options.games,
        "spectators": options.spectators.unwrap_or(0),
        "sockets": options.sockets(),
        "rate": options.rate,
        "think_ms": options.think_ms(),
        "idle": options.idle,
        "churn": options.churn,
        "seed": options.seed,
        "scripts": run.scripts.len(),
        "clock": options.clock_text(),
        "mix": options.mix,
        "pings": options.mix.map(|_| options.pings()),
        "resume": options.resume,
        "stages": options.stages.as_ref().map(ToString::to_string),
    });
    if !options.rules().is_default() {
        settings["rules"] = json!(options.rules());
    }
    settings
}

fn server(report: &Report) -> Option<Value> {
    let usage = report.usage?;
    let [per_player_minute, per_move] = report.cpu_costs(usage);
    Some(json!({
        "cpu_s": round(usage.cores * report.duration_s),
        "cores": round(usage.cores),
        "cpu_ms_per_player_minute": per_player_minute,
        "cpu_us_per_move": per_move,
        "memory_bytes": usage.memory_bytes.map(|bytes| bytes as u64),
    }))
}
