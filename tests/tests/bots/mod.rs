//! `connect4-bots` and the Rust client, against real servers.

mod client;
mod failures;
mod front;
mod lies;
mod load;
mod play;
mod solve;
pub(crate) mod tool;
