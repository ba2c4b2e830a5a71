//! The subcommands, which do one thing and then end.

mod admin;
mod health;
mod store;

pub(crate) use self::admin::administer;
pub(crate) use self::health::health;
pub(crate) use self::store::{back_up, check, copy_store, restore};
