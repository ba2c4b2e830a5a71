//! `connect4-bots` and the Rust client, against real servers.

mod arena;
mod baseline;
mod capacity;
mod cleanup;
mod client;
mod duel;
mod engines;
mod event;
mod failures;
mod front;
mod gateway;
mod junit;
mod lies;
mod load;
mod people;
mod play;
mod resume;
mod solve;
mod stages;
mod stay;
pub(crate) mod tool;
mod tournament;
mod variants;
