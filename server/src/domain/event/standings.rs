//! An event's entrants by rank.

use std::cmp::Reverse;

use connect4_protocol::event::Row;

use super::{Event, Phase, Standing, System};

/// The entrants who are connected, a bit for each. It is no part of what is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crowd(pub(crate) Vec<u8>);

impl Crowd {
    pub(crate) fn has(&self, entrant: usize) -> bool {
        self.0.get(entrant / 8).is_some_and(|bits| bits & 1 << (entrant % 8) != 0)
    }

    pub(crate) fn add(&mut self, entrant: usize) {
        self.0.resize(self.0.len().max(entrant / 8 + 1), 0);
        self.0[entrant / 8] |= 1 << (entrant % 8);
    }

    pub(crate) fn with(mut self, other: &Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(bits, more)| *bits |= more);
        self
    }
}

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

    /// Whether someone has not played. A bye, a forfeit by the opponent or a first game in play
    /// excuses that, unless they have missed a game too.
    fn ranks_last(&self, entrant: usize) -> bool {
        let score = &self.scores[entrant];
        let is_excused = score.missed == 0
            && (score.points() > 0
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
