//! Telling the other nodes who is connected here, under a lease that ends if this node dies.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{RoomCode, TimeControl};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::sleep;
use tokio_postgres::Row;

use super::column;
use super::link::{Link, QUERY_TIMEOUT};
use crate::room::{Presence, Seek};
use crate::store::StoreError;
use crate::time::{ServiceTime, micros};

/// In service time, so that a database outage ends no lease.
const LEASE: Duration = Duration::from_secs(8);
const TIDY_INTERVAL: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(200);

/// Adds up rows of `connect4.presence`, under the names that [`read`] expects.
macro_rules! combined_presence {
    () => {
        "CASE WHEN every(host_away_since IS NOT NULL) THEN max(host_away_since) END AS host,
         CASE WHEN every(guest_away_since IS NOT NULL) THEN max(guest_away_since) END AS guest,
         sum(spectators)::bigint AS spectators"
    };
}
pub(super) use combined_presence;

/// One room, as this node sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Announcement {
    pub(crate) presence: Presence,
    pub(crate) is_public: bool,
    pub(crate) seek: Option<Seek>,
}

pub(super) struct Announcer {
    node: i64,
    link: Arc<Link>,
    ledger: Mutex<Ledger>,
    has_unsent: Notify,
    sending: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Ledger {
    /// The rooms with anyone in them, and those whose emptying is unsent.
    rooms: HashMap<RoomCode, Announcement>,
    unsent: HashSet<RoomCode>,
}

impl Announcer {
    pub(super) fn new(node: i64, link: Arc<Link>) -> Arc<Self> {
        let (ledger, has_unsent, sending) = Default::default();
        Arc::new(Self { node, link, ledger, has_unsent, sending })
    }

    pub(super) fn announce(&self, code: RoomCode, announcement: Announcement) {
        let mut ledger = self.ledger.lock();
        ledger.rooms.insert(code, announcement);
        ledger.unsent.insert(code);
        self.has_unsent.notify_one();
    }

    /// For a node that was taken for dead.
    pub(super) async fn announce_all_again(self: Arc<Self>) {
        // Twice, since another node may be in the middle of burying this one.
        for pause in [Duration::ZERO, QUERY_TIMEOUT] {
            sleep(pause).await;
            let Ledger { rooms, unsent } = &mut *self.ledger.lock();
            unsent.extend(rooms.keys());
            self.has_unsent.notify_one();
        }
    }

    pub(super) async fn keep_sending(self: Arc<Self>) {
        loop {
            self.has_unsent.notified().await;
            while self.flush().await.is_err() {
                sleep(RETRY_PAUSE).await;
            }
        }
    }

    /// Returns once all that was announced before the call is stored.
    pub(super) async fn flush(self: &Arc<Self>) -> Result<(), StoreError> {
        // A task of its own, so that a caller who gives up cannot lose a batch.
        let announcer = Arc::clone(self);
        tokio::spawn(async move { announcer.send_unsent().await })
            .await
            .map_err(|_| StoreError::stopped())?
    }

    async fn send_unsent(&self) -> Result<(), StoreError> {
        let _only_sender = self.sending.lock().await;
        let batch: Vec<(RoomCode, Announcement)> = {
            let Ledger { rooms, unsent } = &mut *self.ledger.lock();
            unsent.drain().filter_map(|code| Some((code, *rooms.get(&code)?))).collect()
        };
        if batch.is_empty() {
            return Ok(());
        }
        let outcome = self.store(&batch).await;
        let Ledger { rooms, unsent } = &mut *self.ledger.lock();
        for (code, announcement) in batch {
            if outcome.is_err() {
                unsent.insert(code);
                self.has_unsent.notify_one();
            } else if announcement.presence.is_empty() && !unsent.contains(&code) {
                rooms.remove(&code);
            }
        }
        outcome
    }

    async fn store(&self, batch: &[(RoomCode, Announcement)]) -> Result<(), StoreError> {
        const SQL: &str = "WITH stored AS (
                INSERT INTO connect4.presence
                SELECT room, $1::bigint, host, guest, spectators, is_public, seek, opened_at
                FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::bigint[], $6::boolean[],
                    $7::text[], $8::bigint[]) AS row (room, host, guest, spectators, is_public, seek, opened_at)
                ON CONFLICT (room, node) DO UPDATE SET
                    host_away_since = excluded.host_away_since, guest_away_since = excluded.guest_away_since,
                    spectators = excluded.spectators, seek = excluded.seek
            )
            SELECT pg_notify('connect4', $1 || ' rooms ' || string_agg(room, ' '))
            FROM unnest($2) WITH ORDINALITY AS row (room, place) GROUP BY place / 500";
        let away = |person: usize| {
            column(batch, |(_, it)| it.presence.away_since[person].map(ServiceTime::as_micros))
        };
        self.link
            .query(
                SQL,
                &[
                    &self.node,
                    &column(batch, |(code, _)| code.as_str()),
                    &away(0),
                    &away(1),
                    &column(batch, |(_, it)| i64::from(it.presence.spectators)),
                    &column(batch, |(_, it)| it.is_public),
                    &column(batch, |(_, it)| it.seek.map(|(clock, _)| seek_key(clock))),
                    &column(batch, |(_, it)| {
                        it.seek.map(|(_, opened_at)| opened_at.as_microsecond())
                    }),
                ],
            )
            .await
            .map(drop)
    }

    pub(super) async fn keep_tidying(self: Arc<Self>, grace: Duration) {
        // An empty room's row is kept while it can still decide a claim.
        const FORGET: &str = "DELETE FROM connect4.presence WHERE (room, node) IN (
                SELECT room, node FROM connect4.presence
                WHERE spectators = 0 AND host_away_since IS NOT NULL AND guest_away_since IS NOT NULL
                    AND greatest(host_away_since, guest_away_since) < (SELECT now FROM connect4.service_clock) - $1
                FOR UPDATE SKIP LOCKED)";
        loop {
            sleep(TIDY_INTERVAL).await;
            if self.bury_dead_nodes().await.is_ok() {
                let _ = self.link.query(FORGET, &[&micros(grace)]).await;
            }
        }
    }

    /// Ends this node's lease.
    pub(super) async fn retire(self: &Arc<Self>) -> Result<(), StoreError> {
        self.flush().await?;
        self.link.query("DELETE FROM connect4.nodes WHERE id = $1", &[&self.node]).await?;
        self.bury_dead_nodes().await
    }

    async fn bury_dead_nodes(&self) -> Result<(), StoreError> {
        const EXPIRE: &str = "DELETE FROM connect4.nodes WHERE seen_at < (SELECT now FROM connect4.service_clock) - $1";
        const VACATE: &str = "WITH vacated AS (
                UPDATE connect4.presence SET spectators = 0, seek = NULL,
                    host_away_since = coalesce(host_away_since, clock.now),
                    guest_away_since = coalesce(guest_away_since, clock.now)
                FROM connect4.service_clock AS clock
                WHERE node NOT IN (SELECT id FROM connect4.nodes)
                    AND (host_away_since IS NULL OR guest_away_since IS NULL OR spectators > 0)
                RETURNING room
            )
            SELECT pg_notify('connect4', '0 everything') WHERE EXISTS (TABLE vacated)";
        self.link.query(EXPIRE, &[&micros(LEASE)]).await?;
        self.link.query(VACATE, &[]).await.map(drop)
    }
}

/// `None` if the row adds up no rows.
pub(super) fn read(row: &Row) -> Result<Option<Presence>, StoreError> {
    let away =
        |name| row.try_get(name).map(|micros: Option<i64>| micros.map(ServiceTime::from_micros));
    let away_since = [away("host")?, away("guest")?];
    let spectators: Option<i64> = row.try_get("spectators")?;
    Ok(spectators.map(|count| Presence { away_since, spectators: count.try_into().unwrap_or(0) }))
}

pub(super) fn seek_key(clock: Option<TimeControl>) -> String {
    clock.map_or("untimed".into(), |it| format!("{}+{}", it.initial_s(), it.increment_s()))
}
