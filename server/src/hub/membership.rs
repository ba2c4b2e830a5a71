//! One socket's stay in one room.

use std::sync::Arc;

use connect4_protocol::{
    ChatLine, ChatText, ErrorCode, ErrorReply, Joined, Name, RoomCode, ServerMessage, Token,
};

use super::live_room::{Inner, LiveRoom, PlayerSocket};
use crate::room::{Action, Command, Person};
use crate::socket::Outbox;

/// Dropping it leaves the room, whatever ends the socket's task.
pub(crate) struct Membership {
    room: Arc<LiveRoom>,
    outbox: Arc<Outbox>,
    role: Role,
}

enum Role {
    Player(Person),
    Spectator { key: usize, name: Name },
}

/// What a socket enters a room as.
pub(super) enum Pass {
    Seat(Person, Token),
    Spectator(Name),
}

impl Membership {
    /// Moves a socket from `current` into `room`, and sends it `joined` and the state.
    pub(super) fn enter(
        current: &mut Option<Self>,
        room: &Arc<LiveRoom>,
        outbox: &Arc<Outbox>,
        pass: Pass,
        room_changed: bool,
    ) {
        current.take_if(|membership| !Arc::ptr_eq(&membership.room, room));
        room.keep_alive();
        let inner = &mut *room.inner.lock();
        // Within one room this is a single step, so nobody sees the seat flicker.
        if let Some(membership) = current {
            membership.vacate(inner);
        }
        let role = match pass {
            Pass::Seat(person, token) => {
                let outbox = Arc::clone(outbox);
                inner.players.push(PlayerSocket { outbox, person, token, told_seat: None });
                Role::Player(person)
            }
            Pass::Spectator(name) => {
                let joined = Joined { room: room.code(), seat: None, token: None };
                outbox.reply(&ServerMessage::Joined(joined));
                Role::Spectator { key: inner.audience.add(Arc::clone(outbox)), name }
            }
        };
        let membership = match current {
            Some(membership) => {
                membership.role = role;
                membership
            }
            None => {
                current.insert(Self { room: Arc::clone(room), outbox: Arc::clone(outbox), role })
            }
        };
        if room.take_attendance(inner) || room_changed {
            room.broadcast(inner);
            membership.flush_feed(inner);
        } else {
            membership.send_state(inner);
        }
    }

    pub(super) fn is_playing_in(&self, code: RoomCode) -> bool {
        self.room.code() == code && matches!(self.role, Role::Player(_))
    }

    pub(super) async fn command(&self, command: Command) -> Result<(), ErrorReply> {
        let Role::Player(person) = self.role else {
            return Err(ErrorReply::new(ErrorCode::NotAPlayer, "Spectators cannot do that."));
        };
        if command.action == Action::Claim {
            // The version cannot show that the opponent is back on another node, so reread.
            Box::pin(self.room.hub().open(self.room.code())).await?;
        }
        let applied = self.room.change(|room, moment| room.apply(person, command, moment)).await?;
        let inner = &mut *self.room.inner.lock();
        if applied.changed {
            self.room.broadcast(inner)
        } else {
            self.send_state(inner)
        }
        Ok(())
    }

    pub(crate) async fn say(&self, text: ChatText) -> Result<(), ErrorReply> {
        let (name, seat) = match &self.role {
            Role::Player(person) => {
                let room = &self.room.inner.lock().room;
                (room.name_of(*person).cloned().unwrap_or_default(), Some(room.seat_of(*person)))
            }
            Role::Spectator { name, .. } => (name.clone(), None),
        };
        let (line, hub) = (ChatLine { name, seat, text }, self.room.hub());
        if let Some(cluster) = &hub.cluster {
            hub.ask(cluster.relay(self.room.code(), &line)).await?;
        }
        let inner = &mut *self.room.inner.lock();
        self.room.relay(inner, line);
        self.flush_feed(inner);
        Ok(())
    }

    /// Sends a spectator whatever is still on its way to it.
    pub(super) fn catch_up(&self) {
        self.flush_feed(&mut self.room.inner.lock());
    }

    fn flush_feed(&self, inner: &mut Inner) {
        if let Role::Spectator { key, .. } = self.role {
            inner.audience.catch_up(key);
        }
    }

    fn send_state(&self, inner: &mut Inner) {
        let frame = self.room.state_frame(inner);
        match inner.players.iter_mut().find(|player| Arc::ptr_eq(&player.outbox, &self.outbox)) {
            Some(player) => player.send_state(self.room.code(), &inner.room, &frame),
            None => self.outbox.send(&frame),
        }
    }

    fn vacate(&self, inner: &mut Inner) {
        match self.role {
            Role::Player(_) => inner.players.retain(|it| !Arc::ptr_eq(&it.outbox, &self.outbox)),
            Role::Spectator { key, .. } => inner.audience.remove(key),
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let inner = &mut *self.room.inner.lock();
        self.vacate(inner);
        if self.room.take_attendance(inner) {
            self.room.broadcast(inner);
        }
    }
}
