//! A room as a pure state machine: a command and the moment go in, and the next room or a refusal
//! comes out.

mod access;
mod challenge;
mod claim;
mod clock;
mod command;
mod conduct;
mod contest;
mod deadline;
mod hosting;
mod kept_ratings;
mod moment;
mod notices;
mod occupant;
mod offers;
mod outcome;
mod owners;
mod pace;
mod rated;
pub(crate) mod record;
mod refusal;
mod start;
#[cfg(test)]
pub(crate) mod tests;
mod token;
mod turn;
mod view;

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{First, Name, Rules, Seat, Status, TimeControl};
use jiff::Timestamp;

pub(crate) use self::access::{Access, Hosting};
pub(crate) use self::command::{Action, Command};
pub(crate) use self::conduct::Conduct;
use self::contest::Contest;
pub(crate) use self::notices::Cause;
pub(crate) use self::pace::Pace;

use self::kept_ratings::Rated;
pub(crate) use self::moment::{Attendance, Moment, Policy, Presence};
pub(super) use self::occupant::Owner;
pub(crate) use self::occupant::{Invitee, Occupant, Person};
pub(crate) use self::refusal::Refusal;
pub(crate) use self::token::TokenHash;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// All that is stored of a room, apart from its chat.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Room {
    version: u64,
    access: Access,
    pace: Pace,
    rules: Rules,
    first: First,
    /// Present while the room waits for one player alone.
    invitee: Option<Invitee>,
    rated: Option<Arc<Rated>>,
    opened_at: Timestamp,
    /// Of the last move, offer or result, to the second. Absent before the first that was dated.
    changed_at_s: Option<i64>,
    host: Occupant,
    stage: Stage,
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each move")]
enum Stage {
    /// Seat 2 is free.
    Waiting,
    /// The host has cancelled it, or the operator has closed it. It is stored for a while, with no
    /// name in it, so that every node learns of that.
    Closed,
    Started(Contest),
}

impl Room {
    pub(crate) const LONGEST_LIFETIME: Duration = DAY.saturating_mul(90);

    pub(crate) fn open(host: Occupant, access: Access, pace: Pace, opened_at: Timestamp) -> Self {
        let (rules, first, invitee, rated, changed_at_s) = Default::default();
        Self {
            version: 1,
            access,
            pace,
            rules,
            first,
            invitee,
            rated,
            opened_at,
            changed_at_s,
            host,
            stage: Stage::Waiting,
        }
    }

    /// A new room, with other than the ordinary rules.
    pub(crate) fn under(self, rules: Rules, first: First) -> Self {
        Self { rules, first, ..self }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn access(&self) -> Access {
        self.access
    }

    pub(crate) fn time_control(&self) -> Option<TimeControl> {
        match self.pace {
            Pace::Timed(control) => Some(control),
            Pace::Untimed | Pace::Patient(_) => None,
        }
    }

    pub(crate) fn is_patient(&self) -> bool {
        self.pace.is_patient()
    }

    pub(crate) fn opened_at(&self) -> Timestamp {
        self.opened_at
    }

    pub(crate) fn changed_at(&self) -> Timestamp {
        let second = self.changed_at_s.unwrap_or(self.opened_at.as_second());
        Timestamp::from_second(second).unwrap_or(self.opened_at)
    }

    /// Notes the date, if play has gone on since `before`. A new name or a refund of time is no news.
    pub(crate) fn date_change(&mut self, before: &Self, date: Timestamp) {
        let play = |it: &Contest| (it.position(), it.outcome, it.offers.open);
        if self.contest().map(play) != before.contest().map(play) {
            self.changed_at_s = Some(date.as_second());
        }
    }

    pub(crate) fn status(&self) -> Status {
        match self.contest() {
            None => Status::Waiting,
            Some(Contest { outcome: None, .. }) => Status::Playing,
            Some(_) => Status::Over,
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.stage, Stage::Closed)
    }

    /// Whether it is a quick room that waits for an opponent.
    pub(crate) fn is_seeking(&self) -> bool {
        self.access == Access::Quick && matches!(self.stage, Stage::Waiting)
    }

    pub(crate) fn holder_of(&self, token: TokenHash) -> Option<Person> {
        let holds = |&person: &Person| self.occupant(person).is_some_and(|it| it.has_token(token));
        Person::BOTH.into_iter().find(holds)
    }

    pub(crate) fn name_of(&self, person: Person) -> Option<&Name> {
        self.occupant(person).map(|occupant| &occupant.name)
    }

    pub(crate) fn seat_of(&self, person: Person) -> Seat {
        self.contest().map_or(Seat::BOTH[person.index()], |contest| contest.seat_of(person))
    }

    /// The number of the present game, once there is one.
    pub(crate) fn game_number(&self) -> Option<u32> {
        self.contest().map(|contest| contest.number)
    }

    /// How long the room is kept with no change and nobody in it.
    pub(crate) fn lifetime(&self) -> Duration {
        match (&self.stage, self.pace) {
            (Stage::Closed, _) => DAY / 24,
            // Events open rooms by the thousand, and the replay is all that is wanted afterwards.
            _ if self.hosting().is_some() && self.in_play().is_none() => DAY / 24,
            (_, Pace::Patient(_)) => Self::LONGEST_LIFETIME,
            (Stage::Waiting, _) => DAY,
            (Stage::Started(_), _) => 7 * DAY,
        }
    }

    /// The hash of the token that has taken a seat in a quick room since `before`.
    pub(crate) fn quick_token_since(&self, before: Option<&Self>) -> Option<TokenHash> {
        let newcomer = match before {
            None => Person::Host,
            Some(before) if before.contest().is_none() => Person::Guest,
            Some(_) => return None,
        };
        self.occupant(newcomer).filter(|_| self.access == Access::Quick).map(|it| it.token)
    }

    fn contest(&self) -> Option<&Contest> {
        match &self.stage {
            Stage::Started(contest) => Some(contest),
            Stage::Waiting | Stage::Closed => None,
        }
    }

    /// The contest, while its game has no result.
    fn in_play(&self) -> Option<&Contest> {
        self.contest().filter(|contest| contest.outcome.is_none())
    }

    fn occupant(&self, person: Person) -> Option<&Occupant> {
        match person {
            Person::Host => Some(&self.host),
            Person::Guest => self.contest().map(|contest| &contest.guest),
        }
    }
}
