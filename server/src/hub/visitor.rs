//! The ways in which a socket gets into a room. Each leaves it where it was if refused.

use std::sync::Arc;

use connect4_protocol::{ErrorCode, ErrorReply, Name, TimeControl, Token};
use jiff::Timestamp;

use super::Hub;
use super::live_room::LiveRoom;
use super::lobby::Subscription;
use super::membership::{Membership, Pass};
use crate::limits::{TRY_AGAIN, rate_limited};
use crate::room::{Access, Command, Occupant, Person, Refusal, Room, TokenHash};
use crate::secret;
use crate::socket::Outbox;

/// A socket, as the hub knows it.
pub(crate) struct Visitor {
    hub: Arc<Hub>,
    outbox: Arc<Outbox>,
    membership: Option<Membership>,
    lobby: Option<Subscription>,
    sockets_per_seat: usize,
}

impl Visitor {
    pub(crate) fn new(hub: Arc<Hub>, outbox: Arc<Outbox>, sockets_per_seat: usize) -> Self {
        Self { hub, outbox, membership: None, lobby: None, sockets_per_seat }
    }

    pub(crate) async fn create(
        &mut self,
        name: Name,
        clock: Option<TimeControl>,
        access: Access,
    ) -> Result<(), ErrorReply> {
        let token = secret::new_token()?;
        let host = Occupant::new(name, TokenHash::of(&token));
        let room = self.hub.create(Room::open(host, access, clock, Timestamp::now())).await?;
        self.enter(&room, Pass::Seat(Person::Host, token), true);
        Ok(())
    }

    pub(crate) async fn join(
        &mut self,
        code: &str,
        name: Name,
        new_token: Option<Token>,
    ) -> Result<(), ErrorReply> {
        let token = new_token.map_or_else(secret::new_token, Ok)?;
        let room = self.hub.find(code).await?;
        self.take_seat(&room, name, token, false).await
    }

    pub(crate) async fn resume(&mut self, code: &str, token: Token) -> Result<(), ErrorReply> {
        let room = self.hub.find(code).await?;
        let holder = || room.inner.lock().room.holder_of(TokenHash::of(&token));
        if holder().is_none() {
            // The join that made this token may be in doubt.
            room.settle().await?;
        }
        let person = holder().ok_or(Refusal::BadToken)?;
        self.check_seat_has_room(&room, person)?;
        self.enter(&room, Pass::Seat(person, token), false);
        Ok(())
    }

    pub(crate) async fn watch(&mut self, code: &str, name: Name) -> Result<(), ErrorReply> {
        let room = self.hub.find(code).await?;
        self.enter(&room, Pass::Spectator(name), false);
        Ok(())
    }

    /// `may_open` is asked only if there is nobody to meet.
    pub(crate) async fn quick(
        &mut self,
        name: Name,
        clock: Option<TimeControl>,
        may_open: impl FnOnce() -> Result<(), ErrorReply>,
    ) -> Result<(), ErrorReply> {
        let hub = Arc::clone(&self.hub);
        let matchmaking = hub.begin_matchmaking(clock).await?;
        for &code in &matchmaking.candidates {
            if self.membership.as_ref().is_some_and(|it| it.is_playing_in(code)) {
                continue;
            }
            let seated = match hub.open(code).await {
                Ok(room) => self.take_seat(&room, name.clone(), secret::new_token()?, true).await,
                Err(error) => Err(error),
            };
            match seated {
                Err(ErrorReply { code: ErrorCode::RoomFull | ErrorCode::NoRoom, .. }) => {}
                seated => return seated,
            }
        }
        may_open()?;
        self.create(name, clock, Access::Quick).await?;
        // The next in line may be on another node, and must find this room.
        hub.share_presence().await;
        Ok(())
    }

    pub(crate) async fn command(&self, command: Command) -> Result<(), ErrorReply> {
        self.membership()?.command(command).await
    }

    pub(crate) async fn follow_lobby(&mut self) -> Result<(), ErrorReply> {
        self.lobby = Some(self.hub.subscribe_to_lobby(&self.outbox).await?);
        Ok(())
    }

    /// Afterwards no node pairs anyone with this socket.
    pub(crate) async fn leave(&mut self) {
        self.catch_up();
        if self.membership.take().is_some() {
            self.hub.share_presence().await;
        }
    }

    pub(crate) fn catch_up(&self) {
        self.membership.iter().for_each(Membership::catch_up);
    }

    pub(crate) fn membership(&self) -> Result<&Membership, ErrorReply> {
        let outside =
            || ErrorReply::new(ErrorCode::NotInRoom, "Create, join or watch a room first.");
        self.membership.as_ref().ok_or_else(outside)
    }

    /// Takes seat 2, or the seat that `token` holds already: a join can be repeated.
    async fn take_seat(
        &mut self,
        room: &Arc<LiveRoom>,
        name: Name,
        token: Token,
        needs_host: bool,
    ) -> Result<(), ErrorReply> {
        let hash = TokenHash::of(&token);
        let applied = room.change(|room, moment| match room.holder_of(hash) {
            Some(_) => Ok(None),
            None if needs_host && !moment.presence.is_connected(Person::Host) => {
                Err(Refusal::RoomFull)
            }
            None => room.admit(Occupant::new(name.clone(), hash)).map(Some),
        });
        let applied = applied.await?;
        let person = room.inner.lock().room.holder_of(hash).ok_or(Refusal::BadToken)?;
        if !applied.changed {
            self.check_seat_has_room(room, person)?;
        }
        self.enter(room, Pass::Seat(person, token), applied.changed);
        Ok(())
    }

    /// Players are written to without a pause, so one seat must not become a crowd.
    fn check_seat_has_room(&self, room: &LiveRoom, person: Person) -> Result<(), ErrorReply> {
        let players = &room.inner.lock().players;
        let others = players
            .iter()
            .filter(|it| it.person == person && !Arc::ptr_eq(&it.outbox, &self.outbox));
        if others.count() >= self.sockets_per_seat {
            return Err(rate_limited("This seat is open in too many places.", TRY_AGAIN));
        }
        Ok(())
    }

    fn enter(&mut self, room: &Arc<LiveRoom>, pass: Pass, room_changed: bool) {
        self.lobby = None;
        Membership::enter(&mut self.membership, room, &self.outbox, pass, room_changed);
    }
}
