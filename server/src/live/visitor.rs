//! The ways in which a socket gets into a room. Each leaves it where it was if refused.

use std::any::Any;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorCode, ErrorReply, First, Name, RoomCode, Rules, Status, Token};

use super::live_room::Committed;
use super::membership::Membership;
use super::state::{LiveState, Pass, Role};
use super::{LiveRoom, Rooms, Standing};
use crate::domain::names;
use crate::domain::player::{Identity, PlayerId};
use crate::domain::rating::Kind;
use crate::domain::room::{
    Access, Action, Command, Invitee, Moment, Occupant, Pace, Person, Refusal, Room, TokenHash,
};
use crate::secret;

use crate::ws::Outbox;

/// A code is taken only by chance, or by a room that the same token made and cancelled.
const CODES_PER_TOKEN: usize = 8;
const PATIENCE_FOR_OTHER_NODES: Duration = Duration::from_secs(1);

/// A socket, as the rooms know it.
pub(crate) struct Visitor {
    rooms: Rooms,
    outbox: Arc<Outbox>,
    /// Players are written to without a pause, so one seat must not become a crowd.
    sockets_per_seat: usize,
    standing: Option<Arc<dyn Standing>>,
    /// Present once the socket has said hello.
    identity: Option<Box<Identity>>,
    membership: Option<Membership>,
    kept_until_entry: Option<Box<dyn Any + Send + Sync>>,
}

/// What a new room is to be like.
pub(crate) struct Terms {
    pub(crate) host: Name,
    pub(crate) access: Access,
    pub(crate) pace: Pace,
    pub(crate) rules: Rules,
    pub(crate) first: First,
    pub(crate) invitee: Option<Invitee>,
    pub(crate) is_rated: bool,
}

impl Visitor {
    pub(crate) fn new(
        rooms: Rooms,
        outbox: Arc<Outbox>,
        sockets_per_seat: usize,
        standing: Option<Arc<dyn Standing>>,
    ) -> Self {
        Self {
            rooms,
            outbox,
            sockets_per_seat,
            standing,
            identity: None,
            membership: None,
            kept_until_entry: None,
        }
    }

    /// The seats that it takes or resumes from now on are this player's.
    pub(crate) fn identify(&mut self, identity: Option<Identity>) {
        self.identity = identity.map(Box::new);
    }

    pub(crate) fn identity(&self) -> Option<Identity> {
        self.identity.as_deref().copied()
    }

    pub(crate) fn player(&self) -> Option<PlayerId> {
        self.identity().map(|identity| identity.key.player())
    }

    /// Among whom it is rated, if it asks for a rated game.
    pub(crate) fn rated_among(&self, is_wanted: Option<bool>) -> Result<Option<Kind>, Refusal> {
        let kind = self.identity().map(|it| Kind::of(it.is_bot)).ok_or(Refusal::RatedNeedsKey);
        (is_wanted == Some(true)).then_some(kind).transpose()
    }

    /// Whether its player has a seat in the room, on whatever device.
    pub(crate) fn has_seat_in(&self, room: &LiveRoom) -> bool {
        self.player().is_some_and(|player| room.person_of(player).is_some())
    }

    /// Opens a room under a fresh code.
    pub(crate) async fn create(
        &mut self,
        terms: &Terms,
        token: Token,
    ) -> Result<RoomCode, ErrorReply> {
        loop {
            let code = secret::new_room_code()?;
            if self.create_at(code, terms, &token).await? {
                return Ok(code);
            }
        }
    }

    /// Opens the one room that `token` stands for, or returns to it. `may_open` is asked only if
    /// the room is new.
    pub(crate) async fn create_once(
        &mut self,
        terms: &Terms,
        token: Token,
        may_open: impl Fn() -> Result<(), ErrorReply>,
    ) -> Result<(), ErrorReply> {
        let hash = TokenHash::of(&token);
        for code in hash.room_codes().take(CODES_PER_TOKEN) {
            let mut found = self.rooms.find(code).await?;
            if found.is_none() {
                may_open()?;
                if self.create_at(code, terms, &token).await? {
                    return Ok(());
                }
                found = self.rooms.find(code).await?;
            }
            if let Some(room) = found.filter(|room| room.holder_of(hash).is_some()) {
                return self.resume(&room, token).await;
            }
        }
        let cause = "`new_token` has made too many rooms. Make a new one for each.";
        Err(ErrorReply::new(ErrorCode::BadMessage, cause))
    }

    /// Takes the free seat, or the seat that `token` or the player holds already.
    pub(crate) async fn join(
        &mut self,
        room: &Arc<LiveRoom>,
        name: &Name,
        token: Token,
    ) -> Result<(), ErrorReply> {
        let player = self.player();
        let is_new = |room: &Room, _: &Moment| player.and_then(|it| room.person_of(it)).is_none();
        let is_guest = self.become_guest(room, name, &token, is_new).await?;
        if is_guest { Ok(()) } else { self.return_to(room, token).await }
    }

    /// Takes seat 2 if the host is connected, and says whether it has.
    pub(crate) async fn meet_host(
        &mut self,
        room: &Arc<LiveRoom>,
        name: &Name,
        token: &Token,
    ) -> Result<bool, ErrorReply> {
        self.become_guest(room, name, token, |_, now| now.presence.is_connected(Person::Host)).await
    }

    /// Takes the seat that `token` holds.
    pub(crate) async fn resume(
        &mut self,
        room: &Arc<LiveRoom>,
        token: Token,
    ) -> Result<(), ErrorReply> {
        let hash = TokenHash::of(&token);
        if room.holder_of(hash).is_none() {
            // The join that made this token may be in doubt.
            room.settle().await?;
        }
        let person = room.holder_of(hash).ok_or(Refusal::BadToken)?;
        if let Some(identity) = &self.identity {
            room.greet(person, identity, hash, Some(person)).await?;
        }
        let (others, is_owed_time) = room.read(|live| {
            let others = live.members.sockets_of(person).filter(|it| !it.is(&self.outbox));
            let moment = live.members.moment(room.context(), Some(person));
            (others.count(), live.room().welcome_back(person, &moment).is_some())
        });
        if others >= self.sockets_per_seat {
            return Err(Refusal::SeatIsCrowded.into());
        }
        let welcome =
            room.change(Some(person), |room, moment| Ok(room.welcome_back(person, moment)));
        let committed = if is_owed_time { Some(welcome.await?) } else { None };
        self.enter(room, self.pass(person, token), None, committed)
    }

    /// Takes a seat that an event has reserved.
    pub(crate) async fn take_reserved_seat(
        &mut self,
        code: RoomCode,
        token: Token,
    ) -> Result<(), ErrorReply> {
        // The event can learn of a result before the room does, and the socket must be shown it.
        if let Some(last) = self.playing_in().filter(|it| it.state().status == Status::Playing) {
            let _ = last.settle().await;
        }
        let room = self.rooms.open(code).await?;
        if room.read(|live| live.room().asking_for_ratings().is_some()) {
            room.edit(|room, _| room.asking_for_ratings()).await?;
        }
        self.return_to(&room, token).await
    }

    pub(crate) fn watch(&mut self, room: &Arc<LiveRoom>, name: Name) -> Result<(), ErrorReply> {
        let name = if room.policy().generates_names { self.generated_name(None) } else { name };
        self.enter(room, Pass::Spectator, Some(name), None)
    }

    /// Closes a waiting room of this visitor's on the way to another, so with no `left` to it.
    pub(crate) async fn give_up(&mut self, room: &Arc<LiveRoom>) -> Result<(), ErrorReply> {
        let cancel = Command::new(Action::Cancel);
        let committed = room.change(None, |room, moment| room.apply(Person::Host, cancel, moment));
        let committed = committed.await?;
        self.membership.take_if(|membership| Arc::ptr_eq(&membership.room, room));
        committed.publish(|_| ());
        room.delete_lines_of_erased().await
    }

    /// Afterwards no node pairs anyone with this socket.
    pub(crate) async fn leave(&mut self) {
        self.catch_up();
        if self.membership.take().is_some() {
            // A failure is tried again in the background, so it is not worth a long wait.
            let context = self.rooms.context();
            let flush = context.health.ask(context.cluster.flush());
            let _ = tokio::time::timeout(PATIENCE_FOR_OTHER_NODES, flush).await;
        }
    }

    /// Records a walk-out now, if leaving the present room would be one.
    pub(crate) fn judge_departure(&self) {
        if let Some(Membership { room, .. }) = &self.membership {
            room.update(|live| live.judge_departure(&self.outbox, room.context()));
        }
    }

    /// Holds on to something, such as a subscription, that must end as the next room is entered.
    pub(crate) fn keep_until_entry(&mut self, kept: impl Any + Send + Sync) {
        self.kept_until_entry = Some(Box::new(kept));
    }

    /// Sends a spectator whatever is still on its way to it.
    pub(crate) fn catch_up(&self) {
        if let Some(Membership { room, role: role @ Role::Spectator { .. }, .. }) = &self.membership
        {
            room.update(|live| live.flush_feed(*role));
        }
    }

    pub(crate) fn membership(&self) -> Result<&Membership, ErrorReply> {
        let outside =
            || ErrorReply::new(ErrorCode::NotInRoom, "Create, join or watch a room first.");
        self.membership.as_ref().filter(|it| it.lasts()).ok_or_else(outside)
    }

    /// The room in which this socket holds a seat.
    pub(crate) fn playing_in(&self) -> Option<&Arc<LiveRoom>> {
        let membership = self.membership().ok()?;
        matches!(membership.role, Role::Player(_)).then_some(&membership.room)
    }

    /// Says whether the code was free.
    async fn create_at(
        &mut self,
        code: RoomCode,
        terms: &Terms,
        token: &Token,
    ) -> Result<bool, ErrorReply> {
        let host = self.occupant(&terms.host, None, TokenHash::of(token));
        let room = Room::open(host, terms.access, terms.pace, self.rooms.context().clock.date());
        let room =
            room.under(terms.rules, terms.first).kept_for(terms.invitee).rated_if(terms.is_rated);
        let Some(room) = self.rooms.create(code, room).await? else { return Ok(false) };
        self.enter(&room, self.pass(Person::Host, token.clone()), None, None).map(|()| true)
    }

    /// Says false if `token` has a seat here already, or the room is not `wanted`.
    async fn become_guest(
        &mut self,
        room: &Arc<LiveRoom>,
        name: &Name,
        token: &Token,
        wanted: impl Fn(&Room, &Moment) -> bool,
    ) -> Result<bool, ErrorReply> {
        let hash = TokenHash::of(token);
        let admit = |room: &Room, moment: &Moment| {
            let guest = || self.occupant(name, room.name_of(Person::Host), hash);
            let is_new = room.holder_of(hash).is_none() && wanted(room, moment);
            is_new.then(|| room.admit(guest(), moment)).transpose()
        };
        let committed = room.change(None, admit).await?;
        if !committed.is_change() {
            return Ok(false);
        }
        self.enter(room, self.pass(Person::Guest, token.clone()), None, Some(committed))
            .map(|()| true)
    }

    /// Takes the seat that `token` holds or else the player's, which is made to take their key's token.
    async fn return_to(
        &mut self,
        room: &Arc<LiveRoom>,
        mut token: Token,
    ) -> Result<(), ErrorReply> {
        if let (None, Some(identity)) = (room.holder_of(TokenHash::of(&token)), &self.identity) {
            token = identity.key.token_for(room.code());
            let hash = TokenHash::of(&token);
            if room.holder_of(hash).is_none() {
                let person = room.person_of(identity.key.player()).ok_or(Refusal::NoSeat)?;
                room.greet(person, identity, hash, Some(person)).await?;
            }
        }
        self.resume(room, token).await
    }

    fn occupant(&self, typed: &Name, opponent: Option<&Name>, token: TokenHash) -> Occupant {
        let generates_names = self.rooms.context().settings.policy.generates_names;
        let name = if generates_names { self.generated_name(opponent) } else { typed.clone() };
        Occupant::new(name, token).owned_by(self.identity.as_deref())
    }

    pub(crate) fn generated_name(&self, opponent: Option<&Name>) -> Name {
        let seed = match &self.identity {
            Some(identity) => names::seed_of(identity.key.player()),
            None => RandomState::new().hash_one(()) as u16,
        };
        names::generate(seed, opponent)
    }

    fn pass(&self, person: Person, token: Token) -> Pass {
        Pass::Seat(person, token, self.standing.clone())
    }

    /// Moves the socket into `room`, in the same step that publishes `committed`.
    fn enter(
        &mut self,
        room: &Arc<LiveRoom>,
        pass: Pass,
        name: Option<Name>,
        committed: Option<Committed<'_>>,
    ) -> Result<(), ErrorReply> {
        room.check_open()?;
        self.kept_until_entry = None;
        self.membership.take_if(|membership| !Arc::ptr_eq(&membership.room, room));
        let token = match &pass {
            Pass::Seat(_, token, _) => TokenHash::of(token),
            Pass::Spectator => TokenHash::OF_NOBODY,
        };
        let admit = |live: &mut LiveState| {
            // Within one room, going and coming are one step, so nobody sees the seat flicker.
            if let Some(membership) = &self.membership {
                if let Pass::Spectator = pass {
                    live.judge_departure(&self.outbox, room.context());
                }
                live.remove(&self.outbox, membership.role);
            }
            live.admit(&self.outbox, pass, room.context())
        };
        let role = match committed {
            Some(committed) => committed.publish(admit),
            None => room.update(admit),
        };
        match &mut self.membership {
            Some(it) => (it.role, it.token, it.name) = (role, token, name),
            None => {
                let (room, outbox) = (Arc::clone(room), Arc::clone(&self.outbox));
                self.membership = Some(Membership { room, outbox, role, token, name });
            }
        }
        room.keep_alive();
        Ok(())
    }
}
