//! Chooses the bot's moves, from its script or by its engine.

use std::time::Duration;

use connect4_bots_common::terminal::warn;
use connect4_protocol::request::{Frame, Move, Resign};
use connect4_protocol::{ClockState, Column, Game, RoomCode, State};
use tokio::time::{Instant, sleep_until};

use super::Options;
use crate::engines::Engine;

/// Of each move's share of the clock, this much is left for the way to the server and back.
const TRAVEL_TIME: Duration = Duration::from_millis(50);
const LEAST_TIME: Duration = Duration::from_millis(10);

pub(super) struct Brain {
    pub(super) engine: Engine,
    script: Game,
    seed: u64,
    think: Duration,
    move_time: Duration,
    turn: Option<Turn>,
    /// Whether the engine has ever cost a game by giving no legal move.
    pub(super) has_failed: bool,
}

/// The position in hand. A state that repeats it must neither put the move off nor ask for it again.
#[derive(Clone)]
struct Turn {
    position: (RoomCode, u32, Game),
    due: Instant,
    choice: Option<Frame>,
}

impl Brain {
    pub(super) fn new(options: &Options, seed: Option<u64>) -> Self {
        let mut engine = Engine::new(&options.engine(), options.timing);
        engine.warm_up();
        Self {
            engine,
            script: options.script.unwrap_or_default(),
            seed: seed.unwrap_or_else(|| fastrand::u64(..)),
            think: options.think,
            move_time: options.timing.move_time,
            turn: None,
            has_failed: false,
        }
    }

    /// A move, or a resignation. After a cancelled call, one for the same position goes on from there.
    pub(super) async fn choose(&mut self, state: &State) -> Frame {
        let position = (state.room, state.game, state.moves);
        if let Some(earlier) = self.turn.take_if(|turn| turn.position != position)
            && (earlier.position.0, earlier.position.1) != (state.room, state.game)
        {
            // Or a level or an agent could be beaten by the same moves in every game.
            self.seed = self.seed.wrapping_add(1);
        }
        let fresh = Turn { position, due: Instant::now() + self.think, choice: None };
        let Turn { due, choice, .. } = self.turn.get_or_insert(fresh).clone();
        let choice = match choice {
            Some(choice) => choice,
            None => self.decide(state).await,
        };
        self.turn = Some(Turn { position, due, choice: Some(choice.clone()) });
        sleep_until(due).await;
        choice
    }

    async fn decide(&mut self, state: &State) -> Frame {
        let (board, game) = (state.moves.board(), Some(state.game.into()));
        let ply = Some(board.disc_count() as i64);
        let play =
            |column: Column| Move { column: column.number().into(), pop: None, game, ply }.into();
        if let Some(column) = self
            .script
            .moves()
            .map(|it| it.column())
            .nth(board.disc_count())
            .filter(|&it| board.play(it).is_ok())
        {
            return play(column);
        }
        let share = state.clock.map(|clock| share_of(clock, state.moves));
        let time = share.map_or(self.move_time, |share| share.min(self.move_time));
        match self.engine.choose(state.moves, time, self.seed).await {
            Ok(column) => play(column),
            Err(failure) => {
                let (room, moves) = (state.room, state.moves);
                warn(&format!("{room}: The bot resigns. Given \"{moves}\", its engine {failure}"));
                self.has_failed = true;
                Resign { game }.into()
            }
        }
    }
}

/// What the side to move can spend now, if it is to last until the board is full.
fn share_of(clock: ClockState, game: Game) -> Duration {
    let board = game.board();
    let moves_left = (43 - board.disc_count() as u32).div_euclid(2).max(1);
    let remaining = Duration::from_millis(clock.remaining_ms[board.turn().index()]);
    let increment = Duration::from_secs(clock.control.increment_s().into());
    (remaining / moves_left + increment)
        .min(remaining / 2)
        .saturating_sub(TRAVEL_TIME)
        .max(LEAST_TIME)
}

#[cfg(test)]
mod tests {
    use connect4_protocol::TimeControl;

    use super::*;

    #[test]
    fn a_move_gets_its_share_of_the_movers_clock() {
        let share = |increment_s, remaining_ms, moves: &str| {
            let control = TimeControl::new(60, increment_s).unwrap();
            let clock = ClockState { control, remaining_ms, running: None };
            share_of(clock, moves.parse().unwrap()).as_millis()
        };
        assert_eq!(share(0, [21_000, 0], ""), 950);
        assert_eq!(share(2, [0, 21_000], "4"), 2950);
        assert_eq!(share(2, [1000, 60_000], "44"), 450, "the increment comes only after the move");
        assert_eq!(share(0, [0, 0], "44"), 10);
    }
}
