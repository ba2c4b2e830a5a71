//! Subscriptions to notices, and the notices that wait to be sent, written once for both stores.
//!
//! A commit only adds notices, and takes away those that nobody else holds. So it never waits for
//! anything here.

use async_trait::async_trait;
use connect4_protocol::{NoticeKind, RoomCode};
use jiff::Timestamp;

use super::queries::each;
use super::select::Parameter::{Bytes, Code, Number, Numbers, Player};
use super::select::Sql::{Apart, Shared};
use super::select::{Row, Sql};
use super::{Queries, StoreError, from_unix_micros};
use crate::domain::player::PlayerId;
use crate::domain::subscription::DeviceId;
use crate::domain::time::ServiceTime;

pub(crate) struct SubscriptionRow {
    pub(crate) device: DeviceId,
    pub(crate) player: PlayerId,
    pub(crate) added_at: Timestamp,
    /// After a failure, nothing is sent to it until then.
    pub(crate) rests_until: ServiceTime,
    pub(crate) failures_in_a_row: u32,
    pub(crate) record: Vec<u8>,
}

/// A notice that this node alone may send, for a time.
pub(crate) struct Claimed {
    pub(crate) id: i64,
    /// Of a room or an event.
    pub(crate) code: RoomCode,
    pub(crate) kind: Option<NoticeKind>,
    pub(crate) failures: u32,
    /// Absent if the device has been turned off meanwhile.
    pub(crate) subscription: Option<SubscriptionRow>,
}

const CLAIM: Sql = Apart {
    sqlite: "UPDATE notices SET due = ?2
        WHERE id IN (SELECT id FROM notices WHERE due <= ?1 ORDER BY due LIMIT ?3) RETURNING id",
    postgres: "UPDATE connect4.notices SET due = $2 WHERE id = ANY (ARRAY(
            SELECT id FROM connect4.notices WHERE due <= $1 ORDER BY due LIMIT $3 FOR UPDATE SKIP LOCKED))
        RETURNING id",
};

#[async_trait]
pub(crate) trait Mailbox: Queries {
    /// A device that subscribes again keeps its date, unless it has become another player's.
    async fn subscribe(&self, row: SubscriptionRow) -> Result<(), StoreError> {
        const SQL: &str = "INSERT INTO connect4.subscriptions AS old VALUES ($1, $2, $3, 0, 0, $4)
            ON CONFLICT (device) DO UPDATE SET player = $2, record = $4,
                added_at = CASE WHEN old.player = $2 THEN old.added_at ELSE $3 END";
        let (device, added_at) =
            (Bytes(row.device.0.into()), Number(row.added_at.as_microsecond()));
        self.write(Shared(SQL), &[device, Player(row.player), added_at, Bytes(row.record)])
            .await
            .map(drop)
    }

    /// Oldest first.
    async fn subscriptions_of(&self, player: PlayerId) -> Result<Vec<SubscriptionRow>, StoreError> {
        const SQL: &str = "SELECT device, player, added_at, rests_until, failures_in_a_row, record
            FROM connect4.subscriptions WHERE player = $1 ORDER BY added_at, device";
        each(&self.look_up(Shared(SQL), &[Player(player)]).await?, |row| subscription(row, 0))
    }

    async fn unsubscribe(&self, player: PlayerId, device: DeviceId) -> Result<(), StoreError> {
        const NOTICES: &str = "DELETE FROM connect4.notices WHERE device =
            (SELECT device FROM connect4.subscriptions WHERE player = $1 AND device = $2)";
        const DEVICE: &str = "DELETE FROM connect4.subscriptions WHERE player = $1 AND device = $2";
        let values = [Player(player), Bytes(device.0.into())];
        self.write(Shared(NOTICES), &values).await?;
        self.write(Shared(DEVICE), &values).await.map(drop)
    }

    async fn give_subscriptions(&self, player: PlayerId, heir: PlayerId) -> Result<(), StoreError> {
        const SQL: &str = "UPDATE connect4.subscriptions SET player = $2 WHERE player = $1";
        self.write(Shared(SQL), &[Player(player), Player(heir)]).await.map(drop)
    }

    async fn forget_devices_of(&self, notices: Vec<i64>) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.subscriptions
            WHERE device IN (SELECT device FROM connect4.notices WHERE id = ANY ($1))";
        self.write(Shared(SQL), &[Numbers(notices)]).await.map(drop)
    }

    /// A rest that has begun is never cut short.
    async fn rest_devices_of(
        &self,
        notices: Vec<i64>,
        until: ServiceTime,
        failures_in_a_row: u32,
    ) -> Result<(), StoreError> {
        const SQL: &str = "UPDATE connect4.subscriptions SET failures_in_a_row = $3,
                rests_until = CASE WHEN rests_until < $2 THEN $2 ELSE rests_until END
            WHERE device IN (SELECT device FROM connect4.notices WHERE id = ANY ($1))";
        let values =
            [Numbers(notices), Number(until.as_micros()), Number(failures_in_a_row.into())];
        self.write(Shared(SQL), &values).await.map(drop)
    }

    /// Adds the reminder of a deadline, unless the device has one for that room.
    async fn remind(
        &self,
        device: DeviceId,
        (room, due): (RoomCode, ServiceTime),
        id: i64,
    ) -> Result<(), StoreError> {
        const SQL: &str = "INSERT INTO connect4.notices SELECT $1, $2, $3, $4, $5, 0
            WHERE NOT EXISTS (SELECT 1 FROM connect4.notices WHERE code = $2 AND kind = $3 AND device = $4)";
        let (kind, device) = (Number(NoticeKind::Deadline as i64), Bytes(device.0.into()));
        let values = [Number(id), Code(Some(room)), kind, device, Number(due.as_micros())];
        self.write(Shared(SQL), &values).await.map(drop)
    }

    /// Takes the notices that have been due longest. They are due again at `until`, which is what
    /// outlasts a crash.
    async fn claim_notices(
        &self,
        [now, until]: [ServiceTime; 2],
        most: u32,
    ) -> Result<Vec<Claimed>, StoreError> {
        const ANY_DUE: &str = "SELECT id FROM connect4.notices WHERE due <= $1 LIMIT 1";
        const READ: &str = "SELECT code, id, kind, failures, device, player, added_at, rests_until,
                failures_in_a_row, record
            FROM connect4.notices LEFT JOIN connect4.subscriptions USING (device) WHERE id = ANY ($1)";
        let values = [Number(now.as_micros()), Number(until.as_micros()), Number(most.into())];
        // Most looks find nothing, and then cost no write.
        if self.select(Shared(ANY_DUE), &values[..1]).await?.is_empty() {
            return Ok(Vec::new());
        }
        let ids = each(&self.write(CLAIM, &values).await?, |row| row.get(0))?;
        each(&self.select(Shared(READ), &[Numbers(ids)]).await?, |row| {
            let kind = NoticeKind::ALL.get(row.get::<u32>(2)? as usize).copied();
            let subscription = subscription(row, 4).ok();
            Ok(Claimed {
                code: row.code()?,
                id: row.get(1)?,
                kind,
                failures: row.get(3)?,
                subscription,
            })
        })
    }

    async fn finish_notices(&self, ids: Vec<i64>) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.notices WHERE id = ANY ($1)";
        self.write(Shared(SQL), &[Numbers(ids)]).await.map(drop)
    }

    async fn put_notices_off(
        &self,
        ids: Vec<i64>,
        until: ServiceTime,
        have_failed: bool,
    ) -> Result<(), StoreError> {
        const SQL: &str =
            "UPDATE connect4.notices SET due = $2, failures = failures + $3 WHERE id = ANY ($1)";
        let values = [Numbers(ids), Number(until.as_micros()), Number(have_failed.into())];
        self.write(Shared(SQL), &values).await.map(drop)
    }
}

impl<S: Queries + ?Sized> Mailbox for S {}

fn subscription(row: &Row, from: usize) -> rusqlite::Result<SubscriptionRow> {
    Ok(SubscriptionRow {
        device: DeviceId(row.get(from)?),
        player: PlayerId(row.get(from + 1)?),
        added_at: from_unix_micros(row.get(from + 2)?),
        rests_until: ServiceTime::from_micros(row.get(from + 3)?),
        failures_in_a_row: row.get(from + 4)?,
        record: row.get(from + 5)?,
    })
}
