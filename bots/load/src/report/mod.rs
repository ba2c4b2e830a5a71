//! The outcome of a run, as text, as a page and as JSON.

mod baseline;
mod capacity;
mod html;
mod json;
mod outcome;
mod plot;
mod rows;
mod sheet;
mod text;

pub(crate) use self::baseline::Baseline;
pub(crate) use self::capacity::{Capacity, Limit, Trial};
pub(crate) use self::html::html;
pub(crate) use self::json::json;
pub(crate) use self::outcome::Report;
pub(crate) use self::text::{failures, text};
