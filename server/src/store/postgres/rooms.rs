//! Reading and writing rooms, a batch at a time.

use std::collections::{HashMap, HashSet};

use connect4_protocol::RoomCode;
use jiff::Timestamp;

use super::link::Link;
use super::presence::{self, combined_presence};
use super::{code_in, column};
use crate::store::{Commit, StoreError, StoredRoom, Write, from_unix};
use crate::time::ServiceTime;

type Answers<T> = Result<Vec<Result<T, StoreError>>, StoreError>;

pub(super) async fn commit(link: &Link, node: i64, writes: &[Write]) -> Answers<Commit> {
    match commit_together(link, node, writes).await {
        Ok(outcomes) => Ok(outcomes.into_iter().map(Ok).collect()),
        // One damaged room must not fail the others in its batch.
        Err(StoreError::Damaged(_)) if writes.len() > 1 => {
            let mut outcomes = Vec::new();
            for write in writes.chunks(1) {
                outcomes.push(commit_together(link, node, write).await.map(|it| it[0]));
            }
            Ok(outcomes)
        }
        Err(error) => Err(error),
    }
}

async fn commit_together(
    link: &Link,
    node: i64,
    writes: &[Write],
) -> Result<Vec<Commit>, StoreError> {
    // One statement changes a row once. A room's later writes count as conflicts, to be retried.
    let mut codes = HashSet::new();
    let firsts: Vec<&Write> = writes.iter().filter(|write| codes.insert(write.room.code)).collect();
    let answer = link
        .query_one(
            include_str!("commit.sql"),
            &[
                &node,
                &column(&firsts, |it| it.room.code.as_str()),
                &column(&firsts, |it| it.room.version),
                &column(&firsts, |it| it.room.deadline.map(ServiceTime::as_micros)),
                &column(&firsts, |it| it.room.expires_at.as_second()),
                &column(&firsts, |it| &it.room.record),
                &column(&firsts, |it| it.game.as_ref().map(|game| i64::from(game.number))),
                &column(&firsts, |it| it.game.as_ref().map(|game| game.ended_at.as_second())),
                &column(&firsts, |it| it.game.as_ref().map(|game| &game.record)),
            ],
        )
        .await?;
    let mut stored: HashSet<&str> = answer.try_get::<_, Vec<&str>>(0)?.into_iter().collect();
    let outcome = |write: &Write| {
        if stored.remove(write.room.code.as_str()) { Commit::Stored } else { Commit::Conflict }
    };
    Ok(writes.iter().map(outcome).collect())
}

pub(super) async fn load(
    link: &Link,
    node: i64,
    codes: &[RoomCode],
) -> Answers<Option<StoredRoom>> {
    const SQL: &str = concat!(
        "SELECT code, expires_at, record, elsewhere.* FROM connect4.rooms, LATERAL (SELECT ",
        combined_presence!(),
        " FROM connect4.presence WHERE room = code AND node <> $1) AS elsewhere WHERE code = ANY ($2)"
    );
    let mut found = HashMap::new();
    for row in link.query(SQL, &[&node, &column(codes, RoomCode::as_str)]).await? {
        let (expires_at, record) = (from_unix(row.try_get("expires_at")?), row.try_get("record")?);
        found.insert(
            code_in(&row),
            StoredRoom { expires_at, record, elsewhere: presence::read(&row)? },
        );
    }
    Ok(codes.iter().map(|&code| Ok(found.get(&Some(code)).cloned())).collect())
}

pub(super) async fn keep_until(link: &Link, renewals: &[(RoomCode, Timestamp)]) -> Answers<()> {
    // A locked room is being changed, which renews it too.
    const SQL: &str = "UPDATE connect4.rooms SET expires_at = wanted.until
        FROM (SELECT room, max(until) AS until
            FROM unnest($1::text[], $2::bigint[]) AS asked (room, until) GROUP BY room) AS wanted
        WHERE code = room AND expires_at < until AND code = ANY (ARRAY(
            SELECT code FROM connect4.rooms WHERE code = ANY ($1) FOR UPDATE SKIP LOCKED))";
    let codes = column(renewals, |(code, _)| code.as_str());
    link.query(SQL, &[&codes, &column(renewals, |(_, until)| until.as_second())]).await?;
    Ok(vec![Ok(()); renewals.len()])
}
