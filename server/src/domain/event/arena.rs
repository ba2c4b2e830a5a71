//! Pairing whoever is free in an arena.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use super::{Crowd, Event};
use crate::domain::time::ServiceTime;

/// How long two wait for anyone else, if they have just played each other or need the same seat.
pub(super) const WAIT_FOR_ANOTHER: Duration = Duration::from_secs(10);

/// An entrant who can be paired.
#[derive(Clone, Copy)]
struct Free {
    entrant: usize,
    since: ServiceTime,
    last_opponent: Option<usize>,
    run_of_starts: i32,
}

impl Event {
    /// Whoever has waited longest chooses first, and takes the nearest in rank. Pairs are by seat.
    pub(super) fn arena_pairs(&self, now: ServiceTime, crowd: &Crowd) -> Vec<[usize; 2]> {
        let free = self.free_by_rank(now, crowd);
        let suit = |a: usize, b: usize| self.suit_each_other(&free[a], &free[b]);
        let mut choosers = Vec::from_iter(0..free.len());
        choosers.sort_by_key(|&place| free[place].since);
        let (mut unpaired, mut pairs) = (BTreeSet::from_iter(0..free.len()), Vec::new());
        for place in choosers {
            if !unpaired.contains(&place) {
                continue;
            }
            let above = unpaired.range(..place).rev().find(|&&other| suit(place, other));
            let below = unpaired.range(place + 1..).find(|&&other| suit(place, other));
            let gap = |other: &usize| self.gap(free[place].entrant, free[*other].entrant);
            if let Some(other) = above.into_iter().chain(below).copied().min_by_key(gap) {
                unpaired.remove(&place);
                unpaired.remove(&other);
                pairs.push([place, other]);
            }
        }
        // No two of those who are left suit each other, but they may suit the two of another pair.
        let mut left = Vec::from_iter(unpaired);
        if let [a, b, ..] = left[..] {
            let can_split = |&[c, d]: &[usize; 2]| suit(a, c) && suit(b, d);
            let splittable = (0..pairs.len()).filter(|&index| can_split(&pairs[index]));
            if let Some(index) = splittable.min_by_key(|&index| pairs[index][0].abs_diff(a)) {
                let [c, d] = pairs[index];
                pairs[index] = [a, c];
                pairs.push([b, d]);
                left.drain(..2);
            }
        }
        let is_a_duel = self.taking_part().nth(2).is_none();
        left.retain(|&place| is_a_duel || now.since(free[place].since) >= WAIT_FOR_ANOTHER);
        pairs.extend(left.as_chunks().0);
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
        let is_willing = |&it: &usize| crowd.may_play(it) && !self.entrants[it].is_paused;
        let if_rested = |entrant: usize| {
            let rested_at = self.rested_at(entrant).filter(|&time| time <= now)?;
            let since = rested_at.max(self.entrants[entrant].ready_from).max(self.head.began_at);
            let last_opponent =
                self.pairings_of(entrant).next_back().map(|it| it.opponent_of(entrant));
            Some(Free { entrant, since, last_opponent, run_of_starts: self.run_of_starts(entrant) })
        };
        let mut free = Vec::from_iter(self.taking_part().filter(is_willing).filter_map(if_rested));
        free.sort_by_key(|it| self.scores[it.entrant].order());
        free
    }

    /// How far apart two entrants are in the standings.
    fn gap(&self, a: usize, b: usize) -> (u32, u64) {
        let (a, b) = (&self.scores[a], &self.scores[b]);
        (a.points().abs_diff(b.points()), a.sonneborn_berger.abs_diff(b.sonneborn_berger))
    }

    /// Whether the two have not just met, and neither would have one seat for the third time running.
    fn suit_each_other(&self, a: &Free, b: &Free) -> bool {
        let seats_suit = || {
            let ([first, second], _) = self.next_meeting(self.by_seat([a.entrant, b.entrant]));
            self.run_of_starts(first) < 2 && self.run_of_starts(second) > -2
        };
        let runs = [a.run_of_starts / 2, b.run_of_starts / 2];
        a.last_opponent != Some(b.entrant)
            && b.last_opponent != Some(a.entrant)
            && (runs == [0, 0] || (runs[0] != runs[1] && seats_suit()))
    }

    /// Two games in one seat call for the other. Apart from that, first comes whoever has started
    /// less often, or else has gone second more often, or more lately, or has entered first.
    fn by_seat(&self, mut pair: [usize; 2]) -> [usize; 2] {
        pair.sort_by_key(|&entrant| {
            let (score, run) = (&self.scores[entrant], self.run_of_starts(entrant));
            (run / 2, score.starts, Reverse(score.pairings.len()), run, entrant)
        });
        pair
    }
}
