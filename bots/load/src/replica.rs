//! The tool's own copy of a room. Everything in it but a balanced opening follows from the seed and
//! the scripts, so each socket can replay it at its own pace.

use std::sync::Arc;

use connect4_bots_client::wire;
use connect4_protocol::request::{Draw, Frame, Restart, Swap};
use connect4_protocol::{
    Column, Game, GameResult, Move, Reason, Rules, Seat, Start, State, Status,
};
use fastrand::Rng;

use crate::openings::Openings;

/// What reports call the creator, and then the other player. A person is an index into such a pair.
pub(crate) const NAMES: [&str; 2] = ["Bot A", "Bot B"];

#[derive(Clone)]
pub(crate) struct Replica {
    /// How many changes the room has had: the second player's entry, moves, swaps, ties that were
    /// called, offers and rematches.
    pub(crate) step: u64,
    pub(crate) number: u32,
    pub(crate) game: Game,
    /// Whether the next step is a swap or the call of a tie, in place of a move.
    pub(crate) passes: bool,
    pub(crate) is_tie_called: bool,
    /// Whether seat 1 has offered a rematch.
    pub(crate) offered: bool,
    /// By person.
    pub(crate) wins: [u32; 2],
    /// The person in seat 1.
    first: usize,
    rng: Rng,
    scripts: Arc<[Game]>,
    script: usize,
    /// Present if the start is balanced.
    openings: Option<Openings>,
}

impl Replica {
    /// A room that waits for its second player. Its games follow `scripts` from `first_script` on.
    pub(crate) fn new(rules: Rules, rng: Rng, scripts: Arc<[Game]>, first_script: usize) -> Self {
        Self {
            step: 0,
            number: 1,
            game: Game::new(rules),
            passes: false,
            is_tie_called: false,
            offered: false,
            wins: [0; 2],
            first: 0,
            rng,
            scripts,
            script: first_script,
            openings: (rules.start() == Start::Balanced).then(Openings::default),
        }
    }

    /// The person in `seat`.
    pub(crate) fn person(&self, seat: Seat) -> usize {
        seat.index() ^ self.first
    }

    pub(crate) fn seat(&self, person: usize) -> Seat {
        Seat::BOTH[person ^ self.first]
    }

    pub(crate) fn is_over(&self) -> bool {
        self.game.is_over() || self.is_tie_called
    }

    pub(crate) fn result(&self) -> Option<GameResult> {
        let reason = if self.is_tie_called { Reason::Full } else { self.game.ending()?.into() };
        let board = self.game.board();
        Some(GameResult { winner: board.winner(), reason, line: board.winning_cells() })
    }

    /// Takes a new balanced opening from `state`, or says what is wrong with it.
    pub(crate) fn learn(&mut self, state: &State) -> Result<(), String> {
        let Some(openings) = &self.openings else { return Ok(()) };
        if state.status != Status::Waiting {
            openings.learn(state)?;
        }
        if self.step > 0 && self.game.ply() == 0 {
            self.begin();
        }
        Ok(())
    }

    /// Takes the next step. Gives who must send what for it, except for the entry.
    pub(crate) fn advance(&mut self) -> Option<(usize, Frame)> {
        self.step += 1;
        if self.step == 1 {
            self.begin();
            return None;
        }
        if self.is_over() {
            return Some(self.restart());
        }
        let mover = self.person(self.game.board().turn());
        Some((mover, if self.passes { self.pass() } else { self.play()? }))
    }

    fn begin(&mut self) {
        let rules = self.game.rules();
        let opening = self.openings.as_ref().and_then(|it| it.of(self.number, rules));
        (self.game, self.is_tie_called) = (opening.unwrap_or(Game::new(rules)), false);
    }

    fn play(&mut self) -> Option<Frame> {
        let chosen = self.scripted(self.game.ply()).or_else(|| self.any_move())?;
        let frame = wire::guarded_move(self.number, &self.game, chosen).into();
        self.game.play(chosen).ok()?;
        if let Some(winner) = self.game.board().winner() {
            self.wins[self.person(winner)] += 1;
        }
        // A script that ends on a full board is a game in which the tie was called.
        let ply = self.game.ply();
        self.passes = match self.game.can_call_tie() {
            true if self.scripted(ply - 1).is_some() => self.scripted(ply).is_none(),
            can_call_tie => (can_call_tie || self.game.can_swap()) && self.rng.bool(),
        };
        Some(frame)
    }

    fn pass(&mut self) -> Frame {
        let game = Some(self.number.into());
        self.passes = false;
        if let Some(swapped) = self.game.after_swap() {
            (self.game, self.first) = (swapped, 1 - self.first);
            return Swap { game }.into();
        }
        self.is_tie_called = true;
        Draw { game }.into()
    }

    /// Half of a rematch. It is begun by whoever did not play the last game's first disc.
    fn restart(&mut self) -> (usize, Frame) {
        let game = Some(self.number.into());
        let sender = self.person(if self.offered { Seat::Two } else { Seat::One });
        if self.offered {
            self.number += 1;
            self.script += 1;
            self.first ^= usize::from(!self.game.is_swapped());
            self.begin();
        }
        self.offered = !self.offered;
        (sender, Restart { game }.into())
    }

    fn scripted(&self, ply: usize) -> Option<Move> {
        self.scripts[self.script.checked_rem(self.scripts.len())?].moves().nth(ply)
    }

    fn any_move(&mut self) -> Option<Move> {
        let board = self.game.board();
        let mut moves = std::iter::repeat_with(|| {
            let column = Column::ALL[usize::from(self.rng.u8(..board.size().columns()))];
            if board.pop_out() && self.rng.bool() { Move::Pop(column) } else { column.into() }
        });
        moves.find(|&chosen| board.play(chosen).is_ok())
    }
}
