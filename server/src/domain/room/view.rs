//! A room as clients see it.

use connect4_protocol::{First, FirstMove, Game, MoveBy, Player, RoomCode, State};

use super::clock::Clock;
use super::kept_ratings::on_the_wire;
use super::{Access, Contest, Moment, Occupant, Person, Room};
use crate::domain::time::millis;

impl Room {
    pub(crate) fn state(&self, code: RoomCode, moment: &Moment) -> State {
        let game =
            self.contest().map_or_else(|| Game::new(self.rules), |contest| contest.game.whole());
        let mut state = State::new(code, game);
        state.version = self.version;
        state.status = self.status();
        state.spectators = moment.presence.spectators;
        state.patient = self.pace.is_patient();
        state.days = self.pace.days();
        state.challenge = self.invitee.is_some();
        state.quick = self.access == Access::Quick;
        state.public = self.access == Access::Public;
        state.chat = (!self.policy(moment.policy).has_chat).then_some(false);
        state.event = self.hosting().map(|hosting| hosting.event);
        state.rated = self.rated.is_some();
        state.ratings = self.shown_ratings().map(on_the_wire);
        for person in Person::BOTH {
            let seat = self.seat_of(person).index();
            state.players[seat] = self.player(person, moment);
            if self.occupant(person).is_some_and(Occupant::is_bot) {
                state.bots.get_or_insert_default()[seat] = true;
            }
        }
        let Some(contest) = self.contest() else {
            state.clock = self.time_control().map(|control| Clock::full(control).read(None));
            state.first = Some(self.first).filter(|&first| first != First::Host);
            return state;
        };
        let elapsed = contest.elapsed(moment);
        let running = Some(contest.to_move()).zip(elapsed).filter(|_| contest.both_have_moved());
        state.game = contest.number;
        state.turn = contest.outcome.is_none().then(|| contest.to_move());
        state.clock = contest.clock.map(|clock| clock.read(running));
        state.offer = contest.offers.open;
        state.declined = contest.offers.declined;
        state.result = contest.outcome.map(|outcome| outcome.result(game.board()));
        state.claim = self.shown_claim(moment);
        state.first_move = contest.first_move(moment);
        state.move_by = contest.move_by(moment);
        state.paused = self.is_paused(moment);
        state
    }

    /// Whether a countdown that the state shows stands still, for a reason of ours.
    pub(crate) fn is_paused(&self, moment: &Moment) -> bool {
        self.in_play().filter(|contest| contest.turn_limit().is_some()).is_some_and(|contest| {
            let is_awaited = !moment.presence.is_connected(contest.mover())
                && contest.excused(moment).is_some_and(|span| moment.now < span.until);
            moment.time_stands || is_awaited
        })
    }

    fn player(&self, person: Person, moment: &Moment) -> Option<Player> {
        let occupant = self.occupant(person)?;
        let connected = moment.presence.is_connected(person);
        Some(Player {
            name: occupant.name.clone(),
            connected,
            wins: occupant.wins,
            gone: self.is_erased(person),
        })
    }
}

impl Contest {
    pub(super) fn move_by(&self, moment: &Moment) -> Option<MoveBy> {
        let left = self.days?.duration().saturating_sub(self.elapsed(moment)?);
        Some(MoveBy { seat: self.to_move(), in_ms: millis(left) })
    }

    fn first_move(&self, moment: &Moment) -> Option<FirstMove> {
        let left = self.turn?.first_move_limit?.saturating_sub(self.elapsed(moment)?);
        Some(FirstMove { seat: self.to_move(), in_ms: millis(left) })
    }
}
