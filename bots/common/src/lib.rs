//! What the commands of `connect4-bots` have in common.
#![allow(missing_docs, reason = "only those commands use it")]

pub mod arguments;
pub mod fault;
pub mod files;
pub mod format;
pub mod html;
pub mod rules;
pub mod runtime;
pub mod scripts;
pub mod secret;
pub mod terminal;
