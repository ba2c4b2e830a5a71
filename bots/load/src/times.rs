//! Many durations, and their percentiles.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::{Serialize, Serializer};

const PERCENTILES: [(&str, f64); 5] =
    [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("p999", 0.999), ("max", 1.0)];

/// They are kept in microseconds to three significant digits, and read in milliseconds.
#[derive(Clone)]
pub(crate) struct Times(Histogram<u64>);

#[derive(Serialize)]
pub(crate) struct Bucket {
    pub(crate) up_to_ms: f64,
    pub(crate) count: u64,
}

impl Times {
    pub(crate) fn record(&mut self, time: Duration) {
        self.record_many(time, 1);
    }

    pub(crate) fn record_many(&mut self, time: Duration, count: u64) {
        // The histogram grows to fit, so no value is refused.
        let _ = self.0.record_n(time.as_micros() as u64, count);
    }

    pub(crate) fn count(&self) -> u64 {
        self.0.len()
    }

    /// 0 if nothing was timed.
    pub(crate) fn quantile_ms(&self, quantile: f64) -> f64 {
        self.0.value_at_quantile(quantile) as f64 / 1000.0
    }

    /// Buckets that end at 1, 2 and 5 times a power of ten, from the first in use to the last.
    pub(crate) fn buckets(&self) -> Vec<Bucket> {
        let bounds = (1..=12).flat_map(|power| [1, 2, 5].map(|step| step * 10_u64.pow(power)));
        let (mut values, mut buckets) = (self.0.iter_recorded().peekable(), Vec::new());
        for high in bounds {
            let within = std::iter::from_fn(|| values.next_if(|it| it.value_iterated_to() <= high));
            let count = within.map(|value| value.count_at_value()).sum();
            if count > 0 || (!buckets.is_empty() && values.peek().is_some()) {
                buckets.push(Bucket { up_to_ms: high as f64 / 1000.0, count });
            }
        }
        buckets
    }
}

impl Default for Times {
    fn default() -> Self {
        Self(Histogram::new(3).expect("a histogram can keep up to 5 digits"))
    }
}

impl Serialize for Times {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(PERCENTILES.map(|(name, share)| (name, self.quantile_ms(share))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_histogram_holds_every_time_once() {
        let mut times = Times::default();
        for micros in [150, 200, 201, 1500] {
            times.record(Duration::from_micros(micros));
        }
        let buckets: Vec<_> = times.buckets().iter().map(|b| (b.up_to_ms, b.count)).collect();
        assert_eq!(buckets, [(0.2, 2), (0.5, 1), (1.0, 0), (2.0, 1)]);
    }
}
