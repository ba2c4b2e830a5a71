//! Sockets coming into a live state, talking and going.

use std::sync::Arc;

use connect4_protocol::{ChatLine, ChatLog, Joined, ServerMessage, Token};

use super::LiveState;
use crate::domain::room::{Conduct, Person};
use crate::live::context::RoomContext;
use crate::live::player::{PlayerSocket, Standing};
use crate::ws::{Frame, Outbox};

/// What a socket enters a room as.
pub(in crate::live) enum Pass {
    Seat(Person, Token, Option<Arc<dyn Standing>>),
    Spectator,
}

/// What a socket is in a room as.
#[derive(Clone, Copy)]
pub(in crate::live) enum Role {
    Player(Person),
    Spectator { key: usize },
}

impl LiveState {
    /// Lets a socket in, and sends it `joined`, the state and, for a player, the chat so far.
    pub(in crate::live) fn admit(
        &mut self,
        outbox: &Arc<Outbox>,
        pass: Pass,
        context: &RoomContext,
    ) -> Role {
        let role = match pass {
            Pass::Seat(person, token, standing) => {
                let player =
                    PlayerSocket::new(outbox.clone(), (person, token), standing, &self.room);
                self.members.players.push(player);
                Role::Player(person)
            }
            Pass::Spectator => {
                let joined = Joined { room: self.code, seat: None, token: None };
                outbox.reply(&ServerMessage::Joined(joined));
                Role::Spectator { key: self.members.spectators.add(Arc::clone(outbox)) }
            }
        };
        // A room that has closed meanwhile, or a seat that was erased, has sent `left`, and nothing
        // follows that.
        let has_broadcast = self.publish(context);
        if !self.keeps(role) {
            return role;
        }
        if !has_broadcast {
            self.send_state(outbox, context);
        }
        self.flush_feed(role);
        let Role::Player(reader) = role else { return role };
        let lines = self.conversation.lines_for(reader, 0, &self.room);
        if !lines.is_empty() && context.settings.policy.has_chat {
            outbox.reply(&ServerMessage::ChatLog(ChatLog { lines }));
        }
        role
    }

    /// Whether a socket that came in as `role` is still in the room.
    pub(in crate::live) fn keeps(&self, role: Role) -> bool {
        let is_erased = matches!(role, Role::Player(person) if self.room.is_erased(person));
        !is_erased && !self.room.is_closed()
    }

    pub(in crate::live) fn remove(&mut self, outbox: &Arc<Outbox>, role: Role) {
        match role {
            Role::Player(_) => self.members.players.retain(|player| !player.is(outbox)),
            Role::Spectator { key } => self.members.spectators.remove(key),
        }
    }

    /// Records a walk-out, if this socket's going would be one.
    pub(in crate::live) fn judge_departure(&mut self, outbox: &Arc<Outbox>, context: &RoomContext) {
        let Some(person) = self.members.player(outbox).map(|player| player.person) else { return };
        let walks_out = self.room.awaits_conduct()
            && self.members.sockets_of(person).count() == 1
            && context.clock.dropped_since().is_none()
            && self.room.would_walk_out(person, &self.members.moment(context, None));
        if let Some(player) = self.members.player(outbox).filter(|_| walks_out) {
            player.record_conduct(Some(Conduct::WalkedOut));
        }
    }

    pub(in crate::live) fn send_state(&mut self, outbox: &Arc<Outbox>, context: &RoomContext) {
        let frame = Frame::new(&ServerMessage::State(self.state(context)));
        match self.members.player(outbox) {
            Some(player) => player.send_state(self.code, &self.room, &frame),
            None => outbox.send(&frame),
        }
    }

    /// Passes a spectator's line on to the spectators.
    pub(in crate::live) fn relay(&mut self, line: ChatLine) {
        let frame = Frame::new(&ServerMessage::Chat(line));
        self.new_tasks.serve_spectators |= self.members.spectators.post(frame);
    }

    pub(super) fn tell_player(&self, person: Person, message: &ServerMessage) {
        let frame = Frame::new(message);
        let seated = self
            .members
            .players
            .iter()
            .filter(|it| it.person == person && !self.room.is_erased(person));
        seated.for_each(|player| player.outbox.send(&frame));
    }

    /// Sends a spectator whatever is still on its way to it.
    pub(in crate::live) fn flush_feed(&mut self, role: Role) {
        if let Role::Spectator { key } = role {
            self.members.spectators.catch_up(key);
        }
    }

    /// Lets the sockets go whose token has ended, whose room has closed or whose seat is erased.
    /// The last of these are sent the result first.
    pub(super) fn dismiss(&mut self, context: &RoomContext) {
        let is_closed = self.room.is_closed();
        let players = &mut self.members.players;
        for player in players.extract_if(.., |it| is_closed || it.is_shut_out_of(&self.room)) {
            player.outbox.reply(&ServerMessage::Left);
        }
        if is_closed {
            let left = Frame::new(&ServerMessage::Left);
            std::mem::take(&mut self.members.spectators).outboxes().for_each(|it| it.send(&left));
        }
        if !players.iter().any(|player| self.room.is_erased(player.person)) {
            return;
        }
        let (room, state) = (&self.room, Frame::new(&ServerMessage::State(self.state(context))));
        for mut player in self.members.players.extract_if(.., |it| room.is_erased(it.person)) {
            player.send_state(self.code, room, &state);
            player.outbox.reply(&ServerMessage::Left);
        }
    }
}
