//! The players' conversations in PostgreSQL. They are bytes, so the database's encoding is of no account.

use std::collections::HashSet;
use std::sync::Arc;

use connect4_protocol::RoomCode;

use super::eras::Fenced;
use super::link::Link;
use super::store::ChatWrite;
use super::{code_in, column};
use crate::store::Commit;
use crate::store::batch::Answers;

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
