//! Reading who is in a room on other nodes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::RoomCode;
use tokio::time::Instant;
use tokio_postgres::Row;

use super::node::LATE;
use crate::cluster::{Elsewhere, LEASE, Progress};
use crate::domain::room::{Attendance, Presence};
use crate::domain::time::{ServiceTime, Span};
use crate::store::StoreError;
use crate::store::batch::Answers;
use crate::store::postgres::link::Link;
use crate::store::postgres::{code_in, column};

pub(super) async fn look_up(
    link: Arc<Link>,
    own_id: i64,
    return_time: Duration,
    asked: Vec<(RoomCode, ServiceTime)>,
) -> Answers<Elsewhere> {
    const SQL: &str = "SELECT code, version,
            coalesce((SELECT said FROM connect4.chats WHERE room = code), 0) AS said, others.*
        FROM connect4.rooms LEFT JOIN LATERAL (
            SELECT host_away_since, host_excused_until, guest_away_since, guest_excused_until,
                spectators, (SELECT seen_at FROM connect4.nodes WHERE id = node)
            FROM connect4.presence WHERE room = code AND node <> $1 OFFSET 0
        ) AS others ON true
        WHERE code = ANY ($2)";
    let asked_at = Instant::now();
    let rows = link.query(SQL, &[&own_id, &column(&asked, |(code, _)| code.as_str())]).await?;
    let mut by_room: HashMap<Option<RoomCode>, Vec<Row>> = HashMap::new();
    for row in rows {
        by_room.entry(code_in(&row)).or_default().push(row);
    }
    let answer = |&(code, now): &(RoomCode, ServiceTime)| {
        let rows = by_room.get(&Some(code)).map_or(&[][..], Vec::as_slice);
        let on_each_node =
            rows.iter().filter_map(|row| presence(row, now, return_time).transpose());
        let on_each_node: Vec<Presence> = on_each_node.collect::<Result<_, _>>()?;
        let presence = on_each_node.into_iter().reduce(Presence::with);
        Ok(Elsewhere { asked_at, progress: rows.first().map(progress).transpose()?, presence })
    };
    Ok(asked.iter().map(answer).collect())
}

fn progress(row: &Row) -> Result<Progress, StoreError> {
    let count = |name| row.try_get(name).map(i64::cast_unsigned);
    Ok(Progress { version: count("version")?, said: count("said")? })
}

/// One node's row, judged by how lately that node has renewed its lease.
fn presence(
    row: &Row,
    now: ServiceTime,
    return_time: Duration,
) -> Result<Option<Presence>, StoreError> {
    let time = |name| row.try_get(name).map(|it: Option<i64>| it.map(ServiceTime::from_micros));
    let Some(seen_at) = time("seen_at")? else { return Ok(None) };
    let silence = now.since(seen_at);
    let attendance = |away_since: Option<ServiceTime>, until: Option<ServiceTime>| match away_since
    {
        Some(from) => Attendance { away_since, excused: until.map(|until| Span { from, until }) },
        None if silence >= LEASE => Attendance::dropped_at(seen_at, return_time),
        None if silence >= LATE && !return_time.is_zero() => {
            Attendance { away_since, excused: Some(Span { from: seen_at, until: now }) }
        }
        None => Attendance::HERE,
    };
    let people = [
        attendance(time("host_away_since")?, time("host_excused_until")?),
        attendance(time("guest_away_since")?, time("guest_excused_until")?),
    ];
    let spectators: i64 = if silence < LEASE { row.try_get("spectators")? } else { 0 };
    Ok(Some(Presence { people, spectators: spectators.try_into().unwrap_or(0) }))
}
