//! `connect4-bots` and the Rust client, against real servers.

mod client;
mod duel;
mod engines;
mod event;
mod failures;
mod front;
mod lies;
mod load;
mod play;
mod solve;
mod stay;
pub(crate) mod tool;
