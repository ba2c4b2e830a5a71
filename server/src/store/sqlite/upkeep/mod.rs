//! What is done to a store as a whole: checks, copies and restores.

mod backup;
mod copier;
mod copy;
mod damage;
pub(crate) mod erasures;
mod fresh;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod restore;
mod source;
pub(super) mod way_back;

pub(crate) use self::backup::back_up;
pub(crate) use self::copier::Copier;
pub(crate) use self::copy::Migrated;
pub(crate) use self::damage::{Report, check};
pub(crate) use self::fresh::Fresh;
pub(crate) use self::restore::{Restored, restore};
pub(crate) use super::file::FileError;
