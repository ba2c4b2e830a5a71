//! An event from its start to its end.

use connect4_protocol::RoomCode;

use super::{Crowd, Ending, Event, Pairing, Phase, Refusal, System, Verdict};
use crate::domain::time::ServiceTime;

/// An arena ends early here, since each node that serves it holds its games in memory.
const MOST_GAMES: usize = 250_000;

impl Event {
    /// Starting an event that runs changes nothing.
    pub(crate) fn start(&mut self, now: ServiceTime) -> Result<(), Refusal> {
        match self.head.phase {
            Phase::Waiting => {}
            Phase::Running => return Ok(()),
            Phase::Finishing | Phase::Over => return Err(Refusal::HasEnded),
        }
        let field = match self.head.terms.system {
            System::Arena { .. } => Vec::new(),
            System::RoundRobin if self.remaining().count() < 2 => return Err(Refusal::TooFew),
            System::RoundRobin => self.remaining().collect(),
        };
        let head = self.edit_head();
        (head.phase, head.began_at, head.field) = (Phase::Running, now, field);
        Ok(())
    }

    /// Pairs nobody from now on. The games in play still count.
    pub(crate) fn end(&mut self) {
        let phase = if self.open.is_empty() { Phase::Over } else { Phase::Finishing };
        if self.head.phase != phase {
            self.edit_head().phase = phase;
        }
    }

    /// Gives a pairing its result, unless it has one. With no verdict, the game is void.
    pub(crate) fn settle(&mut self, index: usize, verdict: Option<Verdict>, now: ServiceTime) {
        let Some(pairing) = self.pairings.get(index).filter(|it| it.ending.is_none()).cloned()
        else {
            return;
        };
        let no_show = verdict.as_ref().and_then(Verdict::no_show);
        self.set_pairing(index, Pairing { ending: Some(Ending { at: now, verdict }), ..pairing });
        if let (System::Arena { .. }, Some(person)) = (self.head.terms.system, no_show) {
            self.edit_entrant(pairing.entrants[person.index()], |it| it.is_paused = true);
        }
    }

    /// Does whatever is due: it pairs, or ends. Without `codes` for new rooms, pairing waits.
    pub(crate) fn advance(
        &mut self,
        now: ServiceTime,
        crowd: &Crowd,
        codes: Option<&mut dyn Iterator<Item = RoomCode>>,
    ) {
        match self.head.phase {
            Phase::Waiting | Phase::Over => return,
            Phase::Running if self.has_more_to_pair(now) => {}
            Phase::Running | Phase::Finishing => return self.end(),
        }
        let Some(codes) = codes else { return };
        let (pairs, round) = match self.head.terms.system {
            System::Arena { .. } => (self.arena_pairs(now, crowd), None),
            System::RoundRobin if self.next_round_at().is_some_and(|time| time <= now) => {
                self.edit_head().round += 1;
                (self.round_pairs(), Some(self.head.round))
            }
            System::RoundRobin => return,
        };
        for (pair, room) in pairs.into_iter().zip(codes) {
            let (entrants, earlier_meetings) = self.next_meeting(pair);
            let pairing = Pairing { room, entrants, earlier_meetings, round, ending: None };
            self.set_pairing(self.pairings.len(), pairing);
        }
    }

    fn has_more_to_pair(&self, now: ServiceTime) -> bool {
        match self.head.ends_at() {
            Some(end) => now < end && self.pairings.len() < MOST_GAMES,
            // The last round is like any other until its games have ended.
            None => self.head.round < self.rounds() || !self.open.is_empty(),
        }
    }
}
