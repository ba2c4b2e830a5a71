//! What is done to a store from outside a server: checks, copies and restores.

mod backup;
mod copy;
mod damage;
mod restore;
mod source;
pub(super) mod way_back;

pub(crate) use self::backup::back_up;
pub(crate) use self::copy::Migrated;
pub(crate) use self::damage::check;
pub(crate) use self::restore::restore;
