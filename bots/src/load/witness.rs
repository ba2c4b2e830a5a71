//! Checks the states that one socket receives against the tool's own copy of the room.

use std::fmt::Debug;

use connect4_protocol::{
    GameResult, Offer, OfferKind, Player, Reason, RoomCode, Seat, State, Status,
};

use super::replica::{NAMES, Replica};
use crate::fault::{Cause, Fault};

pub(super) struct Witness {
    room: RoomCode,
    /// The room as of the last state.
    seen: Replica,
    version: Option<u64>,
}

impl Witness {
    pub(super) fn new(room: RoomCode, seen: Replica) -> Self {
        Self { room, seen, version: None }
    }

    pub(super) fn step(&self) -> u64 {
        self.seen.step
    }

    pub(super) fn person(&self, seat: Seat) -> usize {
        self.seen.person(seat)
    }

    /// Accepts the room as of any step from the last one seen up to `sent`: a change of presence
    /// repeats a step, and a slow reader may skip some.
    pub(super) fn check(&mut self, state: &State, sent: u64) -> Result<(), Fault> {
        let State { version, game, moves, .. } = state;
        let fault =
            |cause, what: String| Err(Fault::new(cause, format!("version {version} {what}")));
        if let Some(last) = self.version.filter(|last| last > version) {
            return fault(Cause::ReorderedState, format!("came after version {last}"));
        }
        let place =
            (*game, state.status != Status::Waiting, moves.board().ply(), state.offer.is_some());
        if place < self.place() {
            let Replica { number, game: before, .. } = &self.seen;
            let what = format!(
                "goes back to \"{moves}\" in game {game} from \"{before}\" in game {number}"
            );
            return fault(Cause::LostState, what);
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
        self.version = Some(*version);
        Ok(())
    }

    /// Grows with every step.
    fn place(&self) -> (u32, bool, usize, bool) {
        (self.seen.number, self.seen.step > 0, self.seen.game.board().ply(), self.seen.offered)
    }

    fn compare(&self, state: &State) -> Result<(), String> {
        let Replica { step, number, game, offered, wins, .. } = &self.seen;
        let board = game.board();
        let status = match step {
            0 => Status::Waiting,
            _ if board.is_over() => Status::Over,
            _ => Status::Playing,
        };
        same("room", state.room, self.room)?;
        same("game", state.game, *number)?;
        same("moves", state.moves.as_str(), game.as_str())?;
        same("status", state.status, status)?;
        if state.board != board.rows() {
            return Err(format!("has a `board` that is not that of \"{game}\""));
        }
        same("turn", state.turn, (status == Status::Playing).then(|| board.turn()))?;
        same(
            "offer",
            state.offer,
            offered.then_some(Offer { kind: OfferKind::Restart, by: Seat::One }),
        )?;
        let running = state.turn.filter(|_| board.ply() >= 2);
        let clock = state.clock.map(|clock| (clock.control, clock.running));
        same("clock", clock, self.seen.clock.map(|control| (control, running)))?;
        for (seat, player) in Seat::BOTH.into_iter().zip(&state.players) {
            let person = self.seen.person(seat);
            let seated = (seat == Seat::One || *step > 0).then_some((NAMES[person], wins[person]));
            same(
                "players",
                player.as_ref().map(|Player { name, wins, .. }| (name.as_str(), *wins)),
                seated,
            )?;
        }
        let result = board.is_over().then(|| GameResult {
            winner: board.winner(),
            reason: if board.winner().is_some() { Reason::Four } else { Reason::Full },
            line: board.winning_cells(),
        });
        let mut found = state.result.clone();
        found.iter_mut().for_each(|result| result.line.sort_unstable());
        same("result", found, result)
    }
}

fn same<T: Debug + PartialEq>(field: &str, found: T, expected: T) -> Result<(), String> {
    if found == expected {
        return Ok(());
    }
    Err(format!("has `{field}` {found:?}, not {expected:?}"))
}
