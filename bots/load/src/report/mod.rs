//! The outcome of a run, as text, as a page, as JSON and as JUnit XML.

mod baseline;
mod capacity;
mod checks;
mod html;
mod json;
mod junit;
mod outcome;
mod plot;
mod rows;
mod sheet;
mod stages;
mod text;

pub(crate) use self::baseline::Baseline;
pub(crate) use self::capacity::{Capacity, Limit, Trial};
pub(crate) use self::html::html;
pub(crate) use self::json::json;
pub(crate) use self::junit::{junit, junit_of_failure};
pub(crate) use self::outcome::Report;
pub(crate) use self::text::{failures, text};
