//! Checks the states that one socket receives against the tool's own copy of the room.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Instant;

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::{
    GameResult, Name, Offer, OfferKind, Player, Reason, RoomCode, Seat, State, Status, TimeControl,
};

use crate::replica::Replica;
use crate::run::Run;
use crate::timesheet::{Timesheet, is_tie_called};

/// Grows with every step: the game's number, whether it has begun, its moves, and whether there has
/// been a swap, the call of a tie, and an offer.
type Place = (u32, bool, usize, [bool; 3]);

/// What all the sockets of a room must agree on, apart from its moves.
pub(crate) struct Terms {
    pub(crate) room: RoomCode,
    /// By person. Absent where the server makes names up.
    pub(crate) names: Option<[Name; 2]>,
    pub(crate) clocks: Option<Timesheet>,
}

pub(crate) struct Witness {
    pub(crate) terms: Arc<Terms>,
    /// The room as of the last state.
    pub(crate) seen: Replica,
    version: Option<u64>,
}

impl Terms {
    /// `names` are those that the host and the guest gave.
    pub(crate) fn new(
        run: &Run,
        room: RoomCode,
        names: [Name; 2],
        clock: Option<TimeControl>,
    ) -> Self {
        let names = (!run.server.generates_names).then_some(names);
        Self { room, names, clocks: clock.map(|it| Timesheet::new(it, run.server.max_lag)) }
    }
}

impl Witness {
    pub(crate) fn new(terms: Arc<Terms>, seen: Replica) -> Self {
        Self { terms, seen, version: None }
    }

    /// Accepts the room as of any step from the last one seen up to `sent`: a change of presence
    /// repeats a step, and a slow reader may skip some. `is_return` marks a new socket's first.
    pub(crate) fn check(&mut self, state: &State, sent: u64, is_return: bool) -> Result<(), Fault> {
        let State { version, game, moves, .. } = state;
        let fault =
            |cause, what: String| Err(Fault::new(cause, format!("version {version} {what}")));
        if let Some(last) = self.version.filter(|last| last > version) {
            let what = format!("version {version} came after version {last}");
            // Nothing can overtake the first state of a socket, so then the server has forgotten.
            return Err(match is_return {
                true => Fault::data_loss(what),
                false => Fault::new(Cause::ReorderedState, what),
            });
        }
        if let Err(difference) = self.seen.learn(state) {
            return fault(Cause::WrongState, difference);
        }
        let place = place_of(state);
        if place < self.place() {
            let Replica { number, game: before, .. } = &self.seen;
            let what = format!(
                "version {version} goes back to \"{moves}\" in game {game} \
                 from \"{before}\" in game {number}"
            );
            return Err(Fault::data_loss(what));
        }
        if let Some(ending) = ending_by_time(state) {
            return fault(Cause::OutOfTime, format!("says that \"{moves}\" {ending}"));
        }
        let before = self.seen.step;
        while self.place() < place && self.seen.step < sent {
            self.seen.advance();
        }
        if let Err(difference) = self.compare(state) {
            return fault(Cause::WrongState, difference);
        }
        if self.seen.step > before && self.version == Some(*version) {
            return fault(Cause::WrongState, "was used for two different positions".into());
        }
        if let Some(clocks) = &self.terms.clocks
            && let Err(error) = clocks.check(state, self.seen.step, Instant::now())
        {
            return fault(Cause::WrongClock, error);
        }
        self.version = Some(*version);
        Ok(())
    }

    fn place(&self) -> Place {
        let Replica { number, step, game, is_tie_called, offered, .. } = &self.seen;
        (*number, *step > 0, game.ply(), [game.is_swapped(), *is_tie_called, *offered])
    }

    fn compare(&self, state: &State) -> Result<(), String> {
        let Replica { step, number, game, offered, wins, .. } = &self.seen;
        let board = game.board();
        let status = match step {
            0 => Status::Waiting,
            _ if self.seen.is_over() => Status::Over,
            _ => Status::Playing,
        };
        same("room", state.room, self.terms.room)?;
        same("game", state.game, *number)?;
        same("rules", state.moves.rules(), game.rules())?;
        same("moves", state.moves.as_str(), game.as_str())?;
        same("opening", state.moves.opening(), game.opening())?;
        same("swapped", state.moves.is_swapped(), game.is_swapped())?;
        same("status", state.status, status)?;
        if state.board != board.grid() {
            return Err(format!("has a `board` that is not that of \"{game}\""));
        }
        same("turn", state.turn, (status == Status::Playing).then(|| board.turn()))?;
        let offer = offered.then_some(Offer { kind: OfferKind::Restart, by: Seat::One });
        same("offer", state.offer, offer)?;
        let running = state.turn.filter(|_| game.both_have_moved());
        let clock = state.clock.map(|clock| (clock.control, clock.running));
        same("clock", clock, self.terms.clocks.as_ref().map(|it| (it.control, running)))?;
        for (seat, player) in Seat::BOTH.into_iter().zip(&state.players) {
            let person = self.seen.person(seat);
            let given = self.terms.names.as_ref().map(|names| names[person].as_str());
            let seated = (seat == Seat::One || *step > 0).then_some((given, wins[person]));
            let found = player.as_ref();
            let found =
                found.map(|Player { name, wins, .. }| (given.and(Some(name.as_str())), *wins));
            same("players", found, seated)?;
        }
        let mut found = state.result.clone();
        found.iter_mut().for_each(|result| result.line.sort_unstable());
        same("result", found, self.seen.result())
    }
}

fn place_of(state: &State) -> Place {
    let flags = [state.moves.is_swapped(), is_tie_called(state), state.offer.is_some()];
    (state.game, state.status != Status::Waiting, state.moves.ply(), flags)
}

/// The tool plays every game out, so such an ending is always a fault.
fn ending_by_time(state: &State) -> Option<&'static str> {
    match state.result.as_ref()? {
        GameResult { reason: Reason::Time, .. } => Some("was lost on time"),
        GameResult { reason: Reason::Abandoned, winner: None, .. } if state.quick => {
            Some("was called off for want of a first move")
        }
        GameResult { reason: Reason::Abandoned, .. } if state.event.is_some() => {
            Some("was forfeited for want of a first move")
        }
        _ => None,
    }
}

fn same<T: Debug + PartialEq>(field: &str, found: T, expected: T) -> Result<(), String> {
    if found == expected {
        return Ok(());
    }
    Err(format!("has `{field}` {found:?}, not {expected:?}"))
}
