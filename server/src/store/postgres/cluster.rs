//! What the nodes on one database share besides rooms: presence, chat, the lobby and quick match.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use connect4_protocol::{ChatLine, RoomCode, TimeControl};
use tokio::sync::{OwnedMutexGuard, mpsc};

use super::link::{Connection, Link, QUERY_TIMEOUT};
use super::news::{self, News};
use super::presence::{self, Announcement, Announcer, combined_presence};
use super::{Postgres, code_in};
use crate::room::Presence;
use crate::store::StoreError;
use crate::store::batch::Batcher;

pub(crate) struct Cluster {
    node: i64,
    announcer: Arc<Announcer>,
    reader: Arc<Link>,
    matchmaker: Arc<Link>,
    matchmaking: Arc<tokio::sync::Mutex<()>>,
    chat: Batcher<String, ()>,
    /// PostgreSQL merges equal notifications, and people repeat themselves.
    chat_serial: AtomicU64,
}

/// The sole right, over all nodes, to pair a quick player. Dropping it passes it on.
pub(crate) struct Matchmaking(Option<(Arc<Connection>, OwnedMutexGuard<()>)>);

impl Cluster {
    pub(crate) fn join(store: &Postgres, grace: Duration) -> (Self, mpsc::Receiver<News>) {
        let settings = &store.settings;
        let (node, announcer) = (store.node, Arc::clone(&store.announcer));
        tokio::spawn(Arc::clone(&announcer).keep_sending());
        tokio::spawn(Arc::clone(&announcer).keep_tidying(grace));
        let reader = Link::new(settings, QUERY_TIMEOUT);
        let link = Arc::clone(&reader);
        let chat = Batcher::start(move |payloads: Vec<String>| {
            let link = Arc::clone(&link);
            async move {
                link.query("SELECT pg_notify('connect4', unnest($1::text[]))", &[&payloads])
                    .await?;
                Ok(vec![Ok(()); payloads.len()])
            }
        });
        let matchmaker = Link::new(settings, QUERY_TIMEOUT);
        let (matchmaking, chat_serial) = Default::default();
        let cluster = Self { node, announcer, reader, matchmaker, matchmaking, chat, chat_serial };
        (cluster, news::subscribe(settings.clone(), node))
    }

    pub(crate) fn announce(&self, code: RoomCode, announcement: Announcement) {
        self.announcer.announce(code, announcement);
    }

    /// Returns once every announcement so far is stored.
    pub(crate) async fn flush(&self) -> Result<(), StoreError> {
        self.announcer.flush().await
    }

    pub(crate) async fn relay(&self, code: RoomCode, line: &ChatLine) -> Result<(), StoreError> {
        let body =
            serde_json::json!([self.chat_serial.fetch_add(1, Ordering::Relaxed), code, line]);
        self.chat.submit(format!("{} chat {body}", self.node)).await
    }

    /// The public rooms with a player: the `most` most watched that wait, and as many others.
    pub(crate) async fn public_rooms(
        &self,
        most: usize,
    ) -> Result<Vec<(RoomCode, Vec<u8>, Presence)>, StoreError> {
        const SQL: &str = concat!(
            "SELECT * FROM (
                SELECT code, record, people.*,
                    row_number() OVER (PARTITION BY version = 1 ORDER BY spectators DESC, code) AS rank
                FROM (SELECT room, ", combined_presence!(), " FROM connect4.presence WHERE is_public GROUP BY room) AS people
                JOIN connect4.rooms ON code = room
                WHERE host IS NULL OR guest IS NULL
            ) AS ranked WHERE rank <= $1"
        );
        self.flush().await?;
        let mut rooms = Vec::new();
        for row in self.reader.query(SQL, &[&(most as i64)]).await? {
            if let (Some(code), Some(presence)) = (code_in(&row), presence::read(&row)?) {
                rooms.push((code, row.try_get("record")?, presence));
            }
        }
        Ok(rooms)
    }

    /// Waits for the right to pair, and lists the `most` oldest rooms that wait with this clock.
    pub(crate) async fn begin_matchmaking(
        &self,
        clock: Option<TimeControl>,
        most: usize,
    ) -> Result<(Matchmaking, Vec<RoomCode>), StoreError> {
        // A node that has missed three heartbeats is probably dead, though its lease still runs.
        const SEEKING: &str = "SELECT room AS code FROM connect4.presence
            WHERE seek = $1 AND host_away_since IS NULL
                AND (SELECT version FROM connect4.rooms WHERE code = room) = 1
                AND node IN (SELECT id FROM connect4.nodes, connect4.service_clock WHERE seen_at > now - 3500000)
            ORDER BY opened_at LIMIT $2";
        let own_turn = Arc::clone(&self.matchmaking).lock_owned().await;
        self.flush().await?;
        let connection = self.matchmaker.connection().await?;
        let matchmaking = Matchmaking(Some((Arc::clone(&connection), own_turn)));
        connection.query("BEGIN", &[], QUERY_TIMEOUT).await?;
        // A wait that fails is a frozen node's doing. The heartbeat finds out if it is more.
        let lock =
            connection.query("SELECT pg_advisory_xact_lock(1131376180, 2)", &[], QUERY_TIMEOUT);
        lock.await.map_err(|_| StoreError::Busy)?;
        let (key, most) = (presence::seek_key(clock), most as i64);
        let rows = connection.query(SEEKING, &[&key, &most], QUERY_TIMEOUT).await?;
        Ok((matchmaking, rows.iter().filter_map(code_in).collect()))
    }
}

impl Drop for Matchmaking {
    fn drop(&mut self) {
        let Some((connection, own_turn)) = self.0.take() else { return };
        tokio::spawn(async move {
            // If this fails the connection is closed, which frees the lock as well.
            let _ = connection.query("ROLLBACK", &[], QUERY_TIMEOUT).await;
            drop(own_turn);
        });
    }
}
