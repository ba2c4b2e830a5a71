//! Deleting the reports, restrictions and addresses that have run out.

use std::sync::Arc;
use std::time::Duration;

use super::lifetimes::{DAY_S, LONGEST_ADDRESS_S, MOST_DAYS, REPORT_S};
use crate::live::ServiceClock;
use crate::store::{Reports, Restrictions, Store, StoreError};

const INTERVAL: Duration = Duration::from_secs(10 * 60);

pub(super) async fn keep_sweeping(store: Arc<dyn Store>, clock: Arc<ServiceClock>) {
    loop {
        if let Err(error) = sweep(&*store, &clock).await {
            tracing::warn!(%error, "cannot delete old reports, restrictions and addresses");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

/// An address goes by the machine's date, since losing one early does no harm.
async fn sweep(store: &dyn Store, clock: &ServiceClock) -> Result<(), StoreError> {
    if !store.has_moderation_rows().await? {
        return Ok(());
    }
    let (today, surely_past) = (clock.date().as_second(), clock.date_surely_past().as_second());
    // What is written during the sweep must not look as if it came from the future.
    let latest = |lifetime| today + DAY_S + lifetime;
    while store.expire_addresses(today, latest(LONGEST_ADDRESS_S)).await? {}
    let longest = [i64::from(MOST_DAYS) * DAY_S, LONGEST_ADDRESS_S];
    store.expire_restrictions(surely_past, longest.map(latest)).await?;
    store.adopt_kept().await?;
    store.expire_reports(surely_past, latest(REPORT_S)).await
}
