//! The sockets on this node that have entered an event or follow it, and what they are told.

use std::collections::HashSet;
use std::future::pending;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use connect4_protocol::event::{
    Entered, EventLeft, EventStatus, EventView, LeftBecause, Row, Waiting,
};
use connect4_protocol::{RoomCode, Rules, ServerMessage, Token};
use jiff::Timestamp;
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use crate::domain::event::{Crowd, Event, Games, Results, System};
use crate::domain::room::TokenHash;
use crate::domain::time::{ServiceTime, millis};
use crate::live::start_over;
use crate::ws::{Frame, Outbox};

const SHOWN_ROWS: usize = 100;
/// A round of a bracket that has more matches is left out of a message.
const SHOWN_MATCHES: usize = 32;
const INTERVAL: Duration = Duration::from_secs(1);
/// In a large event, sending the standings would cost more than the games themselves.
const INTERVAL_IN_A_LARGE_EVENTS_GAME: Duration = Duration::from_secs(5);
/// A client's countdown goes on through an outage, and this puts it right.
const INTERVAL_WITH_NO_CHANGE: Duration = Duration::from_secs(15);
const PAUSE_BEFORE_RETRY: Duration = Duration::from_millis(500);

/// How many games a socket's address may still be given. Each opens a room that nobody asked for.
pub(crate) trait Allowance: Send + Sync {
    /// The time until it has earned another, if it has had them all.
    fn wait(&self) -> Option<Duration>;

    fn charge_for_game(&self);

    /// Only an arena's rooms are charged one by one. The others' were paid for in advance.
    fn charge_for_room(&self, room: RoomCode, rules: Rules);
}

/// An event at one moment.
#[derive(Clone)]
pub(crate) struct Snapshot {
    /// Its own `standings` are empty.
    pub(crate) view: EventView,
    pub(crate) standings: Arc<[Row]>,
    pub(crate) games: Games,
}

pub(super) struct Subscribers {
    code: RoomCode,
    sockets: Vec<Subscriber>,
    /// The version and the crowd that are being shown.
    shown: (u64, Crowd),
    /// Counts the changes of `shown`.
    revision: u64,
    /// Worked out when a revision is first needed.
    table: Option<Table>,
}

/// The subscribers while their event stands still, so that it can be shown.
pub(super) struct Publisher<'a> {
    subscribers: &'a mut Subscribers,
    event: &'a Event,
    now: ServiceTime,
    date: Timestamp,
    next_round: Option<ServiceTime>,
    /// The `event` message up to the last row that everyone gets.
    shared: Option<String>,
    snapshot: Option<Arc<Snapshot>>,
    /// The entrants whose new game has been paid for, however many sockets they have.
    charged: HashSet<usize>,
}

/// A socket's place in an event. Dropping it gives that up.
pub(crate) struct Ticket {
    pub(super) event: RoomCode,
    /// Absent for a follower.
    pub(super) entrant: Option<(usize, Token)>,
    /// Whether the event has been told whose socket this is.
    pub(super) is_identified: bool,
    /// The room of the entrant's game in play.
    room: watch::Receiver<Option<RoomCode>>,
    retry_at: Option<Instant>,
}

struct Subscriber {
    outbox: Arc<Outbox>,
    /// Absent for a follower.
    entrant: Option<(usize, TokenHash)>,
    allowance: Option<Arc<dyn Allowance>>,
    room: watch::Sender<Option<RoomCode>>,
    /// What its last `event` showed, and when that was sent.
    told: Option<(Told, Instant)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Told {
    revision: u64,
    waiting: Option<Waiting>,
    room: Option<RoomCode>,
}

struct Table {
    rows: Arc<[Row]>,
    /// By entrant, the place of their row.
    places: Vec<Option<usize>>,
    results: OnceLock<Arc<Results>>,
}

impl Subscribers {
    pub(super) fn new(code: RoomCode) -> Self {
        Self { code, sockets: Vec::new(), shown: Default::default(), revision: 0, table: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sockets.is_empty()
    }

    /// Forgets the sockets that have gone, and gives the entrants of those left.
    pub(super) fn crowd(&mut self) -> Crowd {
        self.sockets.retain(|socket| !socket.room.is_closed());
        let mut crowd = Crowd::default();
        for socket in &self.sockets {
            socket.entrant.iter().for_each(|it| crowd.add(it.0, socket.held_for().is_none()));
        }
        crowd
    }

    pub(super) fn dismiss_everyone(&mut self, reason: LeftBecause) {
        self.sockets.drain(..).for_each(|socket| socket.dismiss(self.code, reason));
    }

    /// Closes every socket, since the store has lost something that they were shown.
    pub(super) fn start_over(&mut self) {
        let here = self.sockets.drain(..).filter(|socket| !socket.room.is_closed());
        here.for_each(|socket| start_over(&socket.outbox));
    }

    /// Has the next version shown as new, whatever its number.
    pub(super) fn forget_shown(&mut self) {
        self.shown = Default::default();
    }

    pub(super) fn publisher<'a>(
        &'a mut self,
        (event, version): (&'a Event, u64),
        elsewhere: &Crowd,
        (now, date): (ServiceTime, Timestamp),
    ) -> Publisher<'a> {
        let latest = (version, self.crowd().with(elsewhere));
        if self.shown != latest {
            (self.shown, self.revision, self.table) = (latest, self.revision + 1, None);
        }
        let (next_round, (shared, snapshot, charged)) = (event.next_round_at(), Default::default());
        Publisher { subscribers: self, event, now, date, next_round, shared, snapshot, charged }
    }
}

impl Publisher<'_> {
    /// Making one goes through all entrants, so the requests of a round share it.
    pub(super) fn snapshot(&mut self) -> Arc<Snapshot> {
        let snapshot = self.snapshot.take().unwrap_or_else(|| {
            let standings = Arc::clone(&self.table().rows);
            Arc::new(Snapshot { view: self.view(), standings, games: self.event.games() })
        });
        Arc::clone(self.snapshot.insert(snapshot))
    }

    /// They are shared too, so that each request makes its own copy away from the games.
    pub(super) fn results(&mut self) -> Arc<Results> {
        let (event, code) = (self.event, self.subscribers.code);
        let Table { rows, results, .. } = self.table();
        Arc::clone(results.get_or_init(|| Arc::new(event.results(code, rows))))
    }

    /// Lets a socket in, as an entrant with their token or as a follower, and sends it the event.
    pub(super) fn admit(
        &mut self,
        outbox: Arc<Outbox>,
        entrant: Option<(usize, Token)>,
        allowance: Option<Arc<dyn Allowance>>,
    ) -> Ticket {
        let (event, (sender, room)) = (self.subscribers.code, watch::channel(None));
        if let Some((index, token)) = entrant.clone() {
            let entered = Entered { event, entrant: index as u32 + 1, token };
            outbox.reply(&ServerMessage::Entered(entered));
        }
        let known_as = entrant.as_ref().map(|(index, token)| (*index, TokenHash::of(token)));
        let mut socket =
            Subscriber { outbox, entrant: known_as, allowance, room: sender, told: None };
        self.serve(&mut socket);
        self.subscribers.sockets.push(socket);
        Ticket { event, entrant, is_identified: false, room, retry_at: None }
    }

    /// Brings each socket up to date, if it is its time.
    pub(super) async fn publish(mut self) {
        let mut sockets = std::mem::take(&mut self.subscribers.sockets);
        let dismissal = |socket: &Subscriber| {
            let (index, token) = socket.entrant?;
            let entrant = self.event.entrants().get(index);
            entrant.map_or(Some(LeftBecause::Removed), |it| it.dismissal(token))
        };
        sockets.retain(|socket| {
            dismissal(socket).inspect(|&why| socket.dismiss(self.subscribers.code, why)).is_none()
        });
        for (count, socket) in sockets.iter_mut().enumerate() {
            // The messages are long, and a move must not wait for many of them.
            if self.serve(socket) && count % 4 == 0 {
                tokio::task::yield_now().await;
            }
        }
        self.subscribers.sockets = sockets;
    }

    /// Sends a socket to its game, and the event to the socket. Says whether a message went out.
    fn serve(&mut self, socket: &mut Subscriber) -> bool {
        let entrant = socket.entrant.map(|(index, _)| index);
        let room = entrant.and_then(|index| self.event.room_of(index));
        let waiting =
            entrant.and_then(|index| self.event.waiting(index, (self.now, self.next_round)));
        let held_for = (waiting == Some(Waiting::Opponent)).then(|| socket.held_for()).flatten();
        let waiting = held_for.map(|_| Waiting::RateLimit).or(waiting);
        let told = Told { revision: self.subscribers.revision, waiting, room };
        let is_due = socket.told.is_none_or(|(old, sent_at)| {
            self.interval(old, told).is_some_and(|interval| sent_at.elapsed() >= interval)
        });
        // A socket that is only coming back to its game has been told nothing yet.
        let is_new_game = socket.told.is_some() && room.is_some() && room != *socket.room.borrow();
        if let (true, Some(allowance), Some(index)) = (is_new_game, &socket.allowance, entrant)
            && self.charged.insert(index)
        {
            allowance.charge_for_game();
            if let (Some(room), System::Arena { .. }) = (room, self.event.head().terms.system) {
                allowance.charge_for_room(room, self.event.head().terms.rules);
            }
        }
        if is_due && !socket.room.is_closed() {
            let own = self.own_part(entrant, waiting, held_for);
            socket.outbox.send(&Frame::event(self.shared_part(), &own));
            socket.told = Some((told, Instant::now()));
        }
        socket.room.send_if_modified(|old| std::mem::replace(old, room) != room);
        is_due
    }

    fn interval(&self, old: Told, new: Told) -> Option<Duration> {
        let is_running = self.event.head().status() == EventStatus::Running;
        let is_large = self.event.entrants().len() > SHOWN_ROWS;
        if old == new {
            is_running.then_some(INTERVAL_WITH_NO_CHANGE)
        } else if is_large && new.room.is_some() && new.room == old.room {
            Some(INTERVAL_IN_A_LARGE_EVENTS_GAME)
        } else {
            Some(INTERVAL)
        }
    }

    /// It is encoded once for all sockets. `standings` is the last field, and is left open.
    fn shared_part(&mut self) -> &str {
        let shared = self.shared.take().unwrap_or_else(|| {
            let standings = self.table().rows.iter().take(SHOWN_ROWS).cloned().collect();
            let mut view = Box::new(EventView { standings, ..self.view() });
            view.bracket
                .iter_mut()
                .flatten()
                .filter(|it| it.len() > SHOWN_MATCHES)
                .for_each(Vec::clear);
            let mut json = to_json(&ServerMessage::Event(view));
            json.truncate(json.len() - "]}".len());
            json
        });
        self.shared.insert(shared)
    }

    fn own_part(
        &mut self,
        entrant: Option<usize>,
        waiting: Option<Waiting>,
        held_for: Option<Duration>,
    ) -> String {
        let Table { rows, places, .. } = self.table();
        let Some(place) = entrant.and_then(|index| places[index]) else { return "]}".into() };
        // Someone who is just being let in is not yet in the crowd.
        let row = Row { absent: false, ..rows[place].clone() };
        let last_row =
            if place < SHOWN_ROWS { String::new() } else { format!(",{}", to_json(&row)) };
        let mut you = self.event.you(row, waiting, (self.now, self.next_round));
        you.rest_ms = held_for.map(millis).or(you.rest_ms);
        format!(r#"{last_row}],"you":{}}}"#, to_json(&you))
    }

    fn view(&mut self) -> EventView {
        let rows = Arc::clone(&self.table().rows);
        self.event.view(self.subscribers.code, &rows, (self.now, self.date))
    }

    fn table(&mut self) -> &Table {
        self.subscribers.table.get_or_insert_with(|| {
            let rows = self.event.standings(&self.subscribers.shown.1);
            let mut places = vec![None; self.event.entrants().len()];
            (0..)
                .zip(&rows)
                .for_each(|(place, row)| places[row.entrant as usize - 1] = Some(place));
            Table { rows: rows.into(), places, results: OnceLock::new() }
        })
    }
}

impl Subscriber {
    fn held_for(&self) -> Option<Duration> {
        self.allowance.as_ref()?.wait()
    }

    fn dismiss(&self, event: RoomCode, reason: LeftBecause) {
        if !self.room.is_closed() {
            self.outbox.reply(&ServerMessage::EventLeft(EventLeft { event, reason }));
        }
    }
}

impl Ticket {
    /// Waits until the entrant has a game to go to, and gives its room and their token. It can be
    /// cancelled with no loss.
    pub(crate) async fn next_game(&mut self) -> (RoomCode, Token) {
        if let Some(time) = self.retry_at {
            sleep_until(time).await;
            self.retry_at = None;
            self.room.mark_changed();
        }
        while self.room.changed().await.is_ok() {
            if let (Some(room), Some((_, token))) = (*self.room.borrow_and_update(), &self.entrant)
            {
                return (room, token.clone());
            }
        }
        pending().await
    }

    /// Has [`next_game`](Self::next_game) give the same game again in a moment, if it still goes on.
    pub(crate) fn retry(&mut self) {
        self.retry_at = Some(Instant::now() + PAUSE_BEFORE_RETRY);
    }

    /// Whether this still enters the event that `other` is for.
    pub(crate) fn enters_event_of(&self, other: &Self) -> bool {
        self.token_in(other.event).is_some()
    }

    /// The token of its entrant, while it enters this event.
    pub(crate) fn token_in(&self, event: RoomCode) -> Option<&Token> {
        let is_current = self.event == event && self.room.has_changed().is_ok();
        self.entrant.as_ref().filter(|_| is_current).map(|(_, token)| token)
    }

    pub(crate) fn entrant(&self) -> Option<(RoomCode, usize, TokenHash)> {
        self.entrant.as_ref().map(|(index, token)| (self.event, *index, TokenHash::of(token)))
    }
}

fn to_json(part: &impl Serialize) -> String {
    serde_json::to_string(part).expect("every message is valid JSON")
}
