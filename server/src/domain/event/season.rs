//! The table of a series. It is never stored, so corrections, merges and erasures all reach it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use connect4_protocol::event::{EventListing, EventStatus, Series, SeriesRow};
use connect4_protocol::{Name, RoomCode};
use jiff::Timestamp;

use super::Head;
use crate::domain::player::PlayerId;

/// What one event adds to its series.
#[derive(Clone)]
pub(crate) struct Results {
    pub(crate) code: RoomCode,
    pub(crate) head: Head,
    pub(crate) has_started: bool,
    pub(crate) games: usize,
    /// When it started, or is to start. An earlier release did not store that.
    pub(crate) date: Option<Timestamp>,
    /// By rank.
    pub(crate) finishers: Vec<Finisher>,
}

#[derive(Clone, Debug)]
pub(crate) struct Finisher {
    pub(crate) entrant: u32,
    pub(crate) member: u32,
    pub(super) player: Option<PlayerId>,
    pub(super) name: Name,
    pub(super) points: u32,
    pub(super) is_bot: bool,
    pub(super) is_erased: bool,
}

/// The events of a series, oldest first.
pub(crate) struct Season(Vec<Results>);

impl Season {
    /// A player who has come by several numbers, as a merge brings about, goes by the lowest.
    pub(crate) fn new(mut events: Vec<Results>) -> Self {
        let mut lowest = HashMap::new();
        for it in events.iter().flat_map(|event| &event.finishers) {
            let Some(player) = it.player else { continue };
            let number = lowest.entry(player).or_insert(it.member);
            *number = it.member.min(*number);
        }
        for it in events.iter_mut().flat_map(|event| &mut event.finishers) {
            it.member = it.player.map_or(it.member, |player| lowest[&player]);
        }
        Self(events)
    }

    /// The event to which the first link leads on: the latest that runs, or else the next to come,
    /// or else the last.
    pub(crate) fn current(events: &[(RoomCode, EventStatus)]) -> Option<RoomCode> {
        let latest = events.iter().rposition(|it| it.1 != EventStatus::Waiting);
        let place = latest.map_or(0, |it| it + usize::from(events[it].1 == EventStatus::Over));
        events.get(place).or(events.last()).map(|it| it.0)
    }

    pub(crate) fn event(&self, code: RoomCode) -> Option<&Results> {
        self.0.iter().find(|it| it.code == code)
    }

    /// `None` if it has no events.
    pub(crate) fn view(&self) -> Option<Series> {
        let statuses = Vec::from_iter(self.0.iter().map(|it| (it.code, it.head.status())));
        let listing = |Results { code, head, .. }: &Results| EventListing {
            event: *code,
            name: head.name.clone(),
            status: head.status(),
        };
        let oldest = self.0.first()?;
        Some(Series {
            series: oldest.head.place().map_or(oldest.code, |place| place.first),
            current: Self::current(&statuses)?,
            events: self.0.iter().map(listing).collect(),
            standings: self.standings(),
        })
    }

    /// Of a member's two entrants in one event, only the better counts.
    fn standings(&self) -> Vec<SeriesRow> {
        let mut totals = BTreeMap::new();
        for event in self.0.iter().filter(|event| event.has_started) {
            let best = event.finishers.iter().rev().map(|it| (it.member, it));
            for (member, it) in BTreeMap::from_iter(best) {
                let (latest, points, events) = totals.entry(member).or_insert((it, 0_u32, 0));
                (*latest, *points, *events) = (it, points.saturating_add(it.points), *events + 1);
            }
        }
        let row = |(member, (latest, points, events)): (u32, (&Finisher, u32, u32))| {
            let (name, bot, erased) = (latest.name.clone(), latest.is_bot, latest.is_erased);
            SeriesRow { member, name, rank: 0, points, events, bot, erased }
        };
        let mut rows = Vec::from_iter(totals.into_iter().map(row));
        rows.sort_by_key(|row| Reverse(row.points));
        let mut rank = 1;
        for equals in rows.chunk_by_mut(|a, b| a.points == b.points) {
            equals.iter_mut().for_each(|row| row.rank = rank);
            rank += equals.len() as u32;
        }
        rows
    }
}
