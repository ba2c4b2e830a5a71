//! A room as a pure state machine: a command and the time go in, and the next room or a refusal
//! comes out. Nothing here does I/O, reads a clock or draws random numbers.

mod clock;
mod command;
mod outcome;
mod presence;
pub(crate) mod record;
mod refusal;
#[cfg(test)]
pub(crate) mod tests;
mod view;

use std::time::Duration;

use connect4_protocol::{Game, Name, Offer, Seat, Status, TimeControl, Token};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use self::clock::Clock;
pub(crate) use self::command::{Action, Command};
use self::outcome::Outcome;
pub(crate) use self::presence::Presence;
pub(crate) use self::refusal::Refusal;
pub(crate) use self::view::Moment;
use crate::time::ServiceTime;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// All that is stored of a room.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Room {
    version: u64,
    access: Access,
    time_control: Option<TimeControl>,
    opened_at: Timestamp,
    host: Occupant,
    /// Absent while seat 2 is free.
    contest: Option<Contest>,
}

/// The clock that a quick room waits for an opponent with, and since when.
pub(crate) type Seek = (Option<TimeControl>, Timestamp);

/// How people find a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Private,
    Public,
    Quick,
}

/// One of a room's two people. Seats swap with each rematch, and people do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Person {
    Host,
    Guest,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Occupant {
    name: Name,
    token: TokenHash,
    wins: u32,
}

/// The first 128 bits of a token's SHA-256: as hard to guess as the token itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TokenHash([u8; 16]);

/// The part of a room that exists once two people are in it.
#[derive(Clone, Debug, PartialEq)]
struct Contest {
    guest: Occupant,
    number: u32,
    host_seat: Seat,
    game: Game,
    clock: Option<Clock>,
    offer: Option<Offer>,
    outcome: Option<Outcome>,
}

impl Room {
    pub(crate) fn open(
        host: Occupant,
        access: Access,
        time_control: Option<TimeControl>,
        opened_at: Timestamp,
    ) -> Self {
        Self { version: 1, access, time_control, opened_at, host, contest: None }
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn access(&self) -> Access {
        self.access
    }

    pub(crate) fn status(&self) -> Status {
        match &self.contest {
            None => Status::Waiting,
            Some(Contest { outcome: None, .. }) => Status::Playing,
            Some(_) => Status::Over,
        }
    }

    pub(crate) fn seek(&self) -> Option<Seek> {
        let seeking = self.access == Access::Quick && self.contest.is_none();
        seeking.then_some((self.time_control, self.opened_at))
    }

    pub(crate) fn holder_of(&self, token: TokenHash) -> Option<Person> {
        let holds = |&person: &Person| self.occupant(person).is_some_and(|it| it.token == token);
        Person::BOTH.into_iter().find(holds)
    }

    pub(crate) fn name_of(&self, person: Person) -> Option<&Name> {
        self.occupant(person).map(|occupant| &occupant.name)
    }

    pub(crate) fn seat_of(&self, person: Person) -> Seat {
        let host_seat = self.contest.as_ref().map_or(Seat::One, |contest| contest.host_seat);
        match person {
            Person::Host => host_seat,
            Person::Guest => host_seat.other(),
        }
    }

    /// When the running clock reaches zero.
    pub(crate) fn deadline(&self) -> Option<ServiceTime> {
        self.contest.as_ref()?.clock?.deadline()
    }

    /// How long the room is kept with no change and nobody in it.
    pub(crate) fn lifetime(&self) -> Duration {
        if self.contest.is_some() { 7 * DAY } else { DAY }
    }

    fn person_in(&self, seat: Seat) -> Person {
        if self.seat_of(Person::Host) == seat { Person::Host } else { Person::Guest }
    }

    fn occupant(&self, person: Person) -> Option<&Occupant> {
        match person {
            Person::Host => Some(&self.host),
            Person::Guest => self.contest.as_ref().map(|contest| &contest.guest),
        }
    }
}

impl Person {
    pub(crate) const BOTH: [Self; 2] = [Self::Host, Self::Guest];

    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

impl Occupant {
    pub(crate) fn new(name: Name, token: TokenHash) -> Self {
        Self { name, token, wins: 0 }
    }
}

impl TokenHash {
    pub(crate) fn of(token: &Token) -> Self {
        let digest = Sha256::digest(token.expose());
        Self(std::array::from_fn(|index| digest[index]))
    }
}
