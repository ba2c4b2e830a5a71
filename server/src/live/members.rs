//! Who is in a room: the sockets on this node, and what is known of the others.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::Status;
use tokio::time::Instant;

use super::context::RoomContext;
use super::player::PlayerSocket;
use super::spectators::Spectators;
use crate::cluster::{Elsewhere, Entry, LEASE, Place, Seek, Want};
use crate::domain::room::{Attendance, Moment, Person, Presence, Room};
use crate::domain::time::{ServiceTime, Span};
use crate::ws::Outbox;

/// Time for a node that has a mover's socket to end their game itself.
const NODE_MARGIN: Duration = Duration::from_secs(1);
/// A turn that takes longer than this to reach its player's node counts as an outage of ours. A
/// shorter wait, such as that for a sync, counts as lag, which needs nothing to be stored.
const PROMPT_DELIVERY: Duration = Duration::from_millis(100);

pub(super) struct Members {
    pub(super) players: Vec<PlayerSocket>,
    pub(super) spectators: Spectators,
    /// By person, on this node.
    attendance: [Attendance; 2],
    /// The mover, and the time in which their turn had begun and they could not know it.
    late_turn: Option<(Person, Span)>,
    /// A move that has arrived and waits its turn with the store: whose it is, and since when.
    pub(super) waiting_move: Option<(Person, Instant)>,
    /// Boxed, since only a cluster has it.
    elsewhere: Option<Box<(Option<Presence>, Instant)>>,
}

impl Members {
    pub(super) fn new(attendance: [Attendance; 2]) -> Self {
        let (players, spectators) = (Vec::with_capacity(2), Spectators::default());
        Self {
            players,
            spectators,
            attendance,
            late_turn: None,
            waiting_move: None,
            elsewhere: None,
        }
    }

    /// Answers can come out of order, and the one that was asked for last counts.
    pub(super) fn hear(&mut self, report: &Elsewhere) {
        if self.elsewhere.as_deref().is_none_or(|&(_, asked_at)| asked_at <= report.asked_at) {
            self.elsewhere = Some(Box::new((report.presence, report.asked_at)));
        }
    }

    /// Notes that a turn which began at `from` is only now being shown here. Says whether that
    /// delay is longer than other nodes would wait before they end the game.
    pub(super) fn deliver_turn(
        &mut self,
        mover: Person,
        from: ServiceTime,
        now: ServiceTime,
    ) -> bool {
        let is_here = self.attendance[mover.index()].is_connected();
        self.late_turn = is_here.then_some((mover, Span { from, until: now }));
        is_here && now.since(from) > LEASE
    }

    /// How late a person's turn was shown, as lag and as an outage. It is only ever one of them.
    fn lateness(&self, person: Person) -> (Duration, Option<Span>) {
        let span = self.late_turn.filter(|&(mover, _)| mover == person).map(|(_, span)| span);
        let length = span.map_or(Duration::ZERO, |span| span.until.since(span.from));
        if length > PROMPT_DELIVERY { (Duration::ZERO, span) } else { (length, None) }
    }

    pub(super) fn here(&self) -> Presence {
        Presence { people: self.attendance, spectators: self.spectators.count() }
    }

    /// What is known of other nodes can be a moment old. Only in a fast game is that good enough,
    /// where a notice that turns out needless would cost each move a row.
    pub(super) fn may_be_away(&self, person: Person, room: &Room) -> bool {
        let is_fast = room.status() == Status::Playing && !room.is_patient();
        let is_there = is_fast && self.there().is_some_and(|there| there.is_connected(person));
        !self.attendance[person.index()].is_connected() && !is_there
    }

    pub(super) fn player(&mut self, outbox: &Arc<Outbox>) -> Option<&mut PlayerSocket> {
        self.players.iter_mut().find(|player| player.is(outbox))
    }

    pub(super) fn sockets_of(&self, person: Person) -> impl Iterator<Item = &PlayerSocket> {
        self.players.iter().filter(move |player| player.person == person)
    }

    /// Brings the attendance in line with the sockets, and says whether it has changed.
    pub(super) fn take_attendance(&mut self, context: &RoomContext) -> bool {
        let before = self.attendance;
        for person in Person::BOTH {
            let is_here = self.sockets_of(person).next().is_some();
            let attendance = &mut self.attendance[person.index()];
            if is_here {
                *attendance = Attendance::HERE;
            } else if attendance.is_connected() {
                *attendance = match context.clock.dropped_since() {
                    Some(time) => Attendance::dropped_at(time, context.settings.return_time),
                    None => Attendance::left_at(context.clock.now()),
                };
            }
        }
        self.attendance != before
    }

    /// The moment as this node sees it. `returning` is a player who is about to be let in.
    pub(super) fn moment(&self, context: &RoomContext, returning: Option<Person>) -> Moment {
        let (now, is_running) = context.clock.read();
        let (mut here, settings) = (self.here(), &context.settings);
        // Whoever stayed connected here through an outage of this node could not play during it.
        let outage = context.clock.unmended_outage().map(|outage| outage.span);
        let outage = outage.map(|Span { from, until }| Span {
            from,
            until: until.min(from + settings.return_time),
        });
        let outage = outage.filter(|span| span.until.since(span.from).as_millis() > 0);
        for person in
            Person::BOTH.into_iter().filter(|it| self.attendance[it.index()].is_connected())
        {
            let (_, late_turn) = self.lateness(person);
            // If both apply they are the same trouble, and the one that ended later covers it.
            here.people[person.index()].excused =
                outage.into_iter().chain(late_turn).max_by_key(|span| span.until);
        }
        let mut presence = self.there().map_or(here, |there| here.with(there));

        let lag = Person::BOTH.map(|person| {
            let round_trip = self.sockets_of(person).map(|it| it.outbox.round_trip()).max();
            let attendance = &mut presence.people[person.index()];
            match round_trip {
                Some(round_trip) => {
                    let waiting = self.waiting_move.filter(|&(mover, _)| mover == person);
                    let waited = waiting.map_or(Duration::ZERO, |(_, since)| since.elapsed());
                    round_trip.min(settings.max_lag) + self.lateness(person).0 + waited
                }
                None if attendance.is_connected() => {
                    // Their own node knows their lag and its own outages, so it gets to judge,
                    // unless it has gone. A player who comes here instead is a sign that it has.
                    attendance.excused.take_if(|_| returning != Some(person));
                    settings.max_lag + LEASE + NODE_MARGIN
                }
                None => Duration::ZERO,
            }
        });
        Moment { now, time_stands: !is_running, presence, lag, policy: settings.policy }
    }

    /// What the directory should hold of the room, which `spectators` watch on all nodes.
    pub(super) fn entry(&self, room: &Room, spectators: u32) -> Entry {
        if !room.access().is_listed() || self.players.is_empty() {
            return Entry::default();
        }
        let is_at_front = self.players.iter().any(|player| player.has_front_place);
        let pool = || self.players.iter().find_map(|player| player.standing.as_ref()?.pool());
        let seek = room.is_seeking().then(|| Seek {
            want: Want {
                clock: room.time_control(),
                rules: room.rules(),
                rated_among: room.ladder().map(|it| it.kind),
                pool: pool(),
            },
            since: room.opened_at(),
        });
        Entry { place: Some(Place::new(room.status(), spectators, is_at_front)), seek }
    }

    fn there(&self) -> Option<Presence> {
        self.elsewhere.as_deref()?.0
    }
}
