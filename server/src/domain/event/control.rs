//! What an organiser does to an event as a whole, and to its results.

use connect4_protocol::RoomCode;
use jiff::Timestamp;

use super::{Event, Finisher, Pairing, Phase, Refusal, Stop, System};
use crate::domain::time::ServiceTime;

impl Event {
    /// Starting an event that runs changes nothing. `last_time` has those who were in the event
    /// before it, by rank.
    pub(crate) fn start(
        &mut self,
        (now, date): (ServiceTime, Timestamp),
        last_time: &[Finisher],
    ) -> Result<(), Refusal> {
        match self.head.phase {
            Phase::Waiting if self.has_enough_entrants() => {}
            Phase::Waiting => return Err(Refusal::TooFew),
            Phase::Running => return Ok(()),
            Phase::Finishing | Phase::Over => return Err(Refusal::HasEnded),
        }
        let field = match self.head.terms.system {
            System::Arena { .. } | System::Swiss { .. } => Vec::new(),
            System::RoundRobin => self.remaining().collect(),
            System::Knockout => self.seeded_by(last_time),
        };
        let head = self.edit_head();
        (head.phase, head.began_at, head.field) = (Phase::Running, now, field);
        head.course.started_on = Some(date.as_second());
        head.course.held_since = head.course.held_since.and(Some(now));
        Ok(())
    }

    /// The date at which it starts by itself, if nothing else keeps it from that.
    pub(crate) fn starts_itself_at(&self) -> Option<Timestamp> {
        let is_ready = || self.head.phase == Phase::Waiting && !self.head.is_held();
        self.head.terms.starts_at.filter(|_| is_ready() && self.has_enough_entrants())
    }

    /// Pairs nobody from now on. The games in play still count.
    pub(crate) fn end(&mut self) {
        let head = &self.head;
        let is_early = match head.phase {
            Phase::Waiting => true,
            Phase::Running => head.terms.system != System::RoundRobin || head.round < head.rounds(),
            Phase::Finishing | Phase::Over => false,
        };
        self.stop(is_early.then_some(Stop::Ended));
    }

    pub(crate) fn hold(&mut self, now: ServiceTime) -> Result<(), Refusal> {
        match self.head.phase {
            Phase::Finishing | Phase::Over => return Err(Refusal::HasEnded),
            _ if self.head.is_held() => {}
            Phase::Waiting | Phase::Running => self.edit_head().course.held_since = Some(now),
        }
        Ok(())
    }

    pub(crate) fn resume(&mut self, now: ServiceTime) {
        let Some(since) = self.head.course.held_since else { return };
        let head = self.edit_head();
        head.course.held_since = None;
        if head.phase == Phase::Running {
            head.course.held_for += now.since(since);
        }
    }

    /// Sets what a game gives each seat. Says whether the event has such a game.
    pub(crate) fn correct(&mut self, room: RoomCode, mut points: [u8; 2]) -> Result<bool, Refusal> {
        let found = (0..self.pairings.len()).rfind(|&index| self.pairings[index].room == room);
        let Some(index) = found else { return Ok(false) };
        let pairing = self.pairings[index].clone();
        let mut ending = pairing.ending.clone().ok_or(Refusal::StillInPlay)?;
        points.rotate_left(pairing.is_swapped().into());
        if ending.correction.replace(points) == Some(points) {
            return Ok(true);
        }
        if self.head.terms.system == System::Knockout && pairing.round < Some(self.head.round) {
            return Err(Refusal::IsBuiltOn);
        }
        if self.scores.annuls(&pairing) {
            return Err(Refusal::IsAnnulled);
        }
        self.set_pairing(index, Pairing { ending: Some(ending), ..pairing });
        Ok(true)
    }

    /// Ends the pairing, for a reason or because it is done.
    pub(super) fn stop(&mut self, why: Option<Stop>) {
        let phase = if self.open.is_empty() { Phase::Over } else { Phase::Finishing };
        if self.head.phase != phase {
            let head = self.edit_head();
            (head.phase, head.course.held_since) = (phase, None);
            head.course.stop = head.course.stop.or(why);
        }
    }

    fn has_enough_entrants(&self) -> bool {
        self.head.terms.system.is_arena() || self.remaining().nth(1).is_some()
    }
}
