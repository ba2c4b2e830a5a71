//! Events as a store takes and gives them.

use connect4_protocol::RoomCode;
use connect4_protocol::event::EventStatus;
use jiff::Timestamp;

use super::Write;
use super::game_rows::seat_numbered;
use super::select::Row;
use crate::domain::event::{Entrant, Head, Pairing, Rows, Verdict};
use crate::domain::player::PlayerId;
use crate::domain::room::Cause;
use crate::domain::seal::Unreadable;
use crate::domain::setup::Setup;
use crate::domain::time::ServiceTime;

/// An event's next version: its head, the rows that have changed, and the rooms of its new games.
pub(crate) struct EventWrite {
    pub(super) code: RoomCode,
    pub(super) version: i64,
    pub(super) status: &'static str,
    pub(super) due: Option<ServiceTime>,
    pub(super) changed_at: Timestamp,
    pub(super) head: Vec<u8>,
    pub(super) organiser: Option<PlayerId>,
    pub(super) series: Option<RoomCode>,
    pub(super) place: Option<i64>,
    /// These two are in Unix seconds.
    pub(super) starts_at: Option<i64>,
    pub(super) wakes_at: Option<i64>,
    pub(super) entrants: Vec<EntrantRow>,
    pub(super) pairings: Vec<PairingRow>,
    pub(super) rooms: Vec<Write>,
    pub(super) causes: Vec<Cause>,
}

pub(super) struct EntrantRow {
    pub(super) number: i64,
    pub(super) player: Option<PlayerId>,
    pub(super) record: Vec<u8>,
}

pub(super) struct PairingRow {
    pub(super) number: i64,
    pub(super) room: RoomCode,
    pub(super) record: Vec<u8>,
}

/// What a store has of an event beyond some version, all read at one moment.
#[derive(Default)]
pub(crate) struct EventNews {
    /// Zero if there is no such event.
    pub(crate) version: u64,
    head: Vec<u8>,
    entrants: Vec<(usize, Vec<u8>)>,
    pairings: Vec<(usize, Vec<u8>)>,
    /// The games that have ended and are not yet settled, by their pairing's index. A game whose
    /// record was damaged has no verdict.
    pub(crate) results: Vec<(usize, Option<Verdict>)>,
}

/// A head under the number 0, or an entrant, as an operator's search reads them.
pub(crate) struct EventRecord {
    pub(crate) code: RoomCode,
    pub(crate) number: u32,
    pub(crate) record: Vec<u8>,
}

impl EventWrite {
    pub(crate) fn new(
        (code, version): (RoomCode, u64),
        Rows { head, entrants, pairings }: &Rows,
        rooms: Vec<Write>,
        changed_at: Timestamp,
    ) -> Self {
        let entrant = |(index, entrant): &(usize, Entrant)| EntrantRow {
            number: *index as i64 + 1,
            player: entrant.player,
            record: entrant.encode(),
        };
        let pairing = |(index, pairing): &(usize, Pairing)| PairingRow {
            number: *index as i64 + 1,
            room: pairing.room,
            record: pairing.encode(),
        };
        Self {
            code,
            version: version.cast_signed(),
            status: match head.status() {
                EventStatus::Waiting => "waiting",
                EventStatus::Running => "running",
                EventStatus::Over => "over",
            },
            due: head.due(),
            changed_at,
            head: head.encode(),
            organiser: head.player,
            series: head.place().map(|place| place.first),
            place: head.place().map(|place| place.number.into()),
            starts_at: head.terms.starts_at.map(Timestamp::as_second),
            wakes_at: None,
            entrants: entrants.iter().map(entrant).collect(),
            pairings: pairings.iter().map(pairing).collect(),
            rooms,
            causes: Vec::new(),
        }
    }

    /// The event is due from this date on, whatever its head says.
    pub(crate) fn waking_at(self, date: Option<Timestamp>) -> Self {
        Self { wakes_at: date.map(Timestamp::as_second), ..self }
    }

    pub(crate) fn telling(self, causes: Vec<Cause>) -> Self {
        Self { causes, ..self }
    }
}

impl EventNews {
    pub(crate) fn rows(&self) -> Result<Rows, Unreadable> {
        fn decode<T>(
            records: &[(usize, Vec<u8>)],
            decode: fn(&[u8]) -> Result<T, Unreadable>,
        ) -> Result<Vec<(usize, T)>, Unreadable> {
            records.iter().map(|(index, record)| Ok((*index, decode(record)?))).collect()
        }
        Ok(Rows {
            head: Head::decode(&self.head)?,
            entrants: decode(&self.entrants, Entrant::decode)?,
            pairings: decode(&self.pairings, Pairing::decode)?,
        })
    }

    /// The rows come in any order. Each has its table's name, its number (for the head, the event's
    /// version), its record, and a result's moves, winner, reason and setup.
    pub(super) fn gather(rows: &[Row]) -> rusqlite::Result<Self> {
        let mut news = Self::default();
        for row in rows {
            let number: i64 = row.get(1)?;
            let index = usize::try_from(number.saturating_sub(1)).unwrap_or(usize::MAX);
            match (row.text(0)?.as_deref(), row.get(2)?) {
                (Some("events"), Some(head)) => {
                    (news.version, news.head) = (number.cast_unsigned(), head)
                }
                (Some("entrants"), Some(record)) => news.entrants.push((index, record)),
                (Some("pairings"), Some(record)) => news.pairings.push((index, record)),
                _ => news.results.push((index, verdict(row))),
            }
        }
        news.entrants.sort_unstable_by_key(|&(index, _)| index);
        news.pairings.sort_unstable_by_key(|&(index, _)| index);
        Ok(news)
    }
}

fn verdict(row: &Row) -> Option<Verdict> {
    let setup = row.text(6).ok()?.map_or(Ok(Setup::default()), |json| serde_json::from_str(&json));
    let game = setup.ok()?.replay(&row.text(3).ok()??)?;
    let reason = serde_json::from_value(row.text(5).ok()??.into()).ok()?;
    Some(Verdict::new(&game, row.get(4).ok().and_then(seat_numbered), reason))
}
