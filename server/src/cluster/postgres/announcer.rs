//! Keeping this node's rows of `connect4.presence` in step with its rooms.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::RoomCode;
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};
use tokio::time::sleep;

use super::notifier::Notifier;
use crate::cluster::{Announcement, Change, Item, Want};
use crate::domain::time::{ServiceTime, micros};
use crate::store::postgres::column;
use crate::store::postgres::link::{Link, Parameters};
use crate::store::{Era, StoreError};

const TIDY_INTERVAL: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(200);
/// A statement of this many rows is done well within a query's time.
const ROWS_AT_ONCE: usize = 2000;

pub(super) struct Announcer {
    node: i64,
    link: Arc<Link>,
    notifier: Arc<Notifier>,
    to_self: mpsc::Sender<Item>,
    ledger: Mutex<Ledger>,
    has_unsent: Notify,
    /// Held across each write. It holds the era in which the rows were written.
    sending: tokio::sync::Mutex<Era>,
}

#[derive(Default)]
struct Ledger {
    /// Every room that has a row of this node's, or is about to.
    rooms: HashMap<RoomCode, Announcement>,
    unsent: HashSet<RoomCode>,
    /// Rooms that have gone from empty to occupied, while the database still has them as empty.
    newly_occupied: HashSet<RoomCode>,
    seeking: usize,
}

impl Announcer {
    pub(super) fn new(
        node: i64,
        link: Arc<Link>,
        notifier: Arc<Notifier>,
        to_self: mpsc::Sender<Item>,
    ) -> Arc<Self> {
        let (ledger, has_unsent, sending) = Default::default();
        Arc::new(Self { node, link, notifier, to_self, ledger, has_unsent, sending })
    }

    pub(super) fn announce(&self, code: RoomCode, announcement: Announcement) {
        let mut ledger = self.ledger.lock();
        let old = ledger.rooms.insert(code, announcement);
        if old.is_none_or(|old| !old.wants_news()) {
            ledger.newly_occupied.insert(code);
        }
        ledger.seeking += usize::from(announcement.entry.seek.is_some());
        ledger.seeking -= usize::from(old.is_some_and(|old| old.entry.seek.is_some()));
        ledger.unsent.insert(code);
        self.has_unsent.notify_one();
    }

    /// For a node whose rows the others have deleted, after taking it for dead.
    pub(super) fn announce_all_again(&self) {
        let Ledger { rooms, unsent, newly_occupied, .. } = &mut *self.ledger.lock();
        unsent.extend(rooms.keys());
        newly_occupied.extend(rooms.keys());
        self.has_unsent.notify_one();
    }

    pub(super) fn seeking(&self) -> usize {
        self.ledger.lock().seeking
    }

    pub(super) async fn keep_sending(self: Arc<Self>) {
        loop {
            self.has_unsent.notified().await;
            if self.send_unsent().await.is_err() {
                sleep(RETRY_PAUSE).await;
            }
        }
    }

    /// Returns once all that was announced before the call is stored.
    pub(super) async fn flush(self: &Arc<Self>) -> Result<(), StoreError> {
        // It runs in a task of its own, so that a caller who gives up cannot lose a batch.
        let announcer = Arc::clone(self);
        tokio::spawn(async move { announcer.send_unsent().await })
            .await
            .map_err(|_| StoreError::stopped())?
    }

    /// Deletes rows that have been empty for `keep`, and the nodes that have been dead as long.
    pub(super) async fn keep_tidying(self: Arc<Self>, keep: Duration) {
        loop {
            sleep(TIDY_INTERVAL).await;
            if let Err(error) = self.tidy(keep).await {
                tracing::debug!(%error, "cannot forget old absences");
            }
        }
    }

    async fn send_unsent(&self) -> Result<(), StoreError> {
        let mut sent_in = self.sending.lock().await;
        let era = self.link.database.era();
        if *sent_in != era {
            self.start_afresh().await.inspect_err(|_| self.has_unsent.notify_one())?;
            *sent_in = era;
        }
        let (batch, newly_occupied): (Vec<(RoomCode, Announcement)>, _) = {
            let Ledger { rooms, unsent, newly_occupied, .. } = &mut *self.ledger.lock();
            let batch = unsent.drain().filter_map(|code| Some((code, *rooms.get(&code)?)));
            (batch.collect(), std::mem::take(newly_occupied))
        };
        for rows in batch.chunks(ROWS_AT_ONCE) {
            if let Err(error) = self.store(rows).await {
                let mut ledger = self.ledger.lock();
                ledger.unsent.extend(batch.iter().map(|&(code, _)| code));
                ledger.newly_occupied.extend(newly_occupied);
                self.has_unsent.notify_one();
                return Err(error);
            }
            self.notifier.queue(rows.iter().map(|&(code, _)| (code, Change::Any)));
        }
        // No news of these rooms was sent here until now, so look at what may have been missed.
        if !newly_occupied.is_empty() {
            let missed = newly_occupied.into_iter().map(|code| (code, Change::Any));
            let _ = self.to_self.send(Item::Changes(missed.collect())).await;
        }
        Ok(())
    }

    /// An older copy of the database lacks some of this node's rows, and has some that were deleted.
    async fn start_afresh(&self) -> Result<(), StoreError> {
        const SQL: &str = "WITH dispersed AS (DELETE FROM connect4.crowds WHERE node = $1)
            DELETE FROM connect4.presence WHERE node = $1 AND room NOT IN (SELECT unnest($2::text[]))";
        let known: Vec<RoomCode> = self.ledger.lock().rooms.keys().copied().collect();
        self.link.query(SQL, &[&self.node, &column(&known, RoomCode::as_str)]).await?;
        self.announce_all_again();
        Ok(())
    }

    async fn store(&self, rows: &[(RoomCode, Announcement)]) -> Result<(), StoreError> {
        const SQL: &str = "INSERT INTO connect4.presence (node, room, host_away_since, host_excused_until,
                guest_away_since, guest_excused_until, spectators, is_waiting, rank, seek, opened_at,
                is_tapped)
            SELECT $1::bigint, * FROM unnest($2::text[], $3::bigint[], $4::bigint[], $5::bigint[],
                $6::bigint[], $7::bigint[], $8::boolean[], $9::bigint[], $10::text[], $11::bigint[],
                $12::boolean[])
            ON CONFLICT (room, node) DO UPDATE SET
                host_away_since = excluded.host_away_since, host_excused_until = excluded.host_excused_until,
                guest_away_since = excluded.guest_away_since, guest_excused_until = excluded.guest_excused_until,
                spectators = excluded.spectators, is_waiting = excluded.is_waiting, rank = excluded.rank,
                seek = excluded.seek, opened_at = excluded.opened_at, is_tapped = excluded.is_tapped";
        let away_since = |person: usize| {
            column(rows, |(_, it)| {
                it.presence.people[person].away_since.map(ServiceTime::as_micros)
            })
        };
        let excused_until = |person: usize| {
            column(rows, |(_, it)| Some(it.presence.people[person].excused?.until.as_micros()))
        };
        let parameters: Parameters<'_> = &[
            &self.node,
            &column(rows, |(code, _)| code.as_str()),
            &away_since(0),
            &excused_until(0),
            &away_since(1),
            &excused_until(1),
            &column(rows, |(_, it)| i64::from(it.presence.spectators)),
            &column(rows, |(_, it)| it.entry.place.map(|place| place.is_waiting)),
            &column(rows, |(_, it)| it.entry.place.map(|place| place.rank)),
            &column(rows, |(_, it)| it.entry.seek.map(|seek| seek_key(seek.want))),
            &column(rows, |(_, it)| it.entry.seek.map(|seek| seek.since.as_microsecond())),
            &column(rows, |(_, it)| it.is_observed),
        ];
        self.link.query(SQL, parameters).await.map(drop)
    }

    async fn tidy(&self, keep: Duration) -> Result<(), StoreError> {
        const BURY: &str = "WITH cutoff AS (SELECT now - $1 AS time FROM connect4.service_clock),
            dead AS (DELETE FROM connect4.nodes WHERE seen_at < (TABLE cutoff) RETURNING id),
            vacated AS (DELETE FROM connect4.presence WHERE EXISTS (TABLE dead) AND node IN (TABLE dead))
            TABLE cutoff";
        const FORGET: &str = "DELETE FROM connect4.presence WHERE room = ANY ($2) AND node = $1";
        let cutoff = self.link.query_one(BURY, &[&micros(keep)]).await?.try_get(0)?;
        let cutoff = Some(ServiceTime::from_micros(cutoff));

        // While this is held, no newer row for one of these rooms can be written and then deleted.
        let _only_sender = self.sending.lock().await;
        let is_old = |it: &Announcement| {
            !it.wants_news() && it.presence.people.iter().all(|who| who.away_since < cutoff)
        };
        let old: Vec<RoomCode> = {
            let ledger = self.ledger.lock();
            let old = ledger.rooms.iter().filter(|(_, announcement)| is_old(announcement));
            old.map(|(&code, _)| code).collect()
        };
        for codes in old.chunks(ROWS_AT_ONCE) {
            self.link.query(FORGET, &[&self.node, &column(codes, RoomCode::as_str)]).await?;
            let Ledger { rooms, unsent, .. } = &mut *self.ledger.lock();
            for code in codes.iter().filter(|code| !unsent.contains(code)) {
                rooms.remove(code);
            }
        }
        Ok(())
    }
}

/// A want, as the column `seek` holds it.
pub(super) fn seek_key(Want { clock, rules, rated_among, pool }: Want) -> String {
    let clock = clock.map(|clock| format!("{}+{}", clock.initial_s(), clock.increment_s()));
    let pool = pool.map(|pool| format!(" in pool {pool}"));
    let rules = format!(" on {} {} {}", rules.size(), rules.pop_out(), rules.start());
    let rated = rated_among.map(|kind| format!(" rated among {kind:?}"));
    clock.unwrap_or("untimed".into())
        + &rules
        + &rated.unwrap_or_default()
        + &pool.unwrap_or_default()
}
