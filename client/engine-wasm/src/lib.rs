//! The engine, for the pages' worker.
//!
//! A position is a `board` such as `"9x7"`, whether it is `popOut`, and its `moves` from the empty
//! board. A call throws if they do not fit together, with a message that names the cause.
//!
//! A worker hears no message while it computes, so each call does a limited amount of `work`, in
//! units of about a millisecond. The next call about the same position goes on from there.

use connect4_engine::Level;
use connect4_protocol::{Game, Rules, Start};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

const TABLE_BYTES: usize = 16 << 20;

/// An engine that starts with no books. They help only on 7x6 without PopOut.
#[wasm_bindgen]
pub struct Engine(connect4_engine::Engine);

/// What is known of a position, for the side to move. Copy its fields, then `free()` it.
#[wasm_bindgen]
pub struct Assessment {
    /// Whether `value` is proved. If not, more work may prove it or improve it.
    #[wasm_bindgen(readonly)]
    pub exact: bool,
    /// The score if it is exact, and else an estimate from -100 to 100.
    #[wasm_bindgen(readonly)]
    pub value: i16,
}

#[wasm_bindgen]
impl Engine {
    /// Its tables are allocated when they are first needed.
    pub fn create() -> Self {
        Self(connect4_engine::Engine::new(TABLE_BYTES))
    }

    /// Adds either opening book.
    #[wasm_bindgen(js_name = loadBook)]
    pub fn load_book(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.0.load_book(bytes)?)
    }

    /// The score if `work` is enough to prove it, and else an estimate. It always answers. Call it
    /// again until the answer is `exact` or the page's time is up.
    ///
    /// A score is 0 for a draw, positive for a win, and the larger the sooner; see `movesToWin`. A
    /// finished game has the score of its result. A move scores minus the score of the position
    /// after it. In PopOut a move that keeps a win scores one less than that, as it is one of the
    /// winner's moves.
    pub fn assess(
        &mut self,
        board: &str,
        #[wasm_bindgen(js_name = popOut)] pop_out: bool,
        moves: &str,
        work: u32,
    ) -> Result<Assessment, JsError> {
        let (game, mut slice) = (game(board, pop_out, Start::Empty, moves)?, Slice(work));
        Ok(match self.0.assess(&game, || slice.spend()) {
            connect4_engine::Assessment::Exact(value) => Assessment { exact: true, value },
            connect4_engine::Assessment::Estimate(value) => Assessment { exact: false, value },
        })
    }

    /// What `level` plays: a move's character (`"4"`, or `"d"` for a pop), or `"tie"` if it calls
    /// the tie that a full PopOut board offers. `undefined` means that it wants more work. It
    /// throws if the game is over.
    ///
    /// The level "strongest" wants more until it has solved the position. Pass `timeIsUp` to get
    /// its best move after this slice. Other levels ignore that, and always finish in the end.
    /// With `swapRule`, the first disc of a game is chosen to be near even.
    #[expect(clippy::too_many_arguments, reason = "plain values cross to JavaScript with no glue")]
    pub fn choose(
        &mut self,
        board: &str,
        #[wasm_bindgen(js_name = popOut)] pop_out: bool,
        moves: &str,
        level: &str,
        seed: u32,
        work: u32,
        #[wasm_bindgen(js_name = timeIsUp)] time_is_up: Option<bool>,
        #[wasm_bindgen(js_name = swapRule)] swap_rule: Option<bool>,
    ) -> Result<Option<String>, JsError> {
        let start = if swap_rule == Some(true) { Start::Swap } else { Start::Empty };
        let (game, level) = (game(board, pop_out, start, moves)?, level.parse()?);
        if game.is_over() {
            return Err(JsError::new("the game is already over"));
        }
        let mut slice = Slice(work.max(1));
        let choice = self.0.try_choose(&game, level, seed.into(), || slice.spend()).ok();
        let choice = choice.filter(|_| slice.settles(&game, level, time_is_up));
        Ok(choice.map(|chosen| chosen.map_or("tie".into(), |it| it.symbol().into())))
    }

    /// Whether `level`, in seat 2 under the swap rule, changes seats after the one disc in `moves`.
    /// `undefined` and `timeIsUp` are as for `choose`. On 7x6 the top level needs the score book.
    #[wasm_bindgen(js_name = wantsSwap)]
    #[expect(clippy::too_many_arguments, reason = "plain values cross to JavaScript with no glue")]
    pub fn wants_swap(
        &mut self,
        board: &str,
        #[wasm_bindgen(js_name = popOut)] pop_out: bool,
        moves: &str,
        level: &str,
        seed: u32,
        work: u32,
        #[wasm_bindgen(js_name = timeIsUp)] time_is_up: Option<bool>,
    ) -> Result<Option<bool>, JsError> {
        let (game, level) = (game(board, pop_out, Start::Swap, moves)?, level.parse()?);
        let mut slice = Slice(work.max(1));
        let wants = self.0.wants_swap(&game, level, seed.into(), || slice.spend());
        Ok(slice.settles(&game, level, time_is_up).then_some(wants))
    }
}

/// How many moves of their own the winner still needs, if `score` is the exact score of this
/// position: 0 once the game is won, and `undefined` for a draw.
#[wasm_bindgen(js_name = movesToWin)]
pub fn moves_to_win(
    board: &str,
    #[wasm_bindgen(js_name = popOut)] pop_out: bool,
    moves: &str,
    score: i16,
) -> Result<Option<u16>, JsError> {
    Ok(connect4_engine::moves_to_win(game(board, pop_out, Start::Empty, moves)?.board(), score))
}

fn game(board: &str, pop_out: bool, start: Start, moves: &str) -> Result<Game, JsError> {
    Ok(Game::parse(Rules::new(board.parse()?, pop_out, start)?, moves)?)
}

/// The work that a call has left.
struct Slice(u32);

impl Slice {
    /// Whether that was the last of it.
    fn spend(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 == 0
    }

    /// Whether an answer stands: the search ended by itself, or it is timed and has had its time.
    fn settles(&self, game: &Game, level: Level, time_is_up: Option<bool>) -> bool {
        self.0 > 0 || time_is_up == Some(true) && level.is_timed(game.rules())
    }
}
