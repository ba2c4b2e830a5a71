//! Rates, and the buckets that hold clients to them.

use std::str::FromStr;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// A burst of `count`, which is earned back evenly over `period`. Written `60/3s` or `77M/16h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rate {
    count: u32,
    period: Duration,
}

/// How much of a rate is used. Unlike a limiter library's, it can be asked without being charged,
/// which the limit on wrong codes needs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bucket {
    /// In [`nanoseconds`], which take half the room of an `Instant`. Each socket has five buckets.
    full_at: u64,
}

/// From long before the first call, so that an instant which was taken earlier counts right too.
fn nanoseconds(instant: Instant) -> u64 {
    const AT_FIRST: u64 = 1 << 60;
    static FIRST: OnceLock<Instant> = OnceLock::new();
    let first = *FIRST.get_or_init(|| instant);
    match instant.checked_duration_since(first) {
        Some(later) => AT_FIRST + later.as_nanos() as u64,
        None => AT_FIRST - (first - instant).as_nanos() as u64,
    }
}

impl Rate {
    pub(crate) const fn per_seconds(count: u32, seconds: u64) -> Self {
        Self { count, period: Duration::from_secs(seconds) }
    }

    pub(super) fn count(self) -> u32 {
        self.count
    }

    /// Another count in the same period, and never none.
    pub(super) fn with_count(self, count: u32) -> Self {
        Self { count: count.max(1), ..self }
    }

    fn cost(self) -> Duration {
        self.period / self.count
    }
}

impl FromStr for Rate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (count, period) = text.split_once('/')?;
            let units = [('s', 1), ('m', 60), ('h', 3600)];
            let (length, unit) =
                units.iter().find_map(|&(name, unit)| Some((period.strip_suffix(name)?, unit)))?;
            let length: u16 = if length.is_empty() { 1 } else { length.parse().ok()? };
            let multiples = [("k", 1000), ("M", 1_000_000), ("", 1)];
            let (count, multiple) =
                multiples.iter().find_map(|&(name, it)| Some((count.strip_suffix(name)?, it)))?;
            let count = count.parse::<u32>().ok()?.checked_mul(multiple);
            let count = count.filter(|&count| count > 0 && length > 0)?;
            Some(Self::per_seconds(count, u64::from(length) * unit))
        };
        parse().ok_or("a rate is a count and a period, such as 20/s, 60/3s, 600/10m or 77M/16h")
    }
}

impl Bucket {
    pub(crate) fn is_full(self, now: Instant) -> bool {
        self.debt(now).is_zero()
    }

    /// Fails with the time until one more is allowed.
    pub(crate) fn check(self, rate: Rate, now: Instant) -> Result<(), Duration> {
        let wait = (self.debt(now) + rate.cost()).saturating_sub(rate.period);
        if wait.is_zero() { Ok(()) } else { Err(wait) }
    }

    pub(crate) fn take(&mut self, rate: Rate, now: Instant) -> Result<(), Duration> {
        self.spend(rate, 1, now)
    }

    /// Charges one more even if none is allowed, up to a debt of two further periods.
    pub(crate) fn overdraw(&mut self, rate: Rate, now: Instant) {
        self.owe((self.debt(now) + rate.cost()).min(3 * rate.period), now);
    }

    /// Takes all of `amount` if any is allowed, so that small charges cannot starve a large one.
    pub(super) fn spend(&mut self, rate: Rate, amount: u32, now: Instant) -> Result<(), Duration> {
        self.check(rate, now).map(|()| self.charge(rate, amount, now))
    }

    /// No part of the debt that this may leave is forgiven.
    pub(super) fn charge(&mut self, rate: Rate, amount: u32, now: Instant) {
        self.owe(self.debt(now).saturating_add(rate.cost().saturating_mul(amount)), now);
    }

    pub(crate) fn refund(&mut self, rate: Rate, amount: u32, now: Instant) {
        self.owe(self.debt(now).saturating_sub(rate.cost().saturating_mul(amount)), now);
    }

    /// The time until it is full again.
    fn debt(self, now: Instant) -> Duration {
        Duration::from_nanos(self.full_at.saturating_sub(nanoseconds(now)))
    }

    fn owe(&mut self, debt: Duration, now: Instant) {
        self.full_at =
            nanoseconds(now).saturating_add(debt.as_nanos().try_into().unwrap_or(u64::MAX));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_a_burst_and_then_a_steady_flow() {
        let (rate, start) = ("3/6s".parse().unwrap(), Instant::now());
        let mut bucket = Bucket::default();
        let mut take = |second| {
            bucket.take(rate, start + Duration::from_secs(second)).map_err(|wait| wait.as_secs())
        };
        assert_eq!([0, 0, 0, 0].map(&mut take), [Ok(()), Ok(()), Ok(()), Err(2)]);
        assert_eq!([1, 2, 2].map(&mut take), [Err(1), Ok(()), Err(2)]);
        assert_eq!([99, 99, 99, 99].map(&mut take), [Ok(()), Ok(()), Ok(()), Err(2)]);
    }

    #[test]
    fn reads_only_sensible_rates() {
        assert_eq!("20/s".parse(), Ok(Rate::per_seconds(20, 1)));
        assert_eq!("600/10m".parse(), Ok(Rate::per_seconds(600, 600)));
        assert_eq!("95M/24h".parse(), Ok(Rate::per_seconds(95_000_000, 86_400)));
        for text in ["", "k/s", "5000M/s", "20", "0/s", "5/0s", "5/3", "5/é", "-1/s", "1/99999999h"]
        {
            assert!(text.parse::<Rate>().is_err(), "{text}");
        }
    }
}
