//! Players' keys in SQLite.

use async_trait::async_trait;
use rusqlite::{Connection, params};

use super::Sqlite;
use super::select::fields;
use crate::domain::keyring::{KeyRow, Keyring};
use crate::domain::player::PlayerId;
use crate::store::{Commit, KeyStore, StoreError};

const HAS_ANYTHING: &str = "SELECT EXISTS (SELECT 1 FROM seats WHERE player = ?1)
    OR EXISTS (SELECT 1 FROM games WHERE player_1 = ?1)
    OR EXISTS (SELECT 1 FROM games WHERE player_2 = ?1)
    OR EXISTS (SELECT 1 FROM entrants JOIN events ON code = event
        WHERE player = ?1 AND status <> 'deleted')
    OR EXISTS (SELECT 1 FROM events WHERE organiser = ?1 AND status <> 'deleted')
    OR EXISTS (SELECT 1 FROM subscriptions WHERE player = ?1)
    OR EXISTS (SELECT 1 FROM blocks WHERE player = ?1)
    OR EXISTS (SELECT 1 FROM ratings WHERE player = ?1)
    OR EXISTS (SELECT 1 FROM listings WHERE player = ?1)
    OR EXISTS (SELECT 1 FROM reported WHERE player = ?1)
    OR EXISTS (SELECT 1 FROM restrictions WHERE subject = ?1 AND kind = 0)";

/// Keys never pass through the journal, so reading them need not wait for a fold.
#[async_trait]
impl KeyStore for Sqlite {
    async fn key(&self, hash: PlayerId) -> Result<Option<KeyRow>, StoreError> {
        self.reader
            .row("SELECT * FROM keys WHERE hash = ?", [hash.0], |row| fields(row)?.key())
            .await
    }

    async fn keyring(&self, ids: Vec<PlayerId>) -> Result<Keyring, StoreError> {
        self.archive.query(move |it| read_keyring(&*it.unchecked_transaction()?, &ids)).await
    }

    async fn swap_keyring(
        &self,
        ids: Vec<PlayerId>,
        old: Keyring,
        new: Keyring,
    ) -> Result<Commit, StoreError> {
        let swap = move |connection: &Connection| {
            if read_keyring(connection, &ids)? != old {
                return Ok(Commit::Conflict);
            }
            let mut delete = connection.prepare_cached("DELETE FROM keys WHERE hash = ?")?;
            for row in old.rows() {
                delete.execute([row.hash.0])?;
            }
            let mut insert = connection.prepare_cached("INSERT INTO keys VALUES (?, ?, ?, ?)")?;
            for KeyRow { hash, player, mask, taken_from } in new.rows() {
                insert.execute(params![hash.0, player.0, mask.0, taken_from.map(|it| it.0)])?;
            }
            Ok(Commit::Stored)
        };
        self.writer.run(swap).await
    }

    async fn with_anything(&self, players: Vec<PlayerId>) -> Result<Vec<PlayerId>, StoreError> {
        let read = move |connection: &Connection| {
            let (mut ask, mut found) = (connection.prepare_cached(HAS_ANYTHING)?, Vec::new());
            for player in players {
                if ask.query_row([player.0], |row| row.get(0))? {
                    found.push(player);
                }
            }
            Ok(found)
        };
        self.caught_up().await?.query(read).await
    }
}

fn read_keyring(connection: &Connection, ids: &[PlayerId]) -> rusqlite::Result<Keyring> {
    const SQL: &str = "SELECT * FROM keys WHERE hash = ?1 OR player = ?1 OR taken_from = ?1";
    let (mut find, mut rows) = (connection.prepare_cached(SQL)?, Vec::new());
    for id in ids {
        rows.extend(find.query_map([id.0], |row| fields(row)?.key())?);
    }
    rows.into_iter().collect()
}
