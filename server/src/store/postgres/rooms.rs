//! Rooms and their conversations in PostgreSQL, read and written a batch at a time.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use connect4_protocol::{RoomCode, Seat};
use jiff::Timestamp;
use tokio_postgres::Row;

use super::eras::Fenced;
use super::link::{Connection, Link, Parameters};
use super::{Postgres, code_in, column};
use crate::domain::player::PlayerId;
use crate::domain::rating::Point;
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;
use crate::store::batch::Answers;
use crate::store::game_rows::seat_number;
use crate::store::{Commit, GameRow, RoomStore, StoreError, StoredRoom, Write, from_unix};

#[async_trait]
impl RoomStore for Postgres {
    async fn commit(&self, write: Write) -> Result<Commit, StoreError> {
        self.commits.submit(Fenced::new(write)).await
    }

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        self.loads.submit(code).await
    }

    async fn quick_room_of(&self, token: TokenHash) -> Result<Option<RoomCode>, StoreError> {
        self.quick_seats.submit(token).await
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        const SQL: &str =
            "SELECT code, deadline FROM connect4.rooms WHERE deadline <= $1 ORDER BY deadline";
        let read =
            |row: &Row| Some((code_in(row)?, ServiceTime::from_micros(row.try_get(1).ok()?)));
        Ok(self.reader.query(SQL, &[&time.as_micros()]).await?.iter().filter_map(read).collect())
    }

    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError> {
        self.renewals.submit((code, expires_at)).await
    }

    async fn discard(&self, code: RoomCode, record: Vec<u8>) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.rooms WHERE code = $1 AND record = $2";
        self.ask_archive(SQL, &[&code.as_str(), &record]).await.map(drop)
    }

    /// It goes in short steps, since other requests share its connection.
    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError> {
        const STEP: &str = "WITH page AS (
                SELECT code, expires_at FROM connect4.rooms WHERE code > $2 ORDER BY code LIMIT 1000
            ), deleted AS (
                DELETE FROM connect4.rooms WHERE code = ANY (ARRAY(
                    SELECT code FROM connect4.rooms WHERE expires_at <= $1
                        AND code = ANY (ARRAY(SELECT code FROM page WHERE expires_at <= $1))
                    FOR UPDATE SKIP LOCKED))
                RETURNING true
            ) SELECT max(code), count(*) - (SELECT count(*) FROM deleted) FROM page";
        let (mut next, mut kept) = (Some(String::new()), 0);
        while let Some(after) = next {
            let row = self.archive.query_one(STEP, &[&now.as_second(), &after]).await?;
            next = row.try_get(0)?;
            kept += row.try_get::<_, i64>(1)?.cast_unsigned();
        }
        Ok(kept)
    }

    async fn expire_rooms_of(&self, player: PlayerId, now: Timestamp) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.rooms WHERE expires_at <= $2
            AND code = ANY (ARRAY(SELECT room FROM connect4.seats WHERE player = $1))";
        self.ask_archive(SQL, &[&player.as_bytes(), &now.as_second()]).await.map(drop)
    }

    async fn purge(&self, code: RoomCode, now: Timestamp, most: u32) -> Result<u64, StoreError> {
        const ROOM: &str = "DELETE FROM connect4.rooms WHERE code = $1 AND expires_at <= $2";
        const GAMES: &str = "DELETE FROM connect4.games WHERE room = $1 AND number = ANY (ARRAY(
                SELECT number FROM connect4.games WHERE room = $1 ORDER BY number LIMIT $2 FOR UPDATE))
            RETURNING true";
        let code = code.as_str();
        self.ask_archive("DELETE FROM connect4.chats WHERE room = $1", &[&code]).await?;
        self.ask_archive(ROOM, &[&code, &now.as_second()]).await?;
        Ok(self.ask_archive(GAMES, &[&code, &i64::from(most)]).await?.len() as u64)
    }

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

pub(super) async fn commit(link: &Link, writes: &[Fenced<Write>]) -> Answers<Commit> {
    let connection = link.connection().await?;
    match commit_together(&connection, writes).await {
        Ok(outcomes) => Ok(outcomes.into_iter().map(Ok).collect()),
        // One damaged room, or one token or rating that was too late, must not fail the others in its batch.
        Err(StoreError::Damaged(_) | StoreError::Busy) if writes.len() > 1 => {
            let mut outcomes = Vec::new();
            for write in writes.chunks(1) {
                let outcome = commit_together(&connection, write).await.map(|it| it[0]);
                outcomes.push(outcome.or_else(|error| as_conflict(&write[0].write, error)));
            }
            Ok(outcomes)
        }
        Err(error) => match writes {
            [only] => Ok(vec![Ok(as_conflict(&only.write, error)?)]),
            _ => Err(error),
        },
    }
}

/// A result that has lost a race for its rating can simply be rated again.
fn as_conflict(write: &Write, error: StoreError) -> Result<Commit, StoreError> {
    let has_lost_a_race = matches!(error, StoreError::Busy) && !write.ratings.is_empty();
    if has_lost_a_race { Ok(Commit::Conflict) } else { Err(error) }
}

async fn commit_together(
    connection: &Connection,
    writes: &[Fenced<Write>],
) -> Result<Vec<Commit>, StoreError> {
    // One statement changes a row once. The later writes of a room, a token or a rating count as
    // conflicts, to be retried.
    let (mut codes, mut tokens, mut players) = (HashSet::new(), HashSet::new(), HashSet::new());
    let is_first = |write: &&Write| {
        codes.insert(write.room.code)
            && write.quick_token.is_none_or(|it| tokens.insert(it))
            && write.ratings.iter().all(|it| players.insert(it.player))
    };
    let current = writes.iter().filter(|it| it.may_use(connection)).map(|it| &it.write);
    let firsts: Vec<&Write> = current.filter(is_first).collect();
    let rooms: Parameters<'_> = &[
        &column(&firsts, |it| it.room.code.as_str()),
        &column(&firsts, |it| it.room.version),
        &column(&firsts, |it| it.room.deadline.map(ServiceTime::as_micros)),
        &column(&firsts, |it| it.room.expires_at.as_second()),
        &column(&firsts, |it| &it.room.record),
        &column(&firsts, |it| it.room.is_settled),
    ];
    let rows = if firsts.iter().all(|write| write.only_changes_its_room()) {
        connection.query(include_str!("commit_moves.sql"), rooms).await?
    } else {
        commit_with_all_else(connection, &firsts, rooms).await?
    };
    let mut stored: HashSet<RoomCode> = rows.iter().filter_map(code_in).collect();
    let mut is_stored =
        |it: &Fenced<Write>| it.may_use(connection) && stored.remove(&it.write.room.code);
    Ok(writes.iter().map(|it| Commit::stored_if(is_stored(it))).collect())
}

async fn commit_with_all_else(
    connection: &Connection,
    writes: &[&Write],
    rooms: Parameters<'_>,
) -> Result<Vec<Row>, StoreError> {
    let games: Vec<&GameRow> = writes.iter().filter_map(|write| write.game.as_deref()).collect();
    let columns = column(&games, |game| game.columns());
    let seats = writes.iter().flat_map(|write| write.seats.iter().map(|it| (&write.room.code, it)));
    let seats = Vec::from_iter(seats);
    let causes =
        writes.iter().flat_map(|write| write.causes.iter().map(|it| (&write.room.code, it)));
    let causes = Vec::from_iter(causes);
    let ratings =
        writes.iter().flat_map(|write| write.ratings.iter().map(|it| (&write.room.code, it)));
    let ratings = Vec::from_iter(ratings);
    let all_else: Parameters<'_> = &[
        &column(writes, |it| it.quick_token.as_ref().map(TokenHash::as_bytes)),
        &column(&games, |it| it.code.as_str()),
        &column(&games, |it| i64::from(it.number)),
        &column(&games, |it| it.ended_at.as_second()),
        &column(&games, |it| &it.record),
        &column(&games, |it| it.ended_at.as_microsecond()),
        &column(&columns, |it| it.names[0].as_deref().map(str::as_bytes)),
        &column(&columns, |it| it.names[1].as_deref().map(str::as_bytes)),
        &column(&games, |it| it.player_bytes(Seat::One)),
        &column(&games, |it| it.player_bytes(Seat::Two)),
        &column(&games, |it| it.host_seat.map(seat_number)),
        &column(&columns, |it| &it.moves),
        &column(&columns, |it| it.winner),
        &column(&columns, |it| &it.reason),
        &column(&seats, |(code, _)| code.as_str()),
        &column(&seats, |(_, seat)| seat.is_host),
        &column(&seats, |(_, seat)| seat.player.as_ref().map(PlayerId::as_bytes)),
        &column(&seats, |(_, seat)| seat.is_active),
        &column(&seats, |(_, seat)| seat.changed_at.as_microsecond()),
        &column(writes, |it| Some(it.last_seat.as_ref()?.0.as_ref().map_or("", RoomCode::as_str))),
        &column(&columns, |it| &it.setup),
        &column(&causes, |(code, _)| code.as_str()),
        &column(&causes, |(_, cause)| cause.kind as i64),
        &column(&causes, |(_, cause)| cause.player.as_bytes()),
        &column(&causes, |(_, cause)| cause.due.as_micros()),
        &column(&ratings, |(code, _)| code.as_str()),
        &column(&ratings, |(_, it)| it.player.as_bytes()),
        &column(&ratings, |(_, it)| it.ladder.number()),
        &column(&ratings, |(_, it)| i64::from(it.rating.games)),
        &column(&ratings, |(_, it)| it.rating.at_s),
        &column(&ratings, |(_, it)| i64::from(it.rating.points)),
        &column(&ratings, |(_, it)| i64::from(it.rating.deviation)),
        &column(&ratings, |(_, it)| i64::from(it.rating.volatility)),
        &column(&ratings, |(_, it)| i64::from(it.rating.unproven)),
        &column(&ratings, |(_, it)| &it.rating.opponents),
        &column(&ratings, |(_, it)| it.rating.ranked_until()),
        &column(&ratings, |(_, it)| Point::of(it.player, &it.rating).to_bytes().to_vec()),
        &column(&ratings, |(_, it)| it.rating.displaced_offset().cast_signed()),
    ];
    connection.query(include_str!("commit.sql"), &[rooms, all_else].concat()).await
}

pub(super) async fn load(link: Arc<Link>, codes: Vec<RoomCode>) -> Answers<Option<StoredRoom>> {
    const SQL: &str = "SELECT code, expires_at, record,
            coalesce((SELECT said FROM connect4.chats WHERE room = code), 0) AS said
        FROM connect4.rooms WHERE code = ANY ($1)";
    let mut found = HashMap::new();
    for row in link.query(SQL, &[&column(&codes, RoomCode::as_str)]).await? {
        let (expires_at, record) = (from_unix(row.try_get("expires_at")?), row.try_get("record")?);
        let said = row.try_get::<_, i64>("said")?.cast_unsigned();
        found.insert(code_in(&row), StoredRoom { expires_at, record, said });
    }
    Ok(codes.iter().map(|&code| Ok(found.get(&Some(code)).cloned())).collect())
}

pub(super) async fn find_quick_seats(
    link: Arc<Link>,
    tokens: Vec<TokenHash>,
) -> Answers<Option<RoomCode>> {
    const SQL: &str =
        "SELECT (SELECT room FROM connect4.quick_seats WHERE token = asked.token) AS code
        FROM unnest($1::bytea[]) WITH ORDINALITY AS asked (token, place) ORDER BY place";
    let rows = link.query(SQL, &[&column(&tokens, TokenHash::as_bytes)]).await?;
    Ok(rows.iter().map(|row| Ok(code_in(row))).collect())
}

pub(super) async fn keep_until(
    link: Arc<Link>,
    renewals: Vec<(RoomCode, Timestamp)>,
) -> Answers<()> {
    // A locked room is being changed, which renews it too.
    const SQL: &str = "UPDATE connect4.rooms SET expires_at = wanted.until
        FROM (SELECT room, max(until) AS until
            FROM unnest($1::text[], $2::bigint[]) AS asked (room, until) GROUP BY room) AS wanted
        WHERE code = room AND expires_at < until AND code = ANY (ARRAY(
            SELECT code FROM connect4.rooms WHERE code = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED))";
    let codes = column(&renewals, |(code, _)| code.as_str());
    link.query(SQL, &[&codes, &column(&renewals, |(_, until)| until.as_second())]).await?;
    Ok(vec![Ok(()); renewals.len()])
}
