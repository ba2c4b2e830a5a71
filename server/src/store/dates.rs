//! Dates that cannot be true, and what takes their place.

use std::ops::RangeInclusive;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;

use super::StoreError;

/// The start of 2026, which is before any store was made. A clock that has lost its date shows less.
pub(crate) const EARLIEST_DATE: Timestamp = Timestamp::constant(1_767_225_600, 0);
/// A date that has moved on by more than this while the service was stopped may be a wrong one.
pub(crate) const LONGEST_STOP: Duration = Duration::from_secs(100 * 24 * 60 * 60);

#[async_trait]
pub(crate) trait DateStore: Send + Sync {
    /// Changes the dates by which rooms, games and events expire, in short steps. What a record
    /// says stays as it is.
    async fn redate(&self, redating: &Redating) -> Result<(), StoreError>;

    /// The latest date at which a room expires.
    async fn last_expiry(&self) -> Result<Option<Timestamp>, StoreError>;

    /// Sets the calendar, if it is before [`EARLIEST_DATE`].
    async fn restart_calendar(&self, date: Timestamp) -> Result<(), StoreError>;
}

pub(crate) struct Redating {
    /// The dates that stay.
    pub(crate) possible: RangeInclusive<Timestamp>,
    /// For games and events.
    pub(crate) today: Timestamp,
    /// For rooms.
    pub(crate) expires_at: Timestamp,
}

impl Redating {
    /// The ends of `possible`, as stores keep dates.
    pub(super) fn bounds(&self) -> [i64; 2] {
        [self.possible.start().as_second(), self.possible.end().as_second()]
    }
}

/// A stored date. An impossible one reads as the far future, so that nothing is lost over it.
pub(super) fn from_unix(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX)
}

pub(super) fn from_unix_micros(micros: i64) -> Timestamp {
    Timestamp::from_microsecond(micros).unwrap_or(Timestamp::MAX)
}
