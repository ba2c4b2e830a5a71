//! The results that came while a runner could not see who was connected: before its first round,
//! or during an outage.

use std::collections::HashSet;
use std::time::Duration;

use crate::domain::event::{Crowd, Event, Verdict};
use crate::domain::time::ServiceTime;

/// Their pairings, and until when they may wait. It is `None` until the runner can see again.
#[derive(Default)]
pub(super) struct Unwitnessed(Option<(HashSet<usize>, ServiceTime)>);

impl Unwitnessed {
    /// Keeps a missed first move waiting while the opponent may only have been dropped by us.
    pub(super) fn hold_back(
        &mut self,
        results: &mut Vec<(usize, Option<Verdict>)>,
        (event, connected): (&Event, &Crowd),
        (now, return_time): (ServiceTime, Duration),
    ) {
        let so_far = || (results.iter().map(|it| it.0).collect(), now + return_time);
        let (pairings, until) = self.0.get_or_insert_with(so_far);
        results.retain(|(index, verdict)| {
            let may_wait = now < *until && pairings.contains(index);
            !(may_wait && event.finds_both_absent(*index, verdict.as_ref(), connected))
        });
    }
}
