//! An event as clients see it.

use connect4_protocol::RoomCode;
use connect4_protocol::event::{CutShort, EventView, Row};
use jiff::Timestamp;

use super::{Event, Phase, Stop, System};
use crate::domain::time::{ServiceTime, millis};

const BOARDS: usize = 8;

impl Event {
    /// The event with its `standings` left for the caller to fill in.
    pub(crate) fn view(
        &self,
        code: RoomCode,
        standings: &[Row],
        (now, date): (ServiceTime, Timestamp),
    ) -> EventView {
        let (head, terms) = (&self.head, self.head.terms);
        let ends_in_ms = head.time_left(now).and_then(|left| match head.phase {
            Phase::Running => Some(millis(left)),
            Phase::Finishing => Some(0),
            Phase::Waiting | Phase::Over => None,
        });
        let mut boards = Vec::new();
        for room in standings.iter().filter_map(|row| row.room).take(2 * BOARDS) {
            if boards.len() < BOARDS && !boards.contains(&room) {
                boards.push(room);
            }
        }
        let rounds = Some(head.rounds()).filter(|&rounds| rounds > 0);
        let starts_in = terms.starts_at.filter(|_| head.phase == Phase::Waiting);
        let starts_in = starts_in.map(|it| it.duration_since(date).try_into().unwrap_or_default());
        let is_pairing = head.phase == Phase::Running && !head.is_held();
        let next_round_at = is_pairing.then(|| self.next_round_at()).flatten();
        let corrected = (0..self.entrants.len()).map(|it| self.scores[it].corrected);
        EventView {
            event: code,
            name: head.name.clone(),
            format: terms.system.format(),
            status: head.status(),
            clock: terms.clock,
            rules: terms.rules,
            rated: terms.is_rated,
            duration_s: match terms.system {
                System::Arena { duration_s } => Some(duration_s),
                _ => None,
            },
            rest_s: terms.rest_s,
            chat: terms.has_chat,
            names: terms.naming(),
            starts_at: terms.starts_at.map(|date| date.to_string()),
            starts_in_ms: starts_in.map(millis),
            series: head.place().map(|place| place.first),
            next: head.links.next,
            entry_open: self.check_is_open(now).is_ok(),
            held: head.is_held(),
            cut_short: head.course.stop.map(|stop| match stop {
                Stop::Ended => CutShort::Ended,
                Stop::NoPairing => CutShort::NoPairing,
                Stop::HeldTooLong => CutShort::HeldTooLong,
            }),
            corrections: Some(corrected.sum::<u32>() / 2).filter(|&count| count > 0),
            entrants: standings.len() as u32,
            games: self.pairings.len() as u32,
            playing: self.open.len() as u32,
            ends_in_ms,
            finishing: head.phase == Phase::Finishing,
            round: rounds.filter(|_| self.has_started()).and(Some(head.round.max(1))),
            rounds,
            next_round_in_ms: next_round_at.map(|time| millis(time.since(now))),
            bracket: Some(self.bracket()).filter(|rounds| !rounds.is_empty()),
            boards,
            standings: Vec::new(),
            you: None,
        }
    }
}
