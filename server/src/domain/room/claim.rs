//! Winning against an opponent who has gone, or who stalls.

use connect4_protocol::{Claim, Seat};

use super::{Access, Contest, Moment, Pace, Person, Refusal, Room};
use crate::domain::time::{ServiceTime, millis};

/// How many grace times a stranger may take over one untimed move.
const STALLING_GRACES: u32 = 5;

impl Room {
    /// The claim that the state counts down to.
    pub(crate) fn shown_claim(&self, moment: &Moment) -> Option<Claim> {
        let is_noticed = self.stall_notice(moment).is_some_and(|time| time <= moment.now);
        let stalling = self.against_staller(moment).filter(|_| is_noticed);
        let claims = self.against_absentee(moment).into_iter().chain(stalling);
        let (by, ripe_at) = claims.min_by_key(|&(_, ripe_at)| ripe_at)?;
        Some(Claim { by, in_ms: millis(ripe_at.since(moment.now)) })
    }

    pub(super) fn check_claim(&self, seat: Seat, moment: &Moment) -> Result<(), Refusal> {
        if self.pace.is_patient() {
            return Err(Refusal::Patient);
        }
        let claims = self.against_absentee(moment).into_iter().chain(self.against_staller(moment));
        match claims.filter(|&(by, _)| by == seat).map(|(_, ripe_at)| ripe_at).min() {
            None => Err(Refusal::NothingToClaim),
            Some(time) if time > moment.now => Err(Refusal::GraceRemains(time.since(moment.now))),
            Some(_) => Ok(()),
        }
    }

    /// When the mover has one grace time left before they can be claimed against for stalling.
    pub(super) fn stall_notice(&self, moment: &Moment) -> Option<ServiceTime> {
        self.stalled_for(STALLING_GRACES - 1, moment)
    }

    /// The seat whose opponent has gone, and when it may claim.
    fn against_absentee(&self, moment: &Moment) -> Option<(Seat, ServiceTime)> {
        let contest = self.claimable()?;
        let claimant = Person::BOTH.into_iter().find(|&it| moment.presence.is_connected(it))?;
        let since = moment.presence.of(claimant.other()).unexcused_since()?;
        Some((contest.seat_of(claimant), since + moment.policy.grace))
    }

    /// The seat that waits for a move, and when it may claim.
    fn against_staller(&self, moment: &Moment) -> Option<(Seat, ServiceTime)> {
        let contest = self.claimable()?;
        let ripe_at = self.stalled_for(STALLING_GRACES, moment)?;
        let is_waiting = moment.presence.is_connected(contest.mover().other());
        is_waiting.then_some((contest.to_move().other(), ripe_at))
    }

    fn stalled_for(&self, graces: u32, moment: &Moment) -> Option<ServiceTime> {
        let can_stall = self.access == Access::Quick && self.pace == Pace::Untimed;
        let contest = self.claimable().filter(|_| can_stall)?;
        Some(contest.turn?.reaches(moment.policy.grace * graces, contest.excused(moment)))
    }

    fn claimable(&self) -> Option<&Contest> {
        self.in_play().filter(|contest| contest.both_have_moved() && !self.pace.is_patient())
    }
}
