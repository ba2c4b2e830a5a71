//! What a live room knows and shows: its last stored version, and the sockets that are told of it.

mod sockets;
mod stored;

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{RoomCode, ServerMessage, State, Status};
use jiff::Timestamp;
use tokio::sync::Notify;

pub(super) use self::sockets::{Pass, Role};
use super::context::{Loaded, RoomContext};
use super::members::Members;

use crate::cluster::{Announcement, Change, Entry};
use crate::domain::conversation::Conversation;
use crate::domain::room::{Moment, Person, Room};
use crate::domain::time::ServiceTime;
use crate::ws::Frame;

/// How often a waiting room looks whether its host has been moved into or out of a pool.
const POOL_CHECK: Duration = Duration::from_secs(1);

pub(super) struct LiveState {
    code: RoomCode,
    /// Only ever a version that the store has confirmed.
    room: Room,
    conversation: Conversation,
    pub(super) expires_at: Timestamp,
    /// A commit or a read has not succeeded, so the store may be ahead of this.
    in_doubt: bool,
    pub(super) members: Members,
    /// One for each observer, to wake it after a change.
    pub(super) observers: Vec<Arc<Notify>>,
    pub(super) changes: u64,
    /// What the last state to everyone showed.
    shown: Option<Shown>,
    shown_spectators: u32,
    /// What the other nodes were last told, and what they are still to be told.
    announced: Announced,
    unsent_news: Option<Change>,
    alarm: Option<ServiceTime>,
    pub(super) new_tasks: NewTasks,
    count_timer_runs: bool,
    /// Whether this node counts the game among those in play.
    is_counted: bool,
}

/// What makes a state worth sending at once.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shown {
    version: u64,
    connected: [bool; 2],
    is_paused: bool,
    has_claim: bool,
}

#[derive(Default)]
struct Announced {
    /// Absent for a room that is not listed, as most are not.
    entry: Option<Box<Entry>>,
    spectators: u32,
    is_occupied: bool,
    is_observed: bool,
}

/// Tasks that the live state needs started.
#[derive(Default)]
pub(super) struct NewTasks {
    pub(super) serve_spectators: bool,
    pub(super) send_count_later: bool,
    /// Someone who has gone, and left an offer behind.
    pub(super) withdraw_offer_of: Option<Person>,
}

impl LiveState {
    pub(super) fn new(code: RoomCode, loaded: Loaded, context: &RoomContext) -> Self {
        Self {
            code,
            members: Members::new(context.departures.of(code, &loaded.room)),
            room: loaded.room,
            conversation: loaded.conversation.unwrap_or_default(),
            expires_at: loaded.expires_at,
            in_doubt: false,
            observers: Vec::new(),
            changes: 0,
            shown: None,
            shown_spectators: 0,
            announced: Announced::default(),
            unsent_news: None,
            alarm: None,
            new_tasks: NewTasks::default(),
            count_timer_runs: false,
            is_counted: false,
        }
    }

    pub(super) fn room(&self) -> &Room {
        &self.room
    }

    pub(super) fn conversation(&self) -> &Conversation {
        &self.conversation
    }

    pub(super) fn state(&self, context: &RoomContext) -> State {
        self.room.state(self.code, &self.members.moment(context, None))
    }

    /// Brings everyone up to date with whatever has changed: the sockets here, the other nodes and
    /// the alarms. Says whether a state went out.
    pub(super) fn publish(&mut self, context: &RoomContext) -> bool {
        self.dismiss(context);
        let before = self.members.here();
        let came_or_went = self.members.take_attendance(context);
        if came_or_went && self.members.players.is_empty() && self.room.status() == Status::Playing
        {
            context.departures.note(self.code, self.members.here().people);
        }
        let moment = self.members.moment(context, None);
        let has_walked_away = |&it: &Person| {
            came_or_went && before.is_connected(it) && self.members.here().of(it).excused.is_none()
        };
        for person in Person::BOTH.into_iter().filter(has_walked_away) {
            if self.room.after_going_of(person, &moment).is_some() {
                self.new_tasks.withdraw_offer_of = Some(person);
            }
        }
        let shown = Some(Shown::of(&self.room, &moment));
        let is_new = std::mem::replace(&mut self.shown, shown) != shown && !self.room.is_closed();
        if is_new {
            self.broadcast(&moment);
        } else if moment.presence.spectators != self.shown_spectators {
            self.new_tasks.send_count_later |= !std::mem::replace(&mut self.count_timer_runs, true);
        }
        if is_new || self.room.is_closed() {
            self.wake_observers();
        }
        self.tell_other_nodes(context, came_or_went, is_new);
        self.set_alarm(context, &moment);
        self.count_game(context, &moment);
        is_new
    }

    pub(super) fn wake_observers(&mut self) {
        self.changes += 1;
        self.observers.iter().for_each(|observer| observer.notify_one());
    }

    /// The host's node counts a game, or the guest's while the host is away, so nodes add up.
    fn count_game(&mut self, context: &RoomContext, moment: &Moment) {
        let connected = Person::BOTH.into_iter().find(|&it| moment.presence.is_connected(it));
        let counts = self.room.status() == Status::Playing
            && connected.is_some_and(|person| self.members.here().is_connected(person));
        if std::mem::replace(&mut self.is_counted, counts) != counts {
            context.metrics.games_in_play.inc_by(if counts { 1 } else { -1 });
        }
    }

    /// Sends the state to everyone: first whoever is to move, and spectators last.
    fn broadcast(&mut self, moment: &Moment) {
        self.shown_spectators = moment.presence.spectators;
        if self.members.here().is_empty() {
            return;
        }
        let state = self.room.state(self.code, moment);
        let to_move = state.turn;
        let frame = Frame::new(&ServerMessage::State(state));
        for is_to_move in [true, false] {
            for player in &mut self.members.players {
                if (Some(self.room.seat_of(player.person)) == to_move) == is_to_move {
                    player.judge(&self.room);
                    player.send_state(self.code, &self.room, &frame);
                }
            }
        }
        self.new_tasks.serve_spectators |= self.members.spectators.post(frame);
    }

    /// A count of spectators goes only with a state, so a wave of them costs one write a second.
    fn tell_other_nodes(&mut self, context: &RoomContext, came_or_went: bool, with_count: bool) {
        let presence = self.members.here();
        let is_occupied = !presence.is_empty();
        let with_count = with_count || came_or_went || is_occupied != self.announced.is_occupied;
        let entry = self.members.entry(&self.room, self.shown_spectators);
        let spectators = if with_count { presence.spectators } else { self.announced.spectators };
        let (is_observed, old) = (!self.observers.is_empty(), &self.announced);
        let has_changed = entry != old.entry.as_deref().copied().unwrap_or_default()
            || (spectators, is_occupied, is_observed)
                != (old.spectators, old.is_occupied, old.is_observed);
        let news = self.unsent_news.take_if(|_| !self.in_doubt);
        if has_changed || came_or_went {
            // This serves as the news too, so no node shows a player who has just sat down as away.
            context.cluster.announce(self.code, Announcement { presence, is_observed, entry });
            let entry = (entry != Entry::default()).then(|| Box::new(entry));
            self.announced = Announced { entry, spectators, is_occupied, is_observed };
        } else if let Some(change) = news {
            context.cluster.send(self.code, change);
        }
    }

    /// An alarm that is early only leads to a later one, so most moves need not move it.
    fn set_alarm(&mut self, context: &RoomContext, moment: &Moment) {
        let has_standing = || self.members.players.iter().any(|it| it.standing.is_some());
        let wanted = if self.room.is_seeking() && has_standing() {
            Some(moment.now + POOL_CHECK)
        } else {
            self.room.next_deadline(moment).map(|(time, _)| time)
        };
        if let Some(time) = wanted.filter(|&time| self.alarm.is_none_or(|set| time < set)) {
            self.clear_alarm(context);
            context.alarms.set(*self.alarm.insert(time), self.code);
        }
    }

    pub(super) fn clear_alarm(&mut self, context: &RoomContext) {
        if let Some(time) = self.alarm.take() {
            context.alarms.cancel(time, self.code);
        }
    }

    /// Has the next [`publish`](Self::publish) send the state, if anything in it counts down.
    pub(super) fn show_countdowns_again(&mut self) {
        self.shown.take_if(|shown| shown.has_claim || self.room.soonest_end().is_some());
    }

    pub(super) fn count_is_due(&mut self, context: &RoomContext) {
        self.count_timer_runs = false;
        let spectators = self.members.moment(context, None).presence.spectators;
        if spectators != self.shown_spectators
            || self.members.spectators.count() != self.announced.spectators
        {
            self.shown = None;
        }
    }
}

impl Shown {
    fn of(room: &Room, moment: &Moment) -> Self {
        Self {
            version: room.version(),
            connected: Person::BOTH.map(|person| moment.presence.is_connected(person)),
            is_paused: room.is_paused(moment),
            has_claim: room.shown_claim(moment).is_some(),
        }
    }
}
