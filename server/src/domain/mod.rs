//! Pure state machines. Nothing here does I/O, reads a clock or draws random numbers.

pub(crate) mod conversation;
pub(crate) mod event;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
pub(crate) mod keyring;
pub(crate) mod knight;
pub(crate) mod markup;
pub(crate) mod moderation;
pub(crate) mod names;
pub(crate) mod player;
pub(crate) mod rating;
pub(crate) mod room;
pub(crate) mod seal;
pub(crate) mod setup;
pub(crate) mod subscription;
pub(crate) mod time;
