//! An event as clients see it.

use connect4_protocol::RoomCode;
use connect4_protocol::event::{EventView, Format, Naming, Row, Waiting, You};

use super::{Event, Phase, System};
use crate::domain::time::{ServiceTime, millis};

const BOARDS: usize = 8;

/// The entrants who are connected, a bit for each. It is no part of what is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crowd(pub(crate) Vec<u8>);

impl Crowd {
    pub(crate) fn has(&self, entrant: usize) -> bool {
        self.0.get(entrant / 8).is_some_and(|bits| bits & 1 << (entrant % 8) != 0)
    }

    pub(crate) fn add(&mut self, entrant: usize) {
        self.0.resize(self.0.len().max(entrant / 8 + 1), 0);
        self.0[entrant / 8] |= 1 << (entrant % 8);
    }

    pub(crate) fn with(mut self, other: &Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(bits, more)| *bits |= more);
        self
    }
}

impl Event {
    /// Every entrant, by rank and then in the order of entry.
    pub(crate) fn standings(&self, crowd: &Crowd) -> Vec<Row> {
        let mut order = Vec::from_iter(self.remaining().map(|it| (self.scores[it].order(), it)));
        order.sort_unstable();
        let mut rows = Vec::with_capacity(order.len());
        for equals in order.chunk_by(|a, b| a.0 == b.0) {
            let rank = rows.len() as u32 + 1;
            rows.extend(equals.iter().map(|&(_, entrant)| self.row(entrant, rank, crowd)));
        }
        rows
    }

    /// The event with its `standings` left for the caller to fill in.
    pub(crate) fn view(&self, code: RoomCode, standings: &[Row], now: ServiceTime) -> EventView {
        let (head, terms) = (&self.head, self.head.terms);
        let (format, duration_s) = match terms.system {
            System::Arena { duration_s } => (Format::Arena, Some(duration_s)),
            System::RoundRobin => (Format::RoundRobin, None),
        };
        let ends_in_ms = head.ends_at().and_then(|end| match head.phase {
            Phase::Running => Some(millis(end.since(now))),
            Phase::Finishing => Some(0),
            Phase::Waiting | Phase::Over => None,
        });
        let mut boards = Vec::new();
        for room in standings.iter().filter_map(|row| row.room).take(2 * BOARDS) {
            if boards.len() < BOARDS && !boards.contains(&room) {
                boards.push(room);
            }
        }
        let has_rounds = !head.field.is_empty();
        EventView {
            event: code,
            name: head.name.clone(),
            format,
            status: head.status(),
            clock: terms.clock,
            rules: terms.rules,
            rated: terms.is_rated,
            duration_s,
            rest_s: terms.rest_s,
            chat: terms.has_chat,
            names: if terms.generates_names { Naming::Generated } else { Naming::Typed },
            entrants: standings.len() as u32,
            games: self.pairings.len() as u32,
            playing: self.open.len() as u32,
            ends_in_ms,
            finishing: head.phase == Phase::Finishing,
            round: has_rounds.then_some(head.round.max(1)),
            rounds: has_rounds.then(|| self.rounds()),
            boards,
            standings: Vec::new(),
            you: None,
        }
    }

    pub(crate) fn you(&self, row: Row, waiting: Option<Waiting>, now: ServiceTime) -> You {
        let entrant = row.entrant as usize - 1;
        let rests_until = self.rests_until(entrant).filter(|_| waiting == Some(Waiting::Rest));
        let last_room = self.pairings_of(entrant).rfind(|it| it.ending.is_some()).map(|it| it.room);
        You { row, waiting, rest_ms: rests_until.map(|time| millis(time.since(now))), last_room }
    }

    pub(crate) fn waiting(&self, entrant: usize, now: ServiceTime) -> Option<Waiting> {
        let played_in = || self.pairings_of(entrant).next_back().and_then(|it| it.round);
        Some(match self.head.phase {
            _ if self.room_of(entrant).is_some() => return None,
            Phase::Over => return None,
            Phase::Finishing => Waiting::End,
            _ if self.entrants[entrant].is_paused => Waiting::Paused,
            Phase::Waiting => Waiting::Start,
            Phase::Running if self.rests_until(entrant) > Some(now) => Waiting::Rest,
            Phase::Running if self.head.terms.system != System::RoundRobin => Waiting::Opponent,
            Phase::Running if played_in() == Some(self.head.round) => Waiting::Round,
            Phase::Running => Waiting::Bye,
        })
    }

    fn rests_until(&self, entrant: usize) -> Option<ServiceTime> {
        match self.head.terms.system {
            System::Arena { .. } => self.rested_at(entrant),
            System::RoundRobin => self.next_round_at(),
        }
    }

    fn row(&self, index: usize, rank: u32, crowd: &Crowd) -> Row {
        let (entrant, score) = (&self.entrants[index], &self.scores[index]);
        let ([lost, tied, won], goes_on) = (score.lost_tied_won, self.head.phase != Phase::Over);
        Row {
            entrant: index as u32 + 1,
            name: entrant.name.clone(),
            rank,
            points: score.points(),
            won,
            tied,
            lost,
            sonneborn_berger: score.sonneborn_berger,
            bot: entrant.is_bot,
            paused: goes_on && entrant.is_paused,
            absent: goes_on && !crowd.has(index),
            room: self.room_of(index),
        }
    }
}
