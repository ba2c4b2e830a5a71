//! Players' keys in PostgreSQL.

use std::sync::Arc;

use async_trait::async_trait;
use tokio_postgres::Row;

use super::link::{Link, Parameters};
use super::rows::fields;
use super::{Postgres, column};
use crate::domain::keyring::{KeyRow, Keyring};
use crate::domain::player::PlayerId;
use crate::store::batch::Answers;
use crate::store::{Commit, KeyStore, StoreError};

const SWAP: &str = "SELECT connect4.swap_keys($1,
    ARRAY(SELECT ROW(a, b, c, d)::connect4.keys
        FROM unnest($2::bytea[], $3::bytea[], $4::bytea[], $5::bytea[]) AS old (a, b, c, d) ORDER BY a),
    ARRAY(SELECT ROW(a, b, c, d)::connect4.keys
        FROM unnest($6::bytea[], $7::bytea[], $8::bytea[], $9::bytea[]) AS new (a, b, c, d)))";

const WITH_ANYTHING: &str = "SELECT id FROM unnest($1::bytea[]) AS asked (id) WHERE coalesce(
    (SELECT true FROM connect4.seats WHERE player = id LIMIT 1),
    (SELECT true FROM connect4.games WHERE player_1 = id LIMIT 1),
    (SELECT true FROM connect4.games WHERE player_2 = id LIMIT 1),
    (SELECT true FROM connect4.entrants JOIN connect4.events ON code = event
        WHERE player = id AND status <> 'deleted' LIMIT 1),
    (SELECT true FROM connect4.events WHERE organiser = id AND status <> 'deleted' LIMIT 1),
    (SELECT true FROM connect4.subscriptions WHERE player = id LIMIT 1),
    (SELECT true FROM connect4.blocks WHERE player = id LIMIT 1),
    (SELECT true FROM connect4.ratings WHERE player = id LIMIT 1),
    (SELECT true FROM connect4.listings WHERE player = id LIMIT 1),
    (SELECT true FROM connect4.reported WHERE player = id LIMIT 1),
    (SELECT true FROM connect4.restrictions WHERE subject = asked.id AND kind = 0 LIMIT 1))";

#[async_trait]
impl KeyStore for Postgres {
    async fn key(&self, hash: PlayerId) -> Result<Option<KeyRow>, StoreError> {
        self.keys.submit(hash).await
    }

    async fn keyring(&self, ids: Vec<PlayerId>) -> Result<Keyring, StoreError> {
        const SQL: &str = "SELECT * FROM connect4.keys
            WHERE hash = ANY ($1) OR player = ANY ($1) OR taken_from = ANY ($1)";
        let rows = self.ask_archive(SQL, &[&column(&ids, PlayerId::as_bytes)]).await?;
        rows.iter().map(key_row).collect()
    }

    async fn swap_keyring(
        &self,
        ids: Vec<PlayerId>,
        old: Keyring,
        new: Keyring,
    ) -> Result<Commit, StoreError> {
        let (ids, [a, b, c, d], [e, f, g, h]) =
            (column(&ids, PlayerId::as_bytes), columns(&old), columns(&new));
        let asked: Parameters<'_> = &[&ids, &a, &b, &c, &d, &e, &f, &g, &h];
        let rows = self.ask_archive(SWAP, asked).await?;
        let is_stored = rows.first().map(|row| row.try_get(0)).transpose()?;
        Ok(Commit::stored_if(is_stored == Some(true)))
    }

    async fn with_anything(&self, players: Vec<PlayerId>) -> Result<Vec<PlayerId>, StoreError> {
        let players = column(&players, PlayerId::as_bytes);
        let rows = self.ask_archive(WITH_ANYTHING, &[&players]).await?;
        rows.iter().map(|row| Ok(PlayerId(fields(row)?.get(0)?))).collect()
    }
}

pub(super) async fn find(link: Arc<Link>, hashes: Vec<PlayerId>) -> Answers<Option<KeyRow>> {
    const SQL: &str = "SELECT * FROM connect4.keys WHERE hash = ANY ($1)";
    let rows = link.query(SQL, &[&column(&hashes, PlayerId::as_bytes)]).await?;
    let answer = |hash: &PlayerId| {
        let is_its = |row: &&Row| row.try_get::<_, &[u8]>("hash").ok() == Some(hash.as_bytes());
        rows.iter().find(is_its).map(key_row).transpose()
    };
    Ok(hashes.iter().map(answer).collect())
}

fn columns(keyring: &Keyring) -> [Vec<Option<&[u8]>>; 4] {
    let rows = || keyring.rows();
    [
        rows().map(|row| Some(row.hash.as_bytes())).collect(),
        rows().map(|row| Some(row.player.as_bytes())).collect(),
        rows().map(|row| Some(&row.mask.0[..])).collect(),
        rows().map(|row| row.taken_from.as_ref().map(PlayerId::as_bytes)).collect(),
    ]
}

fn key_row(row: &Row) -> Result<KeyRow, StoreError> {
    Ok(fields(row)?.key()?)
}
