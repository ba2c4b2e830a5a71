//! What the pairings add up to for each entrant. It is never stored, so it cannot disagree with them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Index;

use super::entrant::Career;
use super::{Pairing, Pairings};
use crate::domain::room::Person;

/// As much as a match that is won.
pub(super) const POINTS_FOR_A_BYE: u32 = 4;

/// By entrant.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scores(Vec<Score>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Score {
    pub(super) pairings: Vec<usize>,
    /// In how many of them they move first.
    pub(super) starts: usize,
    /// How many games were worth 0, 1 and 2 points.
    pub(super) lost_tied_won: [u32; 3],
    pub(super) sonneborn_berger: u64,
    /// How many games they came to, and how many they did not.
    pub(super) attended: u32,
    pub(super) missed: u32,
    /// How many have had their points set by the organiser.
    pub(super) corrected: u32,
    has_had_a_bye: bool,
    is_annulled: bool,
    /// The points that each opponent has scored against them. Their tie-breaks follow this total.
    conceded: BTreeMap<usize, u32>,
}

impl Score {
    pub(super) fn points(&self) -> u32 {
        self.lost_tied_won[1]
            + 2 * self.lost_tied_won[2]
            + POINTS_FOR_A_BYE * u32::from(self.has_had_a_bye)
    }

    /// The lowest ranks first.
    pub(super) fn order(&self) -> Reverse<(u32, u64)> {
        Reverse((self.points(), self.sonneborn_berger))
    }
}

impl Scores {
    pub(super) fn resize(&mut self, entrants: usize) {
        self.0.resize_with(entrants, Score::default);
    }

    pub(super) fn add_pairing(&mut self, index: usize, pairing: &Pairing) {
        pairing.entrants.iter().for_each(|&entrant| self.0[entrant].pairings.push(index));
        self.0[pairing.entrants[0]].starts += 1;
    }

    pub(super) fn remove_last_pairing(&mut self, pairing: &Pairing) {
        pairing.entrants.iter().for_each(|&entrant| _ = self.0[entrant].pairings.pop());
        self.0[pairing.entrants[0]].starts -= 1;
    }

    /// Adds a pairing's result or, with a `step` of -1, takes it out.
    pub(super) fn count(&mut self, pairing: &Pairing, step: i32) {
        let points = pairing.points().filter(|_| !self.annuls(pairing));
        let count = |games: &mut u32| *games = games.wrapping_add_signed(step);
        for person in Person::BOTH {
            let entrant = pairing.entrants[person.index()];
            let score = &mut self.0[entrant];
            match pairing.was_attended_by(person) {
                Some(true) => count(&mut score.attended),
                Some(false) => count(&mut score.missed),
                None => {}
            }
            if pairing.is_corrected() {
                count(&mut score.corrected);
            }
            let Some(points) = points.map(|it| it[person.index()]) else { continue };
            count(&mut score.lost_tied_won[points as usize]);
            if points > 0 {
                self.score(entrant, pairing.opponent_of(entrant), step * points.cast_signed());
            }
        }
    }

    /// Takes in what an entrant's own row adds to their pairings, or takes from them.
    pub(super) fn follow(&mut self, entrant: usize, career: Career, pairings: &Pairings) {
        let has_had_a_bye = career.bye.is_some();
        if std::mem::replace(&mut self.0[entrant].has_had_a_bye, has_had_a_bye) != has_had_a_bye {
            let step = if has_had_a_bye { 1 } else { -1 };
            self.pass_on(entrant, step * POINTS_FOR_A_BYE.cast_signed());
        }
        if self.0[entrant].is_annulled != career.is_annulled {
            let own = self.0[entrant].pairings.clone();
            own.iter().for_each(|&index| self.count(&pairings[index], -1));
            self.0[entrant].is_annulled = career.is_annulled;
            own.iter().for_each(|&index| self.count(&pairings[index], 1));
        }
    }

    pub(super) fn annuls(&self, pairing: &Pairing) -> bool {
        pairing.entrants.iter().any(|&entrant| self.0[entrant].is_annulled)
    }

    /// Passes an entrant's gain on to the tie-breaks of those who have scored against them.
    fn pass_on(&mut self, entrant: usize, gain: i32) {
        let conceded = std::mem::take(&mut self.0[entrant].conceded);
        for (&other, &points) in &conceded {
            self.add_to_tie_break(other, points, gain);
        }
        self.0[entrant].conceded = conceded;
    }

    /// Brings the tie-breaks in line with an entrant's gain against an opponent.
    fn score(&mut self, entrant: usize, opponent: usize, gain: i32) {
        self.pass_on(entrant, gain);
        self.add_to_tie_break(entrant, self.0[opponent].points(), gain);
        let scored = self.0[opponent].conceded.entry(entrant).or_default();
        *scored = scored.wrapping_add_signed(gain);
        if *scored == 0 {
            self.0[opponent].conceded.remove(&entrant);
        }
    }

    fn add_to_tie_break(&mut self, entrant: usize, points: u32, times: i32) {
        let sum = &mut self.0[entrant].sonneborn_berger;
        *sum = sum.wrapping_add_signed(i64::from(points) * i64::from(times));
    }
}

impl Index<usize> for Scores {
    type Output = Score;

    fn index(&self, entrant: usize) -> &Score {
        &self.0[entrant]
    }
}
