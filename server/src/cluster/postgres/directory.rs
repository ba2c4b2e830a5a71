//! The lobby and the seeks over all nodes. Each is the front of an index, so neither costs more as
//! games are added.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use tokio::sync::OwnedMutexGuard;

use super::Node;
use super::announcer::seek_key;
use crate::cluster::{Directory, Pairing, Want};
use crate::store::StoreError;
use crate::store::postgres::link::Connection;
use crate::store::postgres::{code_in, column};

/// An open transaction that holds the lock for pairing. Dropping it ends the transaction.
struct PairingLock(Option<(Arc<Connection>, OwnedMutexGuard<()>)>);

#[async_trait]
impl Directory for Node {
    async fn listed(&self, is_waiting: bool, most: usize) -> Result<Vec<RoomCode>, StoreError> {
        const SQL: &str = "SELECT room AS code FROM connect4.presence
            WHERE is_waiting = $1 AND rank IS NOT NULL AND node <> ALL ($2)
            ORDER BY rank, room LIMIT $3";
        self.announcer.flush().await?;
        // A room has a row on the node of each of its two players.
        let rows = 2 * most as i64;
        let rows = self.reader.query(SQL, &[&is_waiting, &self.dead_nodes(), &rows]).await?;
        let mut seen = HashSet::new();
        Ok(rows.iter().filter_map(code_in).filter(|&code| seen.insert(code)).take(most).collect())
    }

    /// A failure may be a frozen node's doing, or a lack of connections. The heartbeat finds out
    /// if it is more.
    async fn begin_pairing(&self, wants: &[(Want, usize)]) -> Result<Pairing, StoreError> {
        self.lock_and_list(wants).await.map_err(StoreError::of_one_request)
    }
}

impl Node {
    async fn lock_and_list(&self, wants: &[(Want, usize)]) -> Result<Pairing, StoreError> {
        // A room's row says that it waits until its host's node has heard that it no longer does.
        const SEEKING: &str = "SELECT place, code
            FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS wanted (key, most, place),
                LATERAL (SELECT room AS code, opened_at FROM connect4.presence
                    WHERE seek = key AND node <> ALL ($3)
                        AND NOT (SELECT is_settled FROM connect4.rooms WHERE code = room)
                    ORDER BY opened_at LIMIT most) AS waiting
            ORDER BY opened_at";
        const LOCK: &str = "SELECT pg_advisory_xact_lock(1131376180, 2)";
        let own_connection = Arc::clone(&self.pairing).lock_owned().await;
        self.announcer.flush().await?;
        let connection = self.matchmaker.connection().await?;
        let lock = PairingLock(Some((Arc::clone(&connection), own_connection)));
        connection.query("BEGIN", &[]).await?;
        connection.query(LOCK, &[]).await?;

        let keys = column(wants, |&(want, _)| seek_key(want));
        let (most, dead) = (column(wants, |&(_, most)| most as i64), self.dead_nodes());
        let (mut waiting, mut seen) = (vec![Vec::new(); wants.len()], HashSet::new());
        for row in connection.query(SEEKING, &[&keys, &most, &dead]).await? {
            let place = row.try_get::<_, i64>("place")? as usize;
            waiting[place - 1].extend(code_in(&row).filter(|&code| seen.insert(code)));
        }
        Ok(Pairing { waiting, _lock: Box::new(lock) })
    }
}

impl Drop for PairingLock {
    fn drop(&mut self) {
        let Some((connection, own_connection)) = self.0.take() else { return };
        tokio::spawn(async move {
            // If this fails the connection is closed, which frees the lock as well.
            let _ = connection.query("ROLLBACK", &[]).await;
            drop(own_connection);
        });
    }
}
