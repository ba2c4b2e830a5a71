//! A room in memory: its last stored version, and the sockets that are told of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_protocol::{ChatLine, Joined, RoomCode, Seat, ServerMessage, State, Status, Token};
use jiff::Timestamp;
use parking_lot::Mutex;

use super::Hub;
use super::audience::Audience;
use super::directory::Entry;
use super::rooms::{Loaded, Slot};
use crate::room::{Access, Moment, Person, Presence, Room};
use crate::socket::{Frame, Outbox};
use crate::store::postgres::Announcement;

const COUNT_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct LiveRoom {
    pub(super) slot: Arc<Slot>,
    /// Never held across an await. Sending under it is what keeps every socket's states in order.
    pub(super) inner: Mutex<Inner>,
}

pub(super) struct Inner {
    /// Only ever a version that the store has confirmed.
    pub(super) room: Room,
    pub(super) expires_at: Timestamp,
    /// When the last successful read began.
    pub(super) read_at: Instant,
    /// A commit or a read has not succeeded, so the store may be ahead of `room`.
    pub(super) in_doubt: bool,
    pub(super) players: Vec<PlayerSocket>,
    pub(super) audience: Audience,
    /// On this node.
    presence: Presence,
    pub(super) elsewhere: Option<Presence>,
    presence_is_unannounced: bool,
    entry: Entry,
    count_is_unsent: bool,
    count_timer_runs: bool,
}

pub(super) struct PlayerSocket {
    pub(super) outbox: Arc<Outbox>,
    pub(super) person: Person,
    pub(super) token: Token,
    /// The seat in the last `joined` that it was sent.
    pub(super) told_seat: Option<Seat>,
}

impl LiveRoom {
    pub(super) fn new(slot: Arc<Slot>, loaded: Loaded, read_at: Instant) -> Arc<Self> {
        let Loaded { room, expires_at, elsewhere } = loaded;
        let departure = slot.hub.departures.get(&slot.code).map(|presence| *presence);
        let inner = Inner {
            room,
            expires_at,
            read_at,
            in_doubt: false,
            elsewhere,
            presence_is_unannounced: false,
            players: Vec::with_capacity(2),
            audience: Audience::default(),
            presence: departure.unwrap_or(Presence::empty_since(slot.hub.started_at)),
            entry: Entry::default(),
            count_is_unsent: false,
            count_timer_runs: false,
        };
        Arc::new(Self { slot, inner: Mutex::new(inner) })
    }

    pub(super) fn hub(&self) -> &Arc<Hub> {
        &self.slot.hub
    }

    pub(super) fn code(&self) -> RoomCode {
        self.slot.code
    }

    pub(super) fn state(&self) -> State {
        self.state_of(&self.inner.lock())
    }

    pub(super) fn moment(&self, inner: &Inner) -> Moment {
        let hub = self.hub();
        Moment { now: hub.uptime.now(), presence: inner.everyone(), grace: hub.settings.grace }
    }

    pub(super) fn state_frame(&self, inner: &Inner) -> Frame {
        Frame::new(&ServerMessage::State(self.state_of(inner)))
    }

    /// Sends the state to everyone: first whoever is to move, and spectators last.
    pub(super) fn broadcast(self: &Arc<Self>, inner: &mut Inner) {
        let state = self.state_of(inner);
        let to_move = state.turn;
        let frame = Frame::new(&ServerMessage::State(state));
        for is_to_move in [true, false] {
            for player in &mut inner.players {
                if (Some(inner.room.seat_of(player.person)) == to_move) == is_to_move {
                    player.send_state(self.code(), &inner.room, &frame);
                }
            }
        }
        self.tell_audience(inner, frame);
        inner.count_is_unsent = false;
        self.hub().directory.update(self.code(), &mut inner.entry, &inner.room, &inner.presence);
        self.announce(inner);
    }

    pub(super) fn relay(self: &Arc<Self>, inner: &mut Inner, line: ChatLine) {
        let from_player = line.seat.is_some();
        let frame = Frame::new(&ServerMessage::Chat(line));
        if from_player {
            inner.players.iter().for_each(|player| player.outbox.send(&frame));
        }
        self.tell_audience(inner, frame);
    }

    /// Brings `presence` in line with the sockets, and says whether a seat's `connected` changed.
    /// A change in the count alone is sent later.
    pub(super) fn take_attendance(self: &Arc<Self>, inner: &mut Inner) -> bool {
        let (before, now) = (inner.presence, self.hub().uptime.now());
        for person in Person::BOTH {
            let is_here = inner.players.iter().any(|player| player.person == person);
            let away_since = &mut inner.presence.away_since[person.index()];
            *away_since = (!is_here).then(|| away_since.unwrap_or(now));
        }
        inner.presence.spectators = inner.audience.count();

        if inner.presence.spectators != before.spectators {
            self.send_count_soon(inner);
        }
        if before.has_player()
            && !inner.presence.has_player()
            && inner.room.status() == Status::Playing
        {
            self.hub().departures.insert(self.code(), Presence { spectators: 0, ..inner.presence });
        }
        inner.presence_is_unannounced |= inner.presence != before;
        // An empty room leaves memory before its next broadcast.
        if inner.presence.is_empty() {
            self.announce(inner);
        }
        inner.presence.away_since != before.away_since
    }

    /// Tells the other nodes who is here. It goes with the broadcasts, so a wave of spectators
    /// costs one write a second.
    fn announce(&self, inner: &mut Inner) {
        if let (Some(cluster), true) = (&self.hub().cluster, inner.presence_is_unannounced) {
            let is_public = inner.room.access() != Access::Private;
            cluster.announce(
                self.code(),
                Announcement { presence: inner.presence, is_public, seek: inner.room.seek() },
            );
            inner.presence_is_unannounced = false;
        }
    }

    fn state_of(&self, inner: &Inner) -> State {
        inner.room.state(self.code(), &self.moment(inner))
    }

    pub(super) fn send_count_soon(self: &Arc<Self>, inner: &mut Inner) {
        inner.count_is_unsent = true;
        if std::mem::replace(&mut inner.count_timer_runs, true) {
            return;
        }
        let room = Arc::downgrade(self);
        tokio::spawn(async move {
            tokio::time::sleep(COUNT_INTERVAL).await;
            let Some(room) = room.upgrade() else { return };
            let inner = &mut *room.inner.lock();
            inner.count_timer_runs = false;
            if inner.count_is_unsent {
                room.broadcast(inner);
            }
        });
    }

    fn tell_audience(self: &Arc<Self>, inner: &mut Inner, frame: Frame) {
        if inner.audience.post(frame) {
            let room = Arc::clone(self);
            // Yielding between short rounds lets every player on the server go first.
            tokio::spawn(async move {
                loop {
                    tokio::task::yield_now().await;
                    if !room.inner.lock().audience.serve_some() {
                        break;
                    }
                }
            });
        }
    }
}

impl Inner {
    pub(super) fn everyone(&self) -> Presence {
        self.elsewhere.map_or(self.presence, |elsewhere| self.presence.with(elsewhere))
    }
}

impl PlayerSocket {
    pub(super) fn send_state(&mut self, code: RoomCode, room: &Room, state: &Frame) {
        let seat = Some(room.seat_of(self.person));
        if std::mem::replace(&mut self.told_seat, seat) != seat {
            let token = Some(self.token.clone());
            self.outbox.reply(&ServerMessage::Joined(Joined { room: code, seat, token }));
        }
        self.outbox.send(state);
    }
}
