//! The room's rules, with no sockets and no sleeping.

mod invariants;
mod rules;

use connect4_protocol::{RoomCode, State};

use super::*;

const GRACE: Duration = Duration::from_secs(60);

pub(crate) fn occupant(name: &str) -> Occupant {
    Occupant::new(Name::new(name).unwrap(), TokenHash::of(&Token::new(name)))
}

/// A room, with a clock and a guest list that the test controls.
pub(crate) struct Bench {
    pub(crate) room: Room,
    moment: Moment,
}

impl Bench {
    pub(crate) fn waiting(access: Access, clock: Option<(u32, u32)>) -> Self {
        let control = clock.map(|(initial, gain)| TimeControl::new(initial, gain).unwrap());
        let presence = Presence { away_since: [None; 2], spectators: 0 };
        Self {
            room: Room::open(occupant("Ada"), access, control, Timestamp::UNIX_EPOCH),
            moment: Moment { now: ServiceTime::default(), presence, grace: GRACE },
        }
    }

    pub(crate) fn playing(clock: Option<(u32, u32)>) -> Self {
        let mut bench = Self::waiting(Access::Private, clock);
        bench.room = bench.room.admit(occupant("Bo")).unwrap();
        bench
    }

    pub(crate) fn act(&mut self, by: Person, action: Action) -> Result<(), Refusal> {
        if let Some(next) = self.room.apply(by, Command { action, game: None }, &self.moment)? {
            self.room = next;
        }
        Ok(())
    }

    pub(crate) fn play(&mut self, columns: &str) {
        for column in columns.chars() {
            let mover = self.room.person_in(self.state().turn.unwrap());
            let column = column.to_digit(10).unwrap().into();
            self.act(mover, Action::Move { column, ply: None }).unwrap();
        }
    }

    fn wait_ms(&mut self, ms: u64) {
        self.moment.now = self.moment.now + Duration::from_millis(ms);
    }

    fn set_away(&mut self, person: Person, away: bool) {
        self.moment.presence.away_since[person.index()] = away.then_some(self.moment.now);
    }

    fn state(&self) -> State {
        self.room.state(RoomCode::from_random(0), &self.moment)
    }
}
