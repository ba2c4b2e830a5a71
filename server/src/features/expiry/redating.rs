//! Letting what was stored under an impossible date expire. Its true age is unknown, so its
//! lifetime begins again.

use std::time::Duration;

use jiff::Timestamp;

use crate::domain::room::Room;
use crate::store::{Beat, DateStore, EARLIEST_DATE, Redating, StoreError};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A date that is less far ahead stays, since it may be the machine that is behind.
const FURTHEST_AHEAD: Duration = DAY.saturating_mul(366);
/// How long before its expiry a room was last used, as a rule.
const USUAL_LIFETIME: Duration = DAY.saturating_mul(7);

/// It reads the whole store, so it is due only once a day, and when the date has jumped.
pub(super) fn is_due(last_done: Option<Timestamp>, today: Timestamp) -> bool {
    today >= EARLIEST_DATE
        && last_done.is_none_or(|last| today.duration_since(last).unsigned_abs() >= DAY)
}

pub(super) async fn run(store: &dyn DateStore, beat: Beat) -> Result<(), StoreError> {
    let today = beat.wall_date;
    let after = |time| today.checked_add(time).unwrap_or(Timestamp::MAX);
    let from = |earliest| Redating {
        possible: earliest..=after(FURTHEST_AHEAD),
        today,
        expires_at: after(Room::LONGEST_LIFETIME),
    };
    if beat.calendar >= EARLIEST_DATE {
        return store.redate(&from(Timestamp::MIN)).await;
    }
    // Today's date may be wrong too, so the calendar starts no later than a room bears out.
    let last_used = store.last_expiry().await?.and_then(|it| it.checked_sub(USUAL_LIFETIME).ok());
    let start = last_used.filter(|&it| it >= EARLIEST_DATE).map_or(today, |it| it.min(today));
    // The calendar comes last, since it is what has kept the early dates from looking old.
    store.redate(&from(EARLIEST_DATE)).await?;
    store.restart_calendar(start).await?;
    tracing::info!("the store was made under a wrong date; what it held then counts as new");
    Ok(())
}
