//! What is stored of a name's certificate, and when the next order may be made. Times are Unix seconds.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::domain::seal::{Unreadable, parse, seal, unseal};
use crate::features::https::certificate::{Certificate, Life};

/// An order is given up after this. Until then no other begins, even if its node has gone.
pub(super) const ORDER_TIME: Duration = Duration::from_secs(90);
/// After each failure in a row. No hour has more than five, which is what Let's Encrypt allows.
const WAITS_S: [i64; 6] = [10, 60, 5 * 60, 15 * 60, 40 * 60, HOUR_S];
const HOUR_S: i64 = 60 * 60;
const FORMAT: u8 = 1;

/// Its fields are stored by position.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    /// In PKCS #8. The authority knows the account by it.
    pub(super) account_key: Option<Vec<u8>>,
    pub(super) issued: Option<Issued>,
    /// The orders that were begun since the last certificate.
    pub(super) tries: u32,
    waits_since: i64,
    wait: i64,
    /// The key authorization of the challenge under way.
    pub(super) proof: Option<String>,
    /// Why the last order failed, for the log of every node and every start.
    pub(super) trouble: Option<String>,
}

/// Both are PEM.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Issued {
    pub(super) chain: String,
    pub(super) key: String,
}

/// How soon a failure may be followed by another try.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    /// The authority never heard of the try, so it counts against none of its limits.
    Brisk,
    Usual,
    /// The authority has asked us to stop.
    Slowest,
}

impl Record {
    pub(super) fn decode(stored: &[u8]) -> Result<Self, Unreadable> {
        parse(unseal(stored, FORMAT)?.1)
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        seal(FORMAT, self)
    }

    /// A certificate is renewed with a third of its life left, however long that is.
    pub(super) fn is_due(&self, life: Option<Life>, now: i64) -> bool {
        self.wait_left(now) == 0 && life.is_none_or(|life| now >= life.end - third_of(life))
    }

    pub(super) fn wait_left(&self, now: i64) -> i64 {
        // A wait that begins far ahead was set by a wrong clock, and would outlast the certificate.
        if self.waits_since > now + HOUR_S {
            0
        } else {
            (self.waits_since + self.wait - now).max(0)
        }
    }

    /// It counts as failed until it has succeeded.
    pub(super) fn begin(mut self, account_key: Vec<u8>, now: i64) -> Self {
        (self.account_key, self.tries) = (Some(account_key), self.tries.saturating_add(1));
        let wait = self.usual_wait().max(ORDER_TIME.as_secs().cast_signed());
        Self { waits_since: now, wait, proof: None, trouble: None, ..self }
    }

    /// The wait keeps a clock that is far ahead from finding each new certificate due.
    pub(super) fn succeed(self, issued: Issued, life: Life, now: i64) -> Self {
        let (issued, wait) = (Some(issued), third_of(life));
        Self { issued, tries: 0, waits_since: now, wait, proof: None, trouble: None, ..self }
    }

    pub(super) fn fail(self, trouble: String, pace: Pace, now: i64) -> Self {
        let wait = match pace {
            Pace::Brisk => self.usual_wait().min(WAITS_S[2]),
            Pace::Usual => self.usual_wait(),
            Pace::Slowest => HOUR_S,
        };
        Self { waits_since: now, wait, proof: None, trouble: Some(trouble), ..self }
    }

    pub(super) fn with_proof(self, proof: String) -> Self {
        Self { proof: Some(proof), ..self }
    }

    fn usual_wait(&self) -> i64 {
        WAITS_S.get(self.tries.saturating_sub(1) as usize).copied().unwrap_or(HOUR_S)
    }
}

impl Issued {
    pub(super) fn read(&self) -> Result<Certificate, String> {
        Certificate::read(self.chain.as_bytes(), self.key.as_bytes())
    }
}

fn third_of(life: Life) -> i64 {
    (life.end - life.start) / 3
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::seal::with_checksum;

    const DAY_S: i64 = 24 * HOUR_S;

    fn issued_at(now: i64, life: Life) -> Record {
        let issued = Issued { chain: "c".into(), key: "k".into() };
        Record::default().begin(vec![7], now).succeed(issued, life, now)
    }

    #[test]
    fn no_hour_has_over_five_orders_whether_they_fail_or_crash() {
        for crashes in [false, true] {
            let (mut record, mut orders) = (Record::default(), Vec::new());
            for now in 0..DAY_S {
                if record.is_due(None, now) {
                    orders.push(now);
                    record = Record::decode(&record.begin(vec![7], now).encode()).unwrap();
                    if !crashes {
                        record = record.fail("no".into(), Pace::Usual, now);
                    }
                }
            }
            assert!(orders.windows(6).all(|six| six[5] - six[0] > HOUR_S), "{orders:?}");
            assert_eq!(orders.len(), 28, "{orders:?}");
        }
    }

    #[test]
    fn renewal_goes_by_the_share_of_life_left() {
        for days in [6, 45, 90] {
            let life = Life { start: 0, end: days * DAY_S };
            let is_due = |now| issued_at(0, life).is_due(Some(life), now);
            assert!(!is_due(days * DAY_S * 2 / 3 - 1) && is_due(days * DAY_S * 2 / 3));
        }
    }

    #[test]
    fn a_clock_that_is_ahead_neither_orders_in_a_loop_nor_puts_the_renewal_off() {
        let life = Life { start: 0, end: 90 * DAY_S };
        let record = issued_at(400 * DAY_S, life);
        assert!(!record.is_due(Some(life), 429 * DAY_S));
        assert!(record.is_due(Some(life), 60 * DAY_S));
    }

    #[test]
    fn a_record_of_format_1_stays_readable() {
        let stored = with_checksum(b"\x01\x01\x01\x07\x01\x01c\x01k\x00\x02\x06\x00\x00".into());
        assert!(Record::decode(&stored) == Ok(issued_at(1, Life { start: 0, end: 9 })));
    }
}
