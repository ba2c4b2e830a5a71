//! Deletes the ratings and listings that have expired, and the ranks that have lapsed, which a
//! leaderboard would have to read past. It also moves the floors of crowded ladders.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use crate::live::ServiceClock;
use crate::store::{Floors, Leaderboards, Ratings, Store, StoreError};

const INTERVAL: Duration = Duration::from_secs(3600);
/// A rank is found by counting those above it, which this keeps to a millisecond or so.
pub(super) const LAST_RANK: u32 = 10_000;
/// Above a floor. The margin is for those who drop out between two sweeps.
const FEWEST_KEPT: u32 = LAST_RANK * 3 / 2;
const MOST_KEPT: u32 = LAST_RANK * 2;

pub(super) async fn keep_sweeping(
    store: Arc<dyn Store>,
    clock: Arc<ServiceClock>,
    keep: Option<Duration>,
) {
    loop {
        if let Err(error) = sweep(&*store, clock.date_surely_past(), keep).await {
            tracing::warn!(%error, "cannot delete old ratings and ranks");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn sweep(
    store: &dyn Store,
    today: Timestamp,
    keep: Option<Duration>,
) -> Result<(), StoreError> {
    if let Some(since) = keep.and_then(|keep| today.checked_sub(keep).ok()) {
        store.expire_ratings(since.as_second()).await?;
        store.expire_listings(since.as_second()).await?;
    }
    let now = today.as_second();
    store.move_floors(FEWEST_KEPT, MOST_KEPT, now).await?;
    store.expire_leaders(now).await?;
    store.rank_above_floors(now).await
}
