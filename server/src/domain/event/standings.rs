//! An event's entrants by rank.

use std::cmp::Reverse;

use connect4_protocol::event::Row;

use super::{Crowd, Event, Phase, Standing, System};

/// How far an entrant has come in a knock-out.
#[derive(Clone, Copy, Default)]
struct Run {
    seed: Option<u32>,
    round: u32,
    is_eliminated: bool,
}

impl Event {
    /// Every entrant, by rank and then in the order of entry.
    pub(crate) fn standings(&self, crowd: &Crowd) -> Vec<Row> {
        let runs = self.runs();
        let key = |entrant: usize| {
            let Run { round, is_eliminated, .. } = runs[entrant];
            let merit = match self.head.terms.system {
                System::Knockout => Reverse((round, (!is_eliminated).into())),
                _ => self.scores[entrant].order(),
            };
            (self.ranks_last(entrant), merit)
        };
        let mut order = Vec::from_iter(self.remaining().map(|it| (key(it), it)));
        order.sort_unstable();
        let mut rows = Vec::with_capacity(order.len());
        for equals in order.chunk_by(|a, b| a.0 == b.0) {
            let rank = rows.len() as u32 + 1;
            rows.extend(equals.iter().map(|&(_, it)| self.row(it, rank, runs[it], crowd)));
        }
        rows
    }

    /// By entrant.
    fn runs(&self) -> Vec<Run> {
        let mut runs = vec![Run::default(); self.entrants.len()];
        for (round, matches) in (1..).zip(self.bracket()) {
            for it in matches {
                for entrant in it.entrants.into_iter().flatten() {
                    let is_eliminated = it.winner.is_some_and(|winner| winner != entrant);
                    runs[entrant as usize - 1] = Run { seed: None, round, is_eliminated };
                }
            }
        }
        if self.head.terms.system == System::Knockout {
            (1..).zip(&self.head.field).for_each(|(seed, &it)| runs[it].seed = Some(seed));
        }
        runs
    }

    /// Whether someone has not played. A first game in play excuses that, and so does a bye or a
    /// walkover, though at the end only if they were there. Nothing does once they have missed a game.
    fn ranks_last(&self, entrant: usize) -> bool {
        let score = &self.scores[entrant];
        let was_there = self.entrants[entrant].career.was_there || self.head.phase != Phase::Over;
        let is_excused = score.missed == 0
            && ((score.points() > 0 && was_there)
                || self.room_of(entrant).is_some()
                || self.head.terms.system == System::Knockout);
        self.has_started()
            && !self.head.course.has_first_rules
            && score.attended == 0
            && !is_excused
    }

    fn row(&self, index: usize, rank: u32, run: Run, crowd: &Crowd) -> Row {
        let (entrant, score) = (&self.entrants[index], &self.scores[index]);
        let ([lost, tied, won], goes_on) = (score.lost_tied_won, self.head.phase != Phase::Over);
        Row {
            entrant: index as u32 + 1,
            name: entrant.name.clone(),
            rank,
            points: score.points(),
            won,
            tied,
            lost,
            sonneborn_berger: score.sonneborn_berger,
            bot: entrant.is_bot,
            paused: goes_on && entrant.is_paused,
            absent: goes_on && !crowd.has(index),
            withdrawn: entrant.career.is_withdrawn,
            erased: entrant.standing == Standing::Erased,
            annulled: entrant.career.is_annulled,
            unplayed: self.ranks_last(index),
            corrected: score.corrected > 0,
            bye: entrant.career.bye,
            seed: run.seed,
            eliminated: run.is_eliminated,
            room: self.room_of(index),
        }
    }
}
