//! Whether an event that has been read afresh still has all that this node has shown of it.

use connect4_protocol::event::EventStatus;

use crate::domain::event::{Entrant, Event};

/// Each comes with its version. Another node may have written on top of an earlier one than
/// `held`, so a higher number alone proves nothing.
pub(super) fn goes_on(held: (&Event, u64), stored: (&Event, u64)) -> bool {
    let ((held, held_version), (stored, stored_version)) = (held, stored);
    let stage = |event: &Event| {
        let status = event.head().status();
        (status != EventStatus::Waiting, status == EventStatus::Over)
    };
    let is_same = |(old, new): (&Entrant, &Entrant)| {
        new.has_gone() || (!old.has_gone() && new.token == old.token)
    };
    let is_kept = |index| {
        let old = &held.pairings()[index];
        stored.pairings().get(index).is_some_and(|new| {
            new.room == old.room && (old.ending.is_none() || new.result() == old.result())
        })
    };
    stored_version >= held_version
        && stage(stored) >= stage(held)
        && stored.entrants().len() >= held.entrants().len()
        && held.entrants().iter().zip(stored.entrants()).all(is_same)
        && (0..held.pairings().len()).all(is_kept)
}
