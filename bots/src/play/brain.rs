//! Chooses the bot's moves, from its script or by its engine.

use std::time::Duration;

use connect4_bots_client::wire;
use connect4_bots_common::terminal::warn;
use connect4_protocol::request::{Draw, Frame, Resign, Swap};
use connect4_protocol::{ClockState, Game, RoomCode, State};
use tokio::time::{Instant, sleep_until};

use super::Options;
use crate::engines::{Allowance, Answer, Engine, Spec};

/// Of each move's share of the clock, this much is left for the way to the server and back.
const TRAVEL_TIME: Duration = Duration::from_millis(50);
const LEAST_TIME: Duration = Duration::from_millis(10);

pub(super) struct Brain {
    pub(super) engine: Engine,
    /// Until its handicap has been told.
    spec: Option<Spec>,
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
            script: options.script().unwrap_or_default(),
            spec: Some(options.engine()),
            seed: seed.unwrap_or_else(|| fastrand::u64(..)),
            think: options.think,
            move_time: options.timing.move_time,
            turn: None,
            has_failed: false,
        }
    }

    /// A move, a swap, a tie or a resignation. After a cancelled call, one for the same position goes on from there.
    pub(super) async fn choose(&mut self, state: &State) -> Frame {
        let position = (state.room, state.game, state.moves);
        if let Some(earlier) = self.turn.take_if(|turn| turn.position != position)
            && (earlier.position.0, earlier.position.1) != (state.room, state.game)
        {
            // Or a level or an agent could be beaten by the same moves in every game.
            self.seed = self.seed.wrapping_add(1);
            self.engine.begin_game();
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
        let State { room, moves, .. } = state;
        if let Some(handicap) = self.spec.as_ref().and_then(|it| it.handicap(moves.rules())) {
            warn(&format!("{room}: The engine {handicap}"));
            self.spec = None;
        }
        let scripted = self.script.moves().nth(moves.ply());
        let answer = match scripted.filter(|&it| moves.board().play(it).is_ok()) {
            Some(chosen) => Ok(Answer::Play(chosen)),
            None => self.engine.choose(*moves, self.allowance(state), self.seed).await,
        };
        let game = Some(state.game.into());
        match answer {
            Ok(Answer::Play(chosen)) => wire::guarded_move(state.game, moves, chosen).into(),
            Ok(Answer::Swap) => Swap { game }.into(),
            Ok(Answer::Tie) => Draw { game }.into(),
            Err(failure) => {
                warn(&format!("{room}: The bot resigns. Given \"{moves}\", its engine {failure}"));
                self.has_failed = true;
                Resign { game }.into()
            }
        }
    }

    fn allowance(&self, state: &State) -> Allowance {
        let share = state.clock.map(|clock| share_of(clock, state.moves));
        // A timed level takes all that it is given, and a late first move ends the game.
        let first_move = state.first_move.filter(|_| self.engine.is_timed(state.moves.rules()));
        let first_move = first_move.map(|it| Duration::from_millis(it.in_ms / 2));
        let time = share.into_iter().chain(first_move).fold(self.move_time, Duration::min);
        // An engine that spends all that it is told of must not lose on time by it.
        let clock = state.clock.map(|it| it.remaining_ms[state.moves.board().turn().index()]);
        let spare_ms = clock.into_iter().chain(state.first_move.map(|it| it.in_ms)).min();
        let spare = |ms| Duration::from_millis(ms / 2).saturating_sub(time);
        Allowance { time, most_overage: spare_ms.map_or(Duration::MAX, spare) }
    }
}

/// What the side to move can spend now, if it is to last until the board is full.
fn share_of(clock: ClockState, game: Game) -> Duration {
    let board = game.board();
    // A full board does not end PopOut, so there the game is always taken to be just beginning.
    let filled = if board.pop_out() { 0 } else { board.disc_count() };
    let moves_left = (board.size().cells() - filled).div_ceil(2).max(1) as u32;
    let remaining = Duration::from_millis(clock.remaining_ms[board.turn().index()]);
    let increment = Duration::from_secs(clock.control.increment_s().into());
    (remaining / moves_left + increment)
        .min(remaining / 2)
        .saturating_sub(TRAVEL_TIME)
        .max(LEAST_TIME)
}

#[cfg(test)]
mod tests {
    use connect4_protocol::{Rules, TimeControl};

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

    #[test]
    fn the_share_fits_the_board_and_pop_out_keeps_time_for_a_long_game() {
        let share = |board: &str, pop_out, moves| {
            let control = TimeControl::new(60, 0).unwrap();
            let clock = ClockState { control, remaining_ms: [41_000; 2], running: None };
            let rules = Rules::on(board.parse().unwrap(), pop_out);
            share_of(clock, Game::parse(rules, moves).unwrap()).as_millis()
        };
        assert_eq!(share("9x9", false, ""), 950);
        assert_eq!(share("4x4", false, "12123434"), 10_200);
        assert_eq!(share("4x4", true, "1212343421214343"), 5075);
    }
}
