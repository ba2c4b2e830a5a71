//! A room as clients see it.

use std::time::Duration;

use connect4_protocol::{Claim, Game, Player, RoomCode, Seat, State};

use super::{Clock, Presence, Room};
use crate::time::{ServiceTime, millis};

/// What a room depends on but does not store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub(crate) now: ServiceTime,
    pub(crate) presence: Presence,
    pub(crate) grace: Duration,
}

impl Room {
    pub(crate) fn state(&self, code: RoomCode, moment: &Moment) -> State {
        let game = self.contest.as_ref().map_or_else(Game::default, |contest| contest.game);
        let mut state = State::new(code, game);
        state.version = self.version;
        state.status = self.status();
        state.spectators = moment.presence.spectators;
        state.players = Seat::BOTH.map(|seat| self.player(seat, &moment.presence));
        let Some(contest) = &self.contest else {
            state.clock = self.time_control.map(|control| Clock::full(control).read(moment.now));
            return state;
        };
        state.game = contest.number;
        state.turn = contest.outcome.is_none().then(|| game.board().turn());
        state.clock = contest.clock.map(|clock| clock.read(moment.now));
        state.offer = contest.offer;
        state.result = contest.outcome.map(|outcome| outcome.result(game.board()));
        state.claim = self.claim(moment).map(|(by, wait)| Claim { by, in_ms: millis(wait) });
        state
    }

    /// The seat whose opponent has gone, and how long it must still wait to claim the game.
    pub(super) fn claim(&self, moment: &Moment) -> Option<(Seat, Duration)> {
        self.contest.as_ref().filter(|it| it.outcome.is_none() && it.both_have_moved())?;
        let away_since = |seat| moment.presence.away_since[self.person_in(seat).index()];
        let (by, since) = match Seat::BOTH.map(away_since) {
            [None, Some(since)] => (Seat::One, since),
            [Some(since), None] => (Seat::Two, since),
            _ => return None,
        };
        Some((by, moment.grace.saturating_sub(moment.now.since(since))))
    }

    fn player(&self, seat: Seat, presence: &Presence) -> Option<Player> {
        let person = self.person_in(seat);
        let occupant = self.occupant(person)?;
        let connected = presence.is_connected(person);
        Some(Player { name: occupant.name.clone(), connected, wins: occupant.wins })
    }
}
