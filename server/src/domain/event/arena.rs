//! Pairing whoever is free in an arena.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use super::{Crowd, Event};
use crate::domain::room::Person;
use crate::domain::time::ServiceTime;

/// How long two who have just played wait for anyone else, before they play each other again.
pub(super) const WAIT_FOR_ANOTHER: Duration = Duration::from_secs(10);

/// An entrant who can be paired.
#[derive(Clone, Copy)]
struct Free {
    entrant: usize,
    since: ServiceTime,
    last_opponent: Option<usize>,
}

impl Event {
    /// Whoever has waited longest chooses first, and takes the nearest in rank. Pairs are by seat.
    pub(super) fn arena_pairs(&self, now: ServiceTime, crowd: &Crowd) -> Vec<[usize; 2]> {
        let free = self.free_by_rank(now, crowd);
        let are_fresh = |a: usize, b: usize| free[a].is_fresh_for(&free[b]);
        let mut choosers = Vec::from_iter(0..free.len());
        choosers.sort_by_key(|&place| free[place].since);
        let (mut unpaired, mut pairs) = (BTreeSet::from_iter(0..free.len()), Vec::new());
        for place in choosers {
            if !unpaired.contains(&place) {
                continue;
            }
            let above = unpaired.range(..place).rev().find(|&&other| are_fresh(place, other));
            let below = unpaired.range(place + 1..).find(|&&other| are_fresh(place, other));
            let gap = |other: &usize| self.gap(free[place].entrant, free[*other].entrant);
            if let Some(other) = above.into_iter().chain(below).copied().min_by_key(gap) {
                unpaired.remove(&place);
                unpaired.remove(&other);
                pairs.push([place, other]);
            }
        }
        // Those who are left have just played each other.
        if let (Some(a), Some(b)) = (unpaired.pop_first(), unpaired.pop_first()) {
            let has_waited = |place: usize| now.since(free[place].since) >= WAIT_FOR_ANOTHER;
            let can_split = |&[c, d]: &[usize; 2]| are_fresh(a, c) && are_fresh(b, d);
            let splittable = (0..pairs.len()).filter(|&index| can_split(&pairs[index]));
            match splittable.min_by_key(|&index| pairs[index][0].abs_diff(a)) {
                Some(index) => {
                    let [c, d] = pairs[index];
                    pairs[index] = [a, c];
                    pairs.push([b, d]);
                }
                None if (has_waited(a) && has_waited(b)) || self.remaining().count() == 2 => {
                    pairs.push([a, b]);
                }
                None => {}
            }
        }
        pairs.into_iter().map(|pair| self.by_seat(pair.map(|it| free[it].entrant))).collect()
    }

    /// When an entrant's rest after their latest game ends. `None` while they play.
    pub(super) fn rested_at(&self, entrant: usize) -> Option<ServiceTime> {
        match self.pairings_of(entrant).next_back() {
            Some(latest) => Some(latest.ending.as_ref()?.at + self.head.terms.rest()),
            None => Some(ServiceTime::default()),
        }
    }

    fn free_by_rank(&self, now: ServiceTime, crowd: &Crowd) -> Vec<Free> {
        let is_willing = |&it: &usize| crowd.has(it) && !self.entrants[it].is_paused;
        let if_rested = |entrant: usize| {
            let rested_at = self.rested_at(entrant).filter(|&time| time <= now)?;
            let since = rested_at.max(self.entrants[entrant].ready_from).max(self.head.began_at);
            let last_opponent =
                self.pairings_of(entrant).next_back().map(|it| it.opponent_of(entrant));
            Some(Free { entrant, since, last_opponent })
        };
        let mut free = Vec::from_iter(self.remaining().filter(is_willing).filter_map(if_rested));
        free.sort_by_key(|it| self.scores[it.entrant].order());
        free
    }

    /// How far apart two entrants are in the standings.
    fn gap(&self, a: usize, b: usize) -> (u32, u64) {
        let (a, b) = (&self.scores[a], &self.scores[b]);
        (a.points().abs_diff(b.points()), a.sonneborn_berger.abs_diff(b.sonneborn_berger))
    }

    /// First comes whoever has started less often, or else has gone second more often, or more lately.
    fn by_seat(&self, mut pair: [usize; 2]) -> [usize; 2] {
        pair.sort_by_key(|&entrant| {
            let latest = self.pairings_of(entrant).next_back();
            let started_last = latest.is_some_and(|it| it.person_of(entrant) == Person::Host);
            let score = &self.scores[entrant];
            (score.starts, Reverse(score.pairings.len()), started_last)
        });
        pair
    }
}

impl Free {
    fn is_fresh_for(&self, other: &Self) -> bool {
        self.last_opponent != Some(other.entrant) && other.last_opponent != Some(self.entrant)
    }
}
