//! The room's rules, with no sockets and no sleeping.

mod fairness;
mod invariants;
mod rules;

use connect4_protocol::{ClockState, OfferKind, Reason, RoomCode, State, Token};

use super::*;
use crate::domain::time::ServiceTime;

const GRACE: Duration = Duration::from_secs(60);
const FIRST_MOVE: Duration = Duration::from_secs(30);
const RETURN_TIME: Duration = Duration::from_secs(15);
const DRAW: Action = Action::Offer(OfferKind::Draw);
const RESTART: Action = Action::Offer(OfferKind::Restart);
const TAKEBACK: Action = Action::Offer(OfferKind::Takeback);
const DECLINE: Action = Action::Decline { kind: None, by: None };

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
        let moment = Moment {
            now: ServiceTime::default(),
            time_stands: false,
            presence: Presence { people: [Attendance::HERE; 2], spectators: 0 },
            lag: [Duration::ZERO; 2],
            policy: Policy {
                grace: GRACE,
                first_move: Some(FIRST_MOVE),
                has_chat: true,
                generates_names: false,
            },
        };
        let room = Room::open(occupant("Ada"), access, Pace::of(control), Timestamp::UNIX_EPOCH);
        Self { room, moment }
    }

    pub(crate) fn playing(clock: Option<(u32, u32)>) -> Self {
        Self::waiting(Access::Private, clock).joined()
    }

    fn quick(clock: Option<(u32, u32)>) -> Self {
        Self::waiting(Access::Quick, clock).joined()
    }

    fn joined(mut self) -> Self {
        self.room = self.room.admit(occupant("Bo"), &self.moment).unwrap();
        self
    }

    pub(crate) fn act(&mut self, by: Person, action: Action) -> Result<(), Refusal> {
        if let Some(next) = self.room.apply(by, Command::new(action), &self.moment)? {
            self.room = next;
        }
        Ok(())
    }

    pub(crate) fn play(&mut self, columns: &str) {
        for column in columns.chars() {
            let mover = self.room.in_play().unwrap().mover();
            let column = column.to_digit(10).unwrap().into();
            self.act(mover, Action::Move { column, pop: false }).unwrap();
        }
    }

    fn wait_ms(&mut self, ms: u64) {
        self.moment.now = self.moment.now + Duration::from_millis(ms);
    }

    fn set_away(&mut self, person: Person, away: bool) {
        self.moment.presence.people[person.index()] =
            if away { Attendance::left_at(self.moment.now) } else { Attendance::HERE };
    }

    fn drop_by_outage(&mut self, person: Person) {
        self.moment.presence.people[person.index()] =
            Attendance::dropped_at(self.moment.now, RETURN_TIME);
    }

    fn come_back(&mut self, person: Person) {
        if let Some(next) = self.room.welcome_back(person, &self.moment) {
            self.room = next;
        }
        self.set_away(person, false);
    }

    /// Says whether time has ended the game.
    fn time_out(&mut self) -> bool {
        self.room.time_out(&self.moment).map(|ended| self.room = ended).is_some()
    }

    fn state(&self) -> State {
        self.room.state(RoomCode::from_random(0), &self.moment)
    }
}

fn result(bench: &Bench) -> Option<(Option<Seat>, Reason)> {
    bench.state().result.map(|result| (result.winner, result.reason))
}

fn clocks(bench: &Bench) -> ([u64; 2], Option<Seat>) {
    bench.state().clock.map(|clock: ClockState| (clock.remaining_ms, clock.running)).unwrap()
}
