//! What becomes of claimed notices and their devices. Those with the same fate share a write.

use std::collections::BTreeMap;
use std::time::Duration;

use super::push::Delivery;
use crate::domain::time::ServiceTime;
use crate::store::{Mailbox, Store, StoreError};

const MOST_FAILURES: u32 = 20;
const LONGEST_BACKOFF_S: u64 = 30 * 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Done,
    /// It was sent to a device that had been failing.
    Recovered,
    /// Its device goes too.
    Gone,
    /// Its device rests, so that one which never works costs the others little.
    Failed {
        wait_s: u64,
        failures_in_a_row: u32,
        is_final: bool,
    },
    PutOff {
        wait_s: u64,
    },
}

impl Fate {
    pub(super) fn put_off(wait: Duration) -> Self {
        Self::PutOff { wait_s: wait.as_secs_f64().ceil() as u64 }
    }

    /// After a try of a notice and a device that have each failed so often before.
    pub(super) fn after(delivery: Delivery, [of_notice, of_device]: [u32; 2]) -> Self {
        let failed = |asked: Option<Duration>, is_final| {
            let backoff = 3_u64.saturating_pow(of_device).min(LONGEST_BACKOFF_S);
            let wait_s = backoff.max(asked.unwrap_or_default().as_secs_f64().ceil() as u64);
            Self::Failed { wait_s, failures_in_a_row: of_device.saturating_add(1), is_final }
        };
        match delivery {
            Delivery::Sent if of_device > 0 => Self::Recovered,
            Delivery::Sent => Self::Done,
            Delivery::Gone => Self::Gone,
            Delivery::Refused => failed(None, true),
            Delivery::Failed(asked) => failed(asked, of_notice + 1 >= MOST_FAILURES),
            Delivery::Crowded => Self::PutOff { wait_s: 1 },
        }
    }
}

/// Doing it all twice is harmless.
pub(super) async fn record(
    store: &dyn Store,
    fates: &[(i64, Fate)],
    now: ServiceTime,
) -> Result<(), StoreError> {
    let (mut by_fate, mut finished) = (BTreeMap::<Fate, Vec<i64>>::new(), Vec::new());
    fates.iter().for_each(|&(id, fate)| by_fate.entry(fate).or_default().push(id));
    let after = |seconds| now + Duration::from_secs(seconds);
    for (fate, ids) in by_fate {
        match fate {
            Fate::Recovered => store.rest_devices_of(ids.clone(), now, 0).await?,
            Fate::Gone => store.forget_devices_of(ids.clone()).await?,
            Fate::Failed { wait_s, failures_in_a_row, .. } => {
                store.rest_devices_of(ids.clone(), after(wait_s), failures_in_a_row).await?;
            }
            Fate::Done | Fate::PutOff { .. } => {}
        }
        match fate {
            Fate::Failed { wait_s, is_final: false, .. } => {
                store.put_notices_off(ids, after(wait_s), true).await?
            }
            Fate::PutOff { wait_s } => store.put_notices_off(ids, after(wait_s), false).await?,
            _ => finished.extend(ids),
        }
    }
    if finished.is_empty() { Ok(()) } else { store.finish_notices(finished).await }
}
