//! Events in PostgreSQL. No move waits for these requests, so their failure stops no clock.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;

use super::Postgres;
use super::eras::Fenced;
use super::link::Parameters;
use super::rows::{code_in, column, fields};
use crate::domain::player::PlayerId;
use crate::domain::time::ServiceTime;
use crate::store::{Commit, EventNews, EventStore, EventWrite, StoreError};

/// Ordering by version keeps the plan on that index, however small the tables were when it was made.
const NEWS: &str = "
    SELECT 'events', version, record, NULL::text, NULL::bigint, NULL::text, NULL::text
        FROM connect4.events WHERE code = $1 AND status <> 'deleted'
    UNION ALL (SELECT 'entrants', number, record, NULL, NULL, NULL, NULL FROM connect4.entrants
        WHERE event = $1 AND version > $2 ORDER BY version)
    UNION ALL (SELECT 'pairings', number, record, NULL, NULL, NULL, NULL FROM connect4.pairings
        WHERE event = $1 AND version > $2 ORDER BY version)
    UNION ALL SELECT 'pending_results', number, NULL, moves, winner, reason, setup
        FROM connect4.pending_results WHERE event = $1";

/// The head goes last, so that whatever a crash leaves is found again.
const PURGE: &str =
    "WITH next AS (SELECT code FROM connect4.events WHERE status = 'deleted' LIMIT 1),
    entered AS (
        DELETE FROM connect4.entrants WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM connect4.entrants WHERE event = (TABLE next) LIMIT 1000 FOR UPDATE))
        RETURNING true
    ), paired AS (
        DELETE FROM connect4.pairings WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM connect4.pairings WHERE event = (TABLE next) LIMIT 1000 FOR UPDATE))
        RETURNING true
    ), emptied AS (
        DELETE FROM connect4.events
        WHERE code = (TABLE next) AND NOT EXISTS (TABLE entered UNION ALL TABLE paired)
        RETURNING code
    ), unsettled AS (DELETE FROM connect4.pending_results WHERE event = (TABLE emptied))
    TABLE next";

#[async_trait]
impl EventStore for Postgres {
    async fn commit_event(&self, write: EventWrite) -> Result<Commit, StoreError> {
        let fenced = Fenced::new(write);
        let connection = self.events.connection().await.map_err(StoreError::of_one_request)?;
        if !fenced.may_use(&connection) {
            return Ok(Commit::Conflict);
        }
        let write @ EventWrite { entrants, pairings, rooms, .. } = &fenced.write;
        let seats = rooms.iter().flat_map(|it| it.seats.iter().map(|seat| (&it.room.code, seat)));
        let seats = Vec::from_iter(seats);
        let parameters: Parameters<'_> = &[
            &write.code.as_str(),
            &write.version,
            &write.status,
            &write.due.map(ServiceTime::as_micros),
            &write.changed_at.as_second(),
            &write.head,
            &column(entrants, |it| it.number),
            &column(entrants, |it| it.player.as_ref().map(PlayerId::as_bytes)),
            &column(entrants, |it| &it.record),
            &column(pairings, |it| it.number),
            &column(pairings, |it| it.room.as_str()),
            &column(pairings, |it| &it.record),
            &column(rooms, |it| it.room.code.as_str()),
            &column(rooms, |it| it.room.deadline.map(ServiceTime::as_micros)),
            &column(rooms, |it| it.room.expires_at.as_second()),
            &column(rooms, |it| &it.room.record),
            &column(&seats, |(code, _)| code.as_str()),
            &column(&seats, |(_, seat)| seat.is_host),
            &column(&seats, |(_, seat)| seat.player.as_ref().map(PlayerId::as_bytes)),
            &column(&seats, |(_, seat)| seat.changed_at.as_microsecond()),
            &write.organiser.as_ref().map(PlayerId::as_bytes),
            &column(&write.causes, |it| it.kind as i64),
            &column(&write.causes, |it| it.player.as_bytes()),
            &column(&write.causes, |it| it.due.as_micros()),
            &write.series.as_ref().map(RoomCode::as_str),
            &write.place,
            &write.starts_at,
            &write.wakes_at,
        ];
        let stored = connection.query(include_str!("commit_event.sql"), parameters).await;
        Ok(Commit::stored_if(!stored.map_err(StoreError::of_one_request)?.is_empty()))
    }

    async fn event_news(&self, code: RoomCode, after: u64) -> Result<EventNews, StoreError> {
        let asked: Parameters<'_> = &[&code.as_str(), &after.cast_signed()];
        let rows = match after {
            0 => self.ask_archive(NEWS, asked).await?,
            _ => self.events.query(NEWS, asked).await.map_err(StoreError::of_one_request)?,
        };
        Ok(EventNews::gather(&rows.iter().map(fields).collect::<Result<Vec<_>, _>>()?)?)
    }

    async fn events_due(
        &self,
        time: ServiceTime,
        date: Timestamp,
    ) -> Result<Vec<RoomCode>, StoreError> {
        const SQL: &str = "SELECT code FROM connect4.events WHERE due <= $1
            UNION ALL SELECT code FROM connect4.events WHERE wakes_at <= $2";
        let rows = self.reader.query(SQL, &[&time.as_micros(), &date.as_second()]).await?;
        Ok(rows.iter().filter_map(code_in).collect())
    }

    async fn delete_event(&self, code: RoomCode) -> Result<bool, StoreError> {
        const SQL: &str = "UPDATE connect4.events SET status = 'deleted', due = NULL, wakes_at = NULL, record = ''
            WHERE code = $1 AND status <> 'deleted' RETURNING true";
        Ok(!self.ask_archive(SQL, &[&code.as_str()]).await?.is_empty())
    }

    async fn expire_events(
        &self,
        waiting_since: Timestamp,
        over_since: Timestamp,
        active_since: Timestamp,
    ) -> Result<u64, StoreError> {
        const EXPIRE: &str = "UPDATE connect4.events SET status = 'deleted', wakes_at = NULL, record = ''
            WHERE code = ANY (ARRAY(SELECT code FROM connect4.events
                WHERE status = 'waiting' AND changed_at < $1 AND (starts_at IS NULL OR starts_at < $1)
                    OR status = 'over' AND changed_at < $2
                FOR UPDATE SKIP LOCKED))";
        // A game can end while its event is being deleted, and a node can die among its entrants.
        const TIDY: &str = "WITH unsettled AS (DELETE FROM connect4.pending_results
                WHERE NOT EXISTS (SELECT FROM connect4.events WHERE code = event))
            DELETE FROM connect4.crowds
            WHERE NOT EXISTS (SELECT FROM connect4.nodes WHERE id = node)
                OR NOT EXISTS (SELECT FROM connect4.events WHERE code = event)";
        const COUNT: &str = "SELECT count(*) FROM connect4.events
            WHERE status = 'running' OR status = 'waiting' AND changed_at >= $1";
        self.ask_archive(EXPIRE, &[&waiting_since.as_second(), &over_since.as_second()]).await?;
        self.ask_archive(TIDY, &[]).await?;
        let rows = self.ask_archive(COUNT, &[&active_since.as_second()]).await?;
        let count = rows.first().map(|row| row.try_get(0));
        Ok(count.transpose()?.map_or(0, i64::cast_unsigned))
    }

    async fn purge_events(&self) -> Result<bool, StoreError> {
        Ok(!self.ask_archive(PURGE, &[]).await?.is_empty())
    }
}
