//! A store's files: their names, locks, schema and connections.

mod backfill;
mod connect;
mod error;
mod lock;
mod names;
pub(super) mod schema;
pub(super) mod stamp;

pub(super) use self::connect::{connect, connect_in_memory, connect_to_look, connect_to_read};
pub(crate) use self::error::FileError;
pub(super) use self::lock::{Lock, lock_or};
pub(super) use self::names::{
    Held, LOG_SUFFIXES, check_space, create_private, private, set_apart, sync_name, unless_missing,
    with_suffix,
};
