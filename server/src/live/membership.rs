//! One socket's stay in one room.

use std::sync::Arc;

use connect4_protocol::{ChatLine, ChatText, ErrorCode, ErrorReply, Name, RoomCode};

use super::LiveRoom;
use super::state::Role;
use crate::domain::conversation::Line;
use crate::domain::moderation::Place;
use crate::domain::player::PlayerId;
use crate::domain::room::{Command, Person, Refusal, TokenHash};
use crate::ws::Outbox;

/// Dropping it leaves the room, whatever ends the socket's task.
pub(crate) struct Membership {
    pub(super) room: Arc<LiveRoom>,
    pub(super) outbox: Arc<Outbox>,
    pub(super) role: Role,
    /// What a player has come to their seat with.
    pub(super) token: TokenHash,
    /// What a spectator's lines are signed with.
    pub(super) name: Option<Name>,
}

impl Membership {
    pub(crate) async fn command(&self, command: Command) -> Result<(), ErrorReply> {
        self.room.command((self.person()?, self.token, &self.outbox), command).await
    }

    pub(crate) async fn rename(&self, name: &Name) -> Result<(), ErrorReply> {
        let person = self.person()?;
        if self.room.read(|live| live.room().hosting().is_some()) {
            return Err(Refusal::NotInAnEvent.into());
        }
        let is_typed = !self.room.policy().generates_names;
        self.room.edit(|room, _| room.rename(person, name).filter(|_| is_typed)).await
    }

    /// Its place and whose that is, unless it only watches.
    pub(crate) fn seat(&self) -> Option<(Place, Option<PlayerId>)> {
        let person = self.person().ok()?;
        Some((Place::of(self.room.code(), person), self.room.player_of(person)))
    }

    /// The players of its seat and of the other, if both have one.
    pub(crate) fn players(&self) -> Option<(PlayerId, PlayerId)> {
        let person = self.person().ok()?;
        self.room.player_of(person).zip(self.room.player_of(person.other()))
    }

    /// How many sockets on this node are in the room.
    pub(crate) fn listeners(&self) -> u32 {
        self.room.read(|it| it.members.players.len() as u32 + it.members.spectators.count())
    }

    pub(crate) fn check_is_in(&self, room: RoomCode) -> Result<(), ErrorReply> {
        let has_moved = || ErrorReply::new(ErrorCode::Stale, "That was meant for another room.");
        (self.room.code() == room).then_some(()).ok_or_else(has_moved)
    }

    pub(crate) fn check_may_chat(&self) -> Result<(), ErrorReply> {
        let is_off = || ErrorReply::new(ErrorCode::NotAllowed, "Chat is off here.");
        self.room.policy().has_chat.then_some(()).ok_or_else(is_off)
    }

    /// A player's line is stored first. A spectator's is only passed on.
    pub(crate) async fn say(
        &self,
        text: ChatText,
        id: Option<i64>,
        is_withheld: bool,
    ) -> Result<(), ErrorReply> {
        if let Role::Player(by) = self.role {
            return self.room.say(Line { by, id, text, is_withheld }).await;
        }
        let line = ChatLine { name: self.name.clone().unwrap_or_default(), seat: None, text };
        let context = self.room.context();
        context.health.ask_to_read(context.cluster.relay(self.room.code(), &line)).await?;
        self.room.update(|live| {
            live.relay(line);
            live.flush_feed(self.role);
        });
        Ok(())
    }

    /// False once the room has closed, the seat has been erased or its token has ended.
    pub(super) fn lasts(&self) -> bool {
        self.room.read(|live| {
            let is_shut_out = |person| live.room().has_ended_token(person, || self.token);
            live.keeps(self.role) && !matches!(self.role, Role::Player(it) if is_shut_out(it))
        })
    }

    fn person(&self) -> Result<Person, ErrorReply> {
        match self.role {
            Role::Player(person) => Ok(person),
            Role::Spectator { .. } => {
                Err(ErrorReply::new(ErrorCode::NotAPlayer, "Spectators cannot do that."))
            }
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.room.update(|live| {
            live.judge_departure(&self.outbox, self.room.context());
            live.remove(&self.outbox, self.role);
        });
    }
}
