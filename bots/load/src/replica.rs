//! The tool's own copy of a room. Everything in it follows from the seed and the scripts, so each
//! socket can replay it at its own pace.

use std::sync::Arc;

use connect4_protocol::request::{Frame, Move, Restart};
use connect4_protocol::{Column, Game, Seat};
use fastrand::Rng;

/// What reports call the creator, and then the other player. A person is an index into such a pair.
pub(crate) const NAMES: [&str; 2] = ["Bot A", "Bot B"];

#[derive(Clone)]
pub(crate) struct Replica {
    /// How many changes the room has had: the second player's entry, moves, offers and rematches.
    pub(crate) step: u64,
    pub(crate) number: u32,
    pub(crate) game: Game,
    /// Whether seat 1 has offered a rematch.
    pub(crate) offered: bool,
    /// By person.
    pub(crate) wins: [u32; 2],
    rng: Rng,
    scripts: Arc<[Game]>,
    script: usize,
}

impl Replica {
    /// A room that waits for its second player. Its games follow `scripts` from `first_script` on.
    pub(crate) fn new(rng: Rng, scripts: Arc<[Game]>, first_script: usize) -> Self {
        let game = Game::default();
        Self {
            step: 0,
            number: 1,
            game,
            offered: false,
            wins: [0; 2],
            rng,
            scripts,
            script: first_script,
        }
    }

    /// The person in `seat`. They swap with each rematch.
    pub(crate) fn person(&self, seat: Seat) -> usize {
        (seat.index() + self.number as usize + 1) % 2
    }

    pub(crate) fn seat(&self, person: usize) -> Seat {
        if self.person(Seat::One) == person { Seat::One } else { Seat::Two }
    }

    /// Takes the next step. Gives who must send what for it, except for the entry.
    pub(crate) fn advance(&mut self) -> Option<(usize, Frame)> {
        self.step += 1;
        if self.step == 1 {
            return None;
        }
        let (board, game) = (self.game.board(), Some(self.number.into()));
        if let Some(column) = self.choose() {
            let mover = self.person(board.turn());
            self.game.play(column).ok()?;
            self.wins[mover] += u32::from(self.game.board().winner().is_some());
            let ply = Some(board.disc_count() as i64);
            return Some((
                mover,
                Move { column: column.number().into(), pop: None, game, ply }.into(),
            ));
        }
        let sender = self.person(if self.offered { Seat::Two } else { Seat::One });
        if self.offered {
            self.number += 1;
            self.script += 1;
            self.game = Game::default();
        }
        self.offered = !self.offered;
        Some((sender, Restart { game }.into()))
    }

    /// Nothing once the game is over.
    fn choose(&mut self) -> Option<Column> {
        let board = self.game.board();
        if board.is_over() {
            return None;
        }
        let script = self.script.checked_rem(self.scripts.len()).map(|index| &self.scripts[index]);
        script
            .and_then(|script| script.moves().map(|it| it.column()).nth(board.disc_count()))
            .or_else(|| {
                let mut columns =
                    std::iter::repeat_with(|| Column::ALL[usize::from(self.rng.u8(..7))]);
                columns.find(|&column| board.play(column).is_ok())
            })
    }
}
