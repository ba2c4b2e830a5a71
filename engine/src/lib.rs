//! An exact Connect Four solver for every board and for PopOut, with opening books and computer opponents.
//!
//! Nothing here does I/O or reads a clock, so it runs in a browser as it does natively.
//!
//! ```
//! use connect4_engine::{Engine, Level};
//! use connect4_protocol::{Board, Column, Game, Move};
//!
//! let mut engine = Engine::with_books(16 << 20);
//! assert_eq!(engine.score("4453".parse::<Game>()?.board()), -2);
//! assert_eq!(engine.choose(Board::default(), Level::Perfect, 7), Column::new(4).map(Move::Drop));
//! # Ok::<(), connect4_protocol::ParseGameError>(())
//! ```

mod bits;
mod book;
mod engine;
mod exact;
mod level;
mod oracle;
mod order;
mod pop_out;
mod position;
mod root;
mod score;
mod shape;
mod solver;
mod table;
mod timed;

pub use book::{BadBook, MOVE_BOOK, SCORE_BOOK};
pub use engine::Engine;
pub use exact::Cancelled;
pub use level::{Level, UnknownLevel};
pub use score::{Assessment, moves_to_win};
