//! All that a run must meet to pass.

use connect4_bots_common::format::{count, plural};

use super::outcome::Report;

pub(super) struct Check {
    pub(super) name: String,
    pub(super) failure: Option<String>,
}

impl Report {
    pub(crate) fn passed(&self) -> bool {
        self.checks().iter().all(|check| check.failure.is_none())
    }

    pub(super) fn checks(&self) -> Vec<Check> {
        let mut checks = Vec::new();
        let mut add = |name: &str, failure| checks.push(Check { name: name.into(), failure });
        add("complete", self.why_incomplete().map(String::from));
        let errors = self.tally.faults.iter();
        let errors =
            errors.map(|(fault, times)| format!("{} × {}: {fault}", count(*times), fault.cause));
        add("no errors", Some(Vec::from_iter(errors).join("\n")).filter(|it| !it.is_empty()));
        for (place, stage) in (1..).zip(self.stages()) {
            let failure = (stage.errors > 0).then(|| plural(stage.errors, "error"));
            add(&format!("stage {place}, {}", stage.label), failure);
        }
        for threshold in self.thresholds() {
            add(threshold.flag, (!threshold.passed).then(|| threshold.describe()));
        }
        if let Some(capacity) = &self.capacity {
            add("--find-capacity", (capacity.games == 0).then(|| capacity.sheet().summary));
        }
        if let Some(baseline) = &self.baseline {
            let details = baseline.regressions().map(|it| format!("\n{it}")).collect::<String>();
            add("--baseline", baseline.failure().map(|failure| failure + &details));
        }
        if self.clean_up.is_some() {
            add("--clean-up", self.leftovers());
        }
        checks
    }

    /// Why a run would prove nothing, even with no error.
    pub(super) fn why_incomplete(&self) -> Option<&'static str> {
        if self.interrupted {
            Some("The run was interrupted, so it has not shown what it was asked to.")
        } else if self.setup_s.is_none() {
            Some("The run stopped before every game was set up.")
        } else if self.tally.moves == 0 && !self.options.idle {
            Some("No move was timed. Run for longer or with less --think, or give --idle.")
        } else {
            None
        }
    }

    /// Why the clean-up failed, if it did, and what to do.
    pub(super) fn leftovers(&self) -> Option<String> {
        let cleaned = self.clean_up.as_ref().filter(|cleaned| cleaned.rooms_left > 0)?;
        let (rooms, cause) = (plural(cleaned.rooms_left, "room"), cleaned.cause.as_deref());
        let (tag, cause) = (&self.run.tag, cause.unwrap_or_default());
        Some(format!("The clean-up left {rooms}: {cause}. `connect4 admin find {tag}` lists them."))
    }
}
