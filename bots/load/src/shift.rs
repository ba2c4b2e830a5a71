//! When a table plays: from its place in `--ramp-up` on, or whenever `--stages` has that many games.

use std::time::{Duration, Instant};

use crate::shared::Shared;

#[derive(Clone, Copy)]
pub(crate) struct Shift {
    /// Into the measured time. Absent if it lasts to the end of the run.
    end: Option<Duration>,
}

impl Shift {
    /// The shift of a table that is part of the set-up, which does not wait for the measured time.
    pub(crate) async fn first(shared: &Shared, table: u32) -> Option<Self> {
        let options = &shared.options;
        shared.alarms.until(shared.epoch + options.ramp_up * table / options.games).await;
        let end = options.stages.as_ref().and_then(|it| match it.shift(table, Duration::ZERO) {
            Some((Duration::ZERO, end)) => end,
            _ => Some(Duration::ZERO),
        });
        (!shared.is_over()).then_some(Self { end })
    }

    /// The table's present shift, or its next once that has begun. Nothing if the run has no more.
    pub(crate) async fn next(shared: &Shared, table: u32) -> Option<Self> {
        let mut end = None;
        if let Some(stages) = &shared.options.stages {
            let origin = shared.measuring_from().await?;
            let start;
            (start, end) = stages.shift(table, origin.elapsed())?;
            shared.alarms.until(origin + start).await;
        }
        (!shared.is_over()).then_some(Self { end })
    }

    /// Whether the shift or the whole run has ended.
    pub(crate) fn is_over(self, shared: &Shared) -> bool {
        shared.is_over() || self.has_ended(shared)
    }

    pub(crate) fn has_ended(self, shared: &Shared) -> bool {
        self.end(shared).is_some_and(|end| end <= Instant::now())
    }

    /// Waits for its end.
    pub(crate) async fn sit_out(self, shared: &Shared) {
        match (self.end, shared.measuring_from().await) {
            (Some(end), Some(origin)) => shared.alarms.until(origin + end).await,
            _ => _ = shared.ended.wait().await,
        }
    }

    /// The end of a pause that would last until `due`.
    pub(crate) fn cut(self, shared: &Shared, due: Instant) -> Instant {
        self.end(shared).map_or(due, |end| end.min(due))
    }

    fn end(self, shared: &Shared) -> Option<Instant> {
        self.end.and_then(|end| Some(shared.window().start? + end))
    }
}
