//! The players' conversations in PostgreSQL. They are bytes, so the database's encoding is of no account.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use connect4_protocol::RoomCode;

use super::eras::Fenced;
use super::link::Link;
use super::store::ChatWrite;
use super::{Postgres, code_in, column};
use crate::store::batch::Answers;
use crate::store::{ChatStore, Commit, StoreError};

#[async_trait]
impl ChatStore for Postgres {
    async fn commit_chat(
        &self,
        code: RoomCode,
        said: u64,
        record: Vec<u8>,
    ) -> Result<Commit, StoreError> {
        // Lines do not share the moves' connection, and their trouble must not stop the clocks.
        self.chats
            .submit(Fenced::new((code, said, record)))
            .await
            .map_err(StoreError::of_one_request)
    }

    async fn chat(&self, code: RoomCode) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM connect4.chats WHERE room = $1";
        let rows = self.reader.query(SQL, &[&code.as_str()]).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }
}

pub(super) async fn commit(link: Arc<Link>, writes: Vec<Fenced<ChatWrite>>) -> Answers<Commit> {
    // Every node writes in the same order, so two batches cannot deadlock.
    const SQL: &str = "INSERT INTO connect4.chats
        SELECT * FROM unnest($1::text[], $2::bigint[], $3::bytea[]) AS incoming (room, said, record)
        WHERE (SELECT true FROM connect4.rooms WHERE code = room) ORDER BY room
        ON CONFLICT (room) DO UPDATE SET said = excluded.said, record = excluded.record
            WHERE chats.said = excluded.said - 1
        RETURNING room AS code";
    let connection = link.connection().await?;
    let current = writes.iter().filter(|it| it.may_use(&connection)).map(|it| &it.write);
    // One statement changes a row once. A room's later writes count as conflicts, to be retried.
    let mut seen = HashSet::new();
    let firsts: Vec<&ChatWrite> = current.filter(|(code, ..)| seen.insert(*code)).collect();
    let codes = column(&firsts, |(code, ..)| code.as_str());
    let said = column(&firsts, |(_, said, _)| said.cast_signed());
    let rows =
        connection.query(SQL, &[&codes, &said, &column(&firsts, |(.., record)| record)]).await?;
    let mut stored: HashSet<RoomCode> = rows.iter().filter_map(code_in).collect();
    let mut is_stored =
        |it: &Fenced<ChatWrite>| it.may_use(&connection) && stored.remove(&it.write.0);
    Ok(writes.iter().map(|it| Ok(Commit::stored_if(is_stored(it)))).collect())
}
