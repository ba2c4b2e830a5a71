//! The rooms of an event, which begin with both seats taken.

use std::time::Duration;

use connect4_protocol::{First, Game, Seat, TimeControl};
use jiff::Timestamp;

use super::{
    Access, Attendance, Contest, Hosting, Moment, Occupant, Pace, Policy, Presence, Room, Stage,
};

use crate::domain::time::ServiceTime;

impl Room {
    /// A game whose first move is due from `now`. The host has seat 1.
    pub(crate) fn reserved(
        hosting: Hosting,
        [host, guest]: [Occupant; 2],
        (game, clock): (Game, TimeControl),
        policy: Policy,
        (now, opened_at): (ServiceTime, Timestamp),
    ) -> Self {
        let access = Access::Event(hosting);
        let presence = Presence { people: [Attendance::left_at(now); 2], spectators: 0 };
        let moment = Moment { now, time_stands: false, presence, lag: [Duration::ZERO; 2], policy };
        let mut contest = Contest::new(guest, Seat::One, game, Pace::Timed(clock));
        contest.begin_turn(access, &moment);
        let stage = Stage::Started(contest);
        Self {
            stage,
            ..Self::open(host, access, Pace::Timed(clock), opened_at)
                .under(game.rules(), First::Host)
        }
    }

    pub(crate) fn hosting(&self) -> Option<Hosting> {
        match self.access {
            Access::Event(hosting) => Some(hosting),
            Access::Private | Access::Public | Access::Quick => None,
        }
    }

    /// The operator's policy, made stricter by the room's event.
    pub(crate) fn policy(&self, mut policy: Policy) -> Policy {
        if let Some(hosting) = self.hosting() {
            policy.has_chat &= hosting.has_chat;
            policy.generates_names |= hosting.generates_names;
        }
        policy
    }

    /// When the first move that an event's game waits for became due.
    pub(crate) fn awaits_entrants_since(&self) -> Option<ServiceTime> {
        self.hosting().and(self.in_play()).filter(|contest| !contest.both_have_moved())?;
        self.mover_was_served_at()
    }
}
