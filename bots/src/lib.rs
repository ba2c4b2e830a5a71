//! A typed client for the connect4 server.
//!
//! This bot finds an opponent and always takes the leftmost open column:
//!
//! ```no_run
//! use connect4_bots::{Client, Error};
//!
//! # async fn example() -> Result<(), Error> {
//! let mut client = Client::connect("ws://localhost:8080/ws").await?;
//! let mut state = client.quick("Lefty").await?;
//! let mut answered = None;
//! while state.result.is_none() {
//!     // A change of presence repeats a position, which must not be answered twice.
//!     let position = Some((state.game, state.moves));
//!     if state.turn == client.seat() && answered != position {
//!         answered = position;
//!         if let Some(column) = state.moves.board().legal_moves().next() {
//!             client.play(&state, column).await?;
//!         }
//!     }
//!     state = client.next_state().await?;
//! }
//! # Ok(())
//! # }
//! ```
//!
//! It plays other rules too. [`Client::quick_with`] and [`Client::create_with`] ask for them, and
//! `state.moves.rules()` are those in force.

mod cli;
mod contest;
mod duel;
mod engines;
#[cfg(feature = "fuzzing")]
mod fuzz;
mod play;
mod solve;
mod tournament;

#[doc(hidden)]
pub use cli::main;
pub use connect4_bots_client::{Client, Error};
/// The rules and the messages.
pub use connect4_protocol as protocol;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use fuzz::FUZZ_TARGETS;
