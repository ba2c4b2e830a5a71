//! Chooses the bot's moves, on a thread of its own so that the socket is still read.

use std::sync::Arc;
use std::time::Duration;

use connect4_engine::{Engine, Level};
use connect4_protocol::{ClientMessage, Game, State};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until};

const TABLE_BYTES: usize = 16 << 20;

pub(super) struct Brain {
    engine: Arc<Mutex<Engine>>,
    script: Game,
    level: Level,
    seed: u64,
    think: Duration,
    /// The position in hand and when its move is due, which a change of presence must not put off.
    turn: Option<((u32, Game), Instant)>,
}

impl Brain {
    pub(super) fn new(script: Game, level: Level, seed: u64, think: Duration) -> Self {
        let engine = Arc::new(Mutex::new(Engine::with_books(TABLE_BYTES)));
        Self { engine, script, level, seed, think, turn: None }
    }

    /// Cancelling this stops the search, and a later call goes on from what it had proved.
    pub(super) async fn next_move(&mut self, state: &State) -> ClientMessage {
        let (board, position) = (state.moves.board(), (state.game, state.moves));
        self.turn.take_if(|(earlier, _)| *earlier != position);
        let (_, due) = *self.turn.get_or_insert((position, Instant::now() + self.think));

        let mut column = self.script.moves().nth(board.ply()).filter(|&it| board.play(it).is_ok());
        if column.is_none() {
            let (engine, level, seed) = (self.engine.clone(), self.level, self.seed);
            let (sender, choice) = oneshot::channel();
            tokio::task::spawn_blocking(move || {
                let column = engine.lock().try_choose(board, level, seed, || sender.is_closed());
                sender.send(column.unwrap_or_default())
            });
            column = choice.await.unwrap_or_default();
        }
        sleep_until(due).await;
        let game = Some(state.game.into());
        column.map_or(ClientMessage::Resign { game }, |column| ClientMessage::Move {
            column: column.number().into(),
            game,
            ply: Some(board.ply() as i64),
        })
    }
}
