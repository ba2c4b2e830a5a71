//! Telling other nodes through `NOTIFY`.
//!
//! A transaction that notifies holds one lock, for the whole database, until it has committed. So
//! news goes out after the commit that it tells of, in batches that write nothing to the disk.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use connect4_protocol::{ChatLine, RoomCode};
use parking_lot::Mutex;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use tokio::sync::Notify;

use crate::cluster::Change;
use crate::store::StoreError;
use crate::store::batch::{Answers, Batcher};
use crate::store::postgres::column;
use crate::store::postgres::link::Link;
use crate::supervisor::Supervisor;

const RETRY_PAUSE: Duration = Duration::from_millis(200);
/// A payload is text in the database's encoding, which may have nothing beyond ASCII.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

pub(super) struct Notifier {
    node: i64,
    link: Arc<Link>,
    unsent: Mutex<HashMap<RoomCode, Change>>,
    has_unsent: Notify,
    lines: Batcher<String, ()>,
    /// PostgreSQL merges equal notifications, and people repeat themselves.
    line_serial: AtomicU64,
}

impl Notifier {
    pub(super) fn start(node: i64, link: &Arc<Link>, supervisor: &Supervisor) -> Arc<Self> {
        let lines = link.batcher(supervisor, "relays spectators' lines", send_lines);
        let (link, (unsent, has_unsent, line_serial)) = (Arc::clone(link), Default::default());
        let notifier = Arc::new(Self { node, link, unsent, has_unsent, lines, line_serial });
        supervisor.spawn("sends news", Arc::clone(&notifier).keep_sending());
        notifier
    }

    pub(super) fn queue(&self, changes: impl IntoIterator<Item = (RoomCode, Change)>) {
        let mut unsent = self.unsent.lock();
        for (code, change) in changes {
            let queued = unsent.entry(code).or_insert(change);
            *queued = match (*queued, change) {
                (Change::Version(old), Change::Version(new)) => Change::Version(old.max(new)),
                _ => Change::Any,
            };
        }
        self.has_unsent.notify_one();
    }

    /// It goes to every node, since one whose first spectator has just come is not yet known.
    pub(super) async fn relay(&self, code: RoomCode, line: &ChatLine) -> Result<(), StoreError> {
        let serial = self.line_serial.fetch_add(1, Ordering::Relaxed);
        let json = serde_json::json!([self.node, serial, code, line]).to_string();
        self.lines.submit(format!("line {}", utf8_percent_encode(&json, ESCAPED))).await
    }

    pub(super) async fn send_unsent(&self) -> Result<(), StoreError> {
        const SQL: &str = "SELECT pg_notify('connect4_' || node, 'rooms ' || string_agg(item, ' '))
            FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS news (code, item, place),
                LATERAL (SELECT node FROM connect4.presence WHERE room = code AND node <> $1
                    AND (host_away_since IS NULL OR guest_away_since IS NULL OR spectators > 0 OR is_tapped)
                    OFFSET 0) AS concerned
            GROUP BY node, place / 250";
        let batch: Vec<(RoomCode, Change)> = self.unsent.lock().drain().collect();
        if batch.is_empty() {
            return Ok(());
        }
        let items = column(&batch, |(code, change)| match change {
            Change::Version(version) => format!("{code}:{version}"),
            Change::Any => code.to_string(),
        });
        let codes = column(&batch, |(code, _)| code.as_str());
        let sent = self.link.query(SQL, &[&self.node, &codes, &items]).await;
        sent.map(drop).inspect_err(|_| self.queue(batch))
    }

    async fn keep_sending(self: Arc<Self>) {
        loop {
            self.has_unsent.notified().await;
            if self.send_unsent().await.is_err() {
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        }
    }
}

async fn send_lines(link: Arc<Link>, payloads: Vec<String>) -> Answers<()> {
    link.query("SELECT pg_notify('connect4', unnest($1::text[]))", &[&payloads]).await?;
    Ok(vec![Ok(()); payloads.len()])
}
