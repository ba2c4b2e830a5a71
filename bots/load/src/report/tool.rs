//! Whether the figures describe the server or the tool.

use connect4_bots_common::format::millis;
use serde::Serialize;

use super::Percentiles;

/// Threads that have work for more than this share of the time are keeping messages waiting.
const SATURATED: f64 = 0.9;
/// Among fewer moves than this, the 99th percentile is one or two hiccups.
const FEWEST_MOVES: u64 = 200;

#[derive(Serialize)]
pub(super) struct Tool {
    pub(super) bottleneck: bool,
    pub(super) lag_ms: Percentiles,
    pub(super) players_busy: f64,
    pub(super) spectators_busy: f64,
}

impl Tool {
    /// The signs that the figures describe the tool more than the server.
    pub(super) fn complaints(&self, latency: &Percentiles, moves: u64) -> Vec<String> {
        let mut signs = Vec::new();
        for (kind, busy) in [("players", self.players_busy), ("spectators", self.spectators_busy)] {
            if busy > SATURATED {
                signs.push(format!(
                    "its {kind}' threads were busy {:.0}% of the time",
                    busy * 100.0
                ));
            }
        }
        if moves >= FEWEST_MOVES && self.lag_ms.p99 > 2.0 && self.lag_ms.p99 > latency.p99 / 2.0 {
            signs.push(format!("it sent 1 move in 100 over {} late", millis(self.lag_ms.p99)));
        }
        if signs.is_empty() {
            return signs;
        }
        vec![format!(
            "The tool itself was a bottleneck: {}. The server may be faster than shown. \
             Raise --threads, or run the tool on a machine of its own.",
            signs.join(", and ")
        )]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat(ms: f64) -> Percentiles {
        Percentiles { p50: ms, p90: ms, p99: ms, p999: ms, max: ms }
    }

    #[test]
    fn the_tool_blames_itself_only_for_its_own_delay() {
        let blamed = |players_busy, lag, latency, moves| {
            let tool =
                Tool { bottleneck: false, lag_ms: flat(lag), players_busy, spectators_busy: 0.0 };
            !tool.complaints(&flat(latency), moves).is_empty()
        };
        assert!(blamed(0.97, 0.0, 5.0, 1000), "saturated");
        assert!(blamed(0.3, 40.0, 50.0, 1000), "late");
        assert!(!blamed(0.3, 40.0, 50.0, 23), "too few moves to tell");
        assert!(!blamed(0.3, 4.0, 500.0, 1000), "the server is slow");
        assert!(!blamed(0.3, 0.1, 0.15, 1000), "everything is fast");
    }
}
