//! How long moderation keeps things.
//! docs/reference/personal-data.md and the privacy notice give the same times.

pub(super) const DAY_S: i64 = 24 * 60 * 60;
pub(super) const REPORT_S: i64 = 30 * DAY_S;
pub(super) const ADDRESS_S: i64 = DAY_S;
/// After a report of its place, and after a restriction.
pub(super) const LONGEST_ADDRESS_S: i64 = 7 * DAY_S;
/// Of a restriction.
pub(crate) const MOST_DAYS: u32 = 365;
