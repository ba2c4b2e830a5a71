//! The time that game clocks and grace periods are measured in.

use std::num::NonZeroU64;
use std::ops::Add;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The advice given when nothing says how long a wait will be.
pub(crate) const TRY_AGAIN: Duration = Duration::from_secs(5);

/// How long the service has been up, over the whole life of its store.
///
/// It stands still during an outage, so downtime is charged to nobody. It can step back by a
/// heartbeat after one, so differences saturate at zero.
///
/// It holds the microseconds plus one, which makes an optional time half the size. Each room in
/// memory has a dozen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ServiceTime(NonZeroU64);

/// A stretch of service time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) from: ServiceTime,
    pub(crate) until: ServiceTime,
}

impl ServiceTime {
    pub(crate) fn from_micros(micros: i64) -> Self {
        Self(NonZeroU64::MIN.saturating_add(micros.try_into().unwrap_or(0)))
    }

    pub(crate) fn as_micros(self) -> i64 {
        (self.0.get() - 1).cast_signed()
    }

    pub(crate) fn since(self, earlier: Self) -> Duration {
        from_micros(self.as_micros() - earlier.as_micros())
    }
}

impl Default for ServiceTime {
    fn default() -> Self {
        Self::from_micros(0)
    }
}

impl Serialize for ServiceTime {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_i64(self.as_micros())
    }
}

impl<'de> Deserialize<'de> for ServiceTime {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        i64::deserialize(input).map(Self::from_micros)
    }
}

impl Span {
    /// How much of this span lies between `start` and `end`.
    pub(crate) fn overlap(self, start: ServiceTime, end: ServiceTime) -> Duration {
        self.until.min(end).since(self.from.max(start))
    }
}

impl Add<Duration> for ServiceTime {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self::from_micros(self.as_micros().saturating_add(micros(span)))
    }
}

pub(crate) fn micros(span: Duration) -> i64 {
    span.as_micros().try_into().unwrap_or(i64::MAX)
}

/// Rounds up, so that whoever waits this long is not early.
pub(crate) fn millis(span: Duration) -> u64 {
    span.as_micros().div_ceil(1000).try_into().unwrap_or(u64::MAX)
}

pub(crate) fn from_micros(micros: i64) -> Duration {
    Duration::from_micros(micros.try_into().unwrap_or(0))
}
