//! The product as its users meet it: real processes, sockets and files.
#![allow(clippy::unwrap_used)]

mod bots;
mod knight;
mod pages;
mod play;
mod proof;
