//! The ways in which time changes a room.

use super::outcome::Outcome;
use super::{Contest, Moment, Person, Room};
use crate::domain::time::ServiceTime;

/// A time at which a room changes, or looks different, with no command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Deadline {
    /// The mover's clock runs out, and they lose.
    Flag,
    /// The time for a first move runs out, and the game is called off or, in an event, lost.
    FirstMove,
    /// The mover's time to return from an outage runs out, and their turn is timed again.
    Return,
    /// The mover has stalled for so long that the state starts to count down to a claim.
    StallNotice,
}

impl Room {
    /// The earliest deadline that is still to be acted on.
    pub(crate) fn next_deadline(&self, moment: &Moment) -> Option<(ServiceTime, Deadline)> {
        let contest = self.in_play()?;
        let return_by = contest.turn.and(contest.excused(moment)).map(|span| span.until);
        let notices = [
            return_by.map(|time| (time, Deadline::Return)),
            self.stall_notice(moment).map(|time| (time, Deadline::StallNotice)),
        ];
        let coming = notices.into_iter().flatten().filter(|&(time, _)| time > moment.now);
        coming.chain(contest.end_of_turn(moment)).min()
    }

    /// The soonest that the game could end by itself, whoever is connected. The store keeps it, so
    /// that a room that is not in memory is looked at in time.
    pub(crate) fn soonest_end(&self) -> Option<ServiceTime> {
        let contest = self.in_play()?;
        Some(contest.turn?.reaches(contest.turn_limit()?, None))
    }

    /// When the game ends by itself, unless the mover acts.
    pub(crate) fn ends_at(&self, moment: &Moment) -> Option<ServiceTime> {
        self.in_play()?.end_of_turn(moment).map(|(time, _)| time)
    }

    pub(crate) fn is_overdue(&self, moment: &Moment) -> bool {
        self.ends_at(moment).is_some_and(|time| time <= moment.now)
    }

    /// The room after a loss on time or a missed first move, if it is overdue.
    pub(crate) fn time_out(&self, moment: &Moment) -> Option<Self> {
        let mut contest = self.in_play().filter(|_| self.is_overdue(moment))?.clone();
        let seat = contest.to_move();
        let outcome = if contest.both_have_moved() {
            Outcome::Time(seat.other())
        } else if self.hosting().is_some() {
            Outcome::Abandoned(seat.other())
        } else {
            Outcome::CalledOff { blame: Some(seat) }
        };
        contest.finish(outcome, moment);
        Some(self.followed_by(contest))
    }

    /// The room with the mover's excused time written off, once it is over. Until then it is known
    /// only from who is connected, which neither lasts nor is the same on every node.
    pub(crate) fn settle_outage(&self, moment: &Moment) -> Option<Self> {
        let contest = self.in_play()?;
        contest.excused(moment).filter(|span| span.until <= moment.now)?;
        self.welcome_back(contest.mover(), moment)
    }

    /// The room with the time that an outage has cost `person` so far written off, if there is any.
    pub(crate) fn welcome_back(&self, person: Person, moment: &Moment) -> Option<Self> {
        let contest = self.in_play().filter(|contest| contest.mover() == person)?;
        let turn = contest.turn?.forgiving(moment.now, contest.excused(moment))?;
        Some(self.followed_by(Contest { turn: Some(turn), ..contest.clone() }))
    }

    /// Whoever is to move, if their turn has a limit.
    pub(crate) fn timed_mover(&self) -> Option<Person> {
        self.in_play().filter(|contest| contest.turn_limit().is_some()).map(Contest::mover)
    }

    /// The mover and the start of their turn, if it is being timed and `before` was at another.
    pub(crate) fn turn_begun_since(&self, before: &Self) -> Option<(Person, ServiceTime)> {
        let contest = self
            .in_play()
            .filter(|it| before.contest().map(Contest::position) != Some(it.position()))?;
        Some((contest.mover(), contest.turn?.counted_from))
    }

    /// A time at which the mover had no outage left to be excused, as far as the room knows.
    pub(crate) fn mover_was_served_at(&self) -> Option<ServiceTime> {
        self.in_play()?.turn.filter(|turn| !turn.began_in_outage).map(|turn| turn.counted_from)
    }
}

impl Contest {
    /// It waits for the mover's lag, so that a move made in time is not too late.
    fn end_of_turn(&self, moment: &Moment) -> Option<(ServiceTime, Deadline)> {
        let limit = self.turn_limit()? + moment.lag[self.mover().index()];
        let deadline = if self.both_have_moved() { Deadline::Flag } else { Deadline::FirstMove };
        Some((self.turn?.reaches(limit, self.excused(moment)), deadline))
    }
}
