//! An event's rules, on a simulated clock with seeded entrants.

mod arena;
mod bench;
mod control;
mod entry;
mod knockout;
mod matching;
mod records;
mod round_robin;
mod season;
mod swiss;

use connect4_protocol::event::{EventStatus, Waiting};
use proptest::prelude::*;

use self::bench::*;
use super::*;
