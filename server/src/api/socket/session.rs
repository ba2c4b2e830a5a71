//! What one socket's messages mean, and which of them it may send.

use std::sync::Arc;
use std::time::Instant;

use connect4_protocol::request::{Chat, Create, Frame, Join, Message, Quick, Rename, Wall, Watch};
use connect4_protocol::{ErrorCode, ErrorReply, OfferKind, RoomCode, ServerMessage};
use futures_util::future::join_all;
use tokio_tungstenite::tungstenite::Message as Received;

use super::cost::Unpaid;
use super::identity::Greeting;
use crate::api::app::App;
use crate::api::limits::price::{bytes, work};
use crate::api::limits::{Bucket, Opening, OwnGuesses, Rate, Reputation, Source, rate_limited};
use crate::cluster::Want;
use crate::domain::room::{Access, Action, Command, Pace, Refusal, TokenHash};
use crate::features::events::Ticket;
use crate::features::matchmaking::Seeker;
use crate::features::walls::Viewer;
use crate::live::{Standing, Terms, Visitor, in_time, parse_code};
use crate::secret;
use crate::ws::{Outbox, Reader};

/// A client that goes on sending through this many refusals is not listening to them.
const TOLERATED_REFUSALS: Rate = Rate::per_seconds(200, 60);

pub(super) struct Session<'a> {
    pub(super) app: &'a App,
    pub(super) source: Source,
    pub(super) outbox: &'a Arc<Outbox>,
    pub(super) visitor: Visitor,
    /// Present once the socket has said hello.
    pub(super) greeting: Option<Box<Greeting>>,
    /// Present once the socket has entered an event or follows one.
    pub(super) ticket: Option<Box<Ticket>>,
    /// The events in which the socket has made an entrant, and so may make no other.
    pub(super) entered: Vec<RoomCode>,
    /// Present once the socket has asked for a wall. It is boxed, since few ever do.
    pub(super) viewer: Option<Box<Viewer>>,
    /// Absent for a source that is free of the limits.
    reputation: Option<Arc<Reputation>>,
    pub(super) guesses: OwnGuesses,
    own_work: Bucket,
    messages: Bucket,
    refusals: Bucket,
    chat_lines: Bucket,
}

pub(super) struct Flooding;

impl<'a> Session<'a> {
    pub(super) fn new(app: &'a App, source: Source, outbox: &'a Arc<Outbox>) -> Self {
        let per_seat =
            if source.is_exempt() { usize::MAX } else { app.limits.options.sockets_per_seat };
        let reputation = Reputation::of(source, &app.limits);
        let standing = reputation.clone().map(|it| it as Arc<dyn Standing>);
        let visitor = Visitor::new(app.live.rooms.clone(), Arc::clone(outbox), per_seat, standing);
        let now = Instant::now();
        let [own_work, messages, refusals, chat_lines] = [Bucket::full(now); 4];
        Self {
            app,
            source,
            outbox,
            visitor,
            greeting: None,
            ticket: None,
            entered: Vec::new(),
            viewer: None,
            reputation,
            guesses: OwnGuesses::new(now),
            own_work,
            messages,
            refusals,
            chat_lines,
        }
    }

    pub(super) async fn handle(
        &mut self,
        received: Received,
        now: Instant,
    ) -> Result<(), Flooding> {
        let outcome = self.receive(received, now).await;
        Reader::pace(self.outbox).await;
        outcome
    }

    async fn receive(&mut self, received: Received, mut now: Instant) -> Result<(), Flooding> {
        let rate = self.app.limits.options.message_rate;
        let wait = if self.source.is_exempt() { None } else { self.messages.take(rate, now).err() };
        if wait.is_some() {
            self.refusals.take(TOLERATED_REFUSALS, now).map_err(|_| Flooding)?;
        }
        let length = received.len();
        let frame = match received {
            Received::Text(text) => Frame::decode(&text),
            Received::Binary(_) => {
                Err(ErrorReply::new(ErrorCode::BadMessage, "Send JSON in text frames, not binary."))
            }
            // The seat is seen to be free before the reply to this goes out.
            Received::Close(_) => {
                Box::pin(self.visitor.leave()).await;
                return Ok(());
            }
            Received::Ping(_) | Received::Pong(_) | Received::Frame(_) => {
                return self.pay(None, length, &mut now).await.map(drop);
            }
        };
        let (id, message) = match frame {
            Ok(Frame { id, message, in_room, .. }) => {
                (id, self.check_room(in_room).map(|()| message))
            }
            Err(error) => (error.id.clone(), Err(error)),
        };
        let paid =
            self.pay(message.as_ref().ok().filter(|_| wait.is_none()), length, &mut now).await?;
        let outcome = match (wait, paid.and(message)) {
            (Some(wait), _) => Err(rate_limited("You are sending messages too quickly.", wait)),
            (None, Ok(message)) if self.needs_player(&message) => {
                Box::pin(self.perform_as_player(message, now)).await
            }
            (None, Ok(message)) => in_time(self.perform(message, now)).await,
            (None, Err(error)) => Err(error),
        };
        if let Err(mut error) = outcome {
            error.id = id;
            self.app.metrics.count_refusal(error.code);
            self.answer(&ServerMessage::Error(error));
        }
        Ok(())
    }

    /// Charges the work of a message, or of a frame that will only be answered. Gives any refusal.
    async fn pay(
        &mut self,
        message: Option<&Message>,
        length: usize,
        now: &mut Instant,
    ) -> Result<Result<(), ErrorReply>, Flooding> {
        let (limits, source) = (&self.app.limits, self.source);
        if source.is_exempt() {
            return Ok(Ok(()));
        }
        let (price, unpaid) = message.map_or((work::LEAST, Unpaid::GoesOn), |it| self.price_of(it));
        let price = price + (length / work::BYTES_PER_UNIT) as u32;
        let Err(wait) = limits.work(source, &mut self.own_work, price) else { return Ok(Ok(())) };
        // At this pace, what a flood has left unread would hold its sockets for an hour.
        if self.outbox.is_lost() {
            return Err(Flooding);
        }
        let paid = Box::pin(limits.work_after(wait, source, &mut self.own_work, price)).await;
        // A flood must not show as slow moves in the metrics.
        *now = Instant::now();
        Ok(if unpaid == Unpaid::GoesOn { Ok(()) } else { paid })
    }

    /// Only this task moves the socket, so it is still in that room when the message is performed.
    fn check_room(&self, meant: Option<RoomCode>) -> Result<(), ErrorReply> {
        meant.map_or(Ok(()), |room| self.visitor.membership()?.check_is_in(room))
    }

    /// The match has no wildcard, so a new message does not compile until it is handled. Those
    /// that are not commands are boxed, so that a move does not pay for their size.
    pub(super) async fn perform(
        &mut self,
        message: Message,
        now: Instant,
    ) -> Result<(), ErrorReply> {
        let (action, game, ply) = match message {
            Message::Move(it) => (Action::Move { column: it.column }, it.game, it.ply),
            Message::Abort(it) => (Action::Abort, it.game, None),
            Message::Resign(it) => (Action::Resign, it.game, None),
            Message::Claim(it) => (Action::Claim, it.game, None),
            Message::Draw(it) => (Action::Offer(OfferKind::Draw), it.game, None),
            Message::Restart(it) => (Action::Offer(OfferKind::Restart), it.game, None),
            Message::Accept(it) => (Action::Accept(it.kind), it.game, it.ply),
            Message::Decline(it) => (Action::Decline { kind: it.kind, by: it.by }, it.game, None),
            Message::Cancel(_) => (Action::Cancel, None, None),
            Message::Hello(hello) => return Box::pin(self.hello(hello)).await,
            Message::Rename(rename) => return Box::pin(self.rename(rename, now)).await,
            Message::Create(create) => return Box::pin(self.create(create)).await,
            Message::Join(join) => return Box::pin(self.join(join)).await,
            Message::Watch(watch) => return Box::pin(self.watch(watch)).await,
            Message::Quick(quick) => return Box::pin(self.quick(quick)).await,
            Message::Chat(chat) => return Box::pin(self.chat(chat, now)).await,
            Message::Lobby(_) => return Box::pin(self.follow_lobby()).await,
            Message::Wall(wall) => return Box::pin(self.follow_rooms(wall)).await,
            Message::Enter(enter) => return Box::pin(self.enter(enter)).await,
            Message::Pause(pause) => return Box::pin(self.pause(pause.paused)).await,
            Message::Follow(follow) => return Box::pin(self.follow(follow)).await,
            Message::Leave(_) => return Box::pin(self.leave()).await,
            Message::Ping(_) => {
                self.answer(&ServerMessage::Pong);
                return Ok(());
            }
        };
        let is_limited = !self.source.is_exempt();
        let command = self.admit_command(Command { action, game, ply, is_limited })?;
        self.visitor.membership()?.command(command).await?;
        if matches!(action, Action::Move { .. }) {
            self.app.metrics.moves.inc();
            self.app.metrics.move_seconds.observe(now.elapsed().as_secs_f64());
        }
        Ok(())
    }

    async fn create(&mut self, create: Create) -> Result<(), ErrorReply> {
        let terms = Terms {
            host: create.name.unwrap_or_default(),
            access: if create.public == Some(true) { Access::Public } else { Access::Private },
            pace: if create.patient == Some(true) { Pace::Patient } else { Pace::of(create.clock) },
        };
        let opening = self.app.limits.room_opening();
        let may_open = self.may_open(&opening);
        match create.new_token {
            Some(token) => self.visitor.create_once(&terms, token, may_open).await?,
            None => {
                may_open()?;
                self.visitor.create(&terms, secret::new_token()?, None).await?;
            }
        }
        self.charge_for_room();
        Ok(())
    }

    async fn join(&mut self, join: Join) -> Result<(), ErrorReply> {
        let (App { live, limits, .. }, source, visitor) =
            (self.app, self.source, &mut self.visitor);
        let guess = limits.guess(source, &join.room).by(&self.guesses).with(join.token.as_ref());
        let room = async { live.rooms.open(parse_code(&join.room)?).await };
        if let Some(token) = join.token.clone() {
            // One person's wrong guesses must not lock their neighbours out of running games.
            let resumed = async { visitor.resume(&room.await?, token).await };
            return guess.count(resumed.await);
        }
        let token = join.new_token.map_or_else(secret::new_token, Ok)?;
        let may_guess = guess.check();
        if !visitor.is_a_player() {
            may_guess.clone()?;
        }
        let joined = async {
            let room = room.await?;
            let has_seat = visitor.has_seat_in(&room);
            if !has_seat {
                may_guess?;
                if join.only_resume == Some(true) {
                    return Err(Refusal::NoSeat.into());
                }
            }
            let is_new = !has_seat && room.holder_of(TokenHash::of(&token)).is_none();
            if is_new {
                limits.check_may_store(source)?;
            }
            visitor.join(&room, (join.name.unwrap_or_default(), token), None).await.map(|()| is_new)
        };
        if guess.count(joined.await)? {
            self.charge_for_room();
        }
        Ok(())
    }

    async fn watch(&mut self, watch: Watch) -> Result<(), ErrorReply> {
        let App { live, limits, .. } = self.app;
        let room = async { live.rooms.open(parse_code(&watch.room)?).await };
        let room = limits.guess(self.source, &watch.room).by(&self.guesses).look_up(room).await?;
        self.visitor.watch(&room, watch.name.unwrap_or_default())
    }

    async fn quick(&mut self, quick: Quick) -> Result<(), ErrorReply> {
        let token = quick.new_token.as_ref().map(TokenHash::of);
        let seat = self.visitor.playing_in().zip(token).and_then(|(room, it)| room.holder_of(it));
        if let (Some(reputation), None) = (&self.reputation, seat) {
            self.visitor.judge_departure();
            reputation.check_may_seek()?;
            self.app.limits.check_may_store(self.source)?;
        }
        let pool = self.reputation.as_ref().and_then(|reputation| reputation.pool());
        let want = Want { clock: quick.clock, pool };
        let seeker =
            Seeker { name: quick.name.unwrap_or_default(), want, new_token: quick.new_token };
        let opening = self.app.limits.room_opening();
        let may_open = self.may_open(&opening);
        self.app.matchmaker.quick(&mut self.visitor, seeker, may_open).await?;
        self.charge_for_room();
        Ok(())
    }

    async fn chat(&mut self, chat: Chat, now: Instant) -> Result<(), ErrorReply> {
        self.visitor.membership()?.check_may_chat()?;
        self.take_turn_to_speak("You are chatting too quickly.", now)?;
        // A spectator's line is not stored.
        if self.visitor.playing_in().is_some() {
            self.app.limits.store(self.source, bytes::line(chat.text.as_str().len()))?;
        }
        self.visitor.membership()?.say(chat.text, chat.line_id).await
    }

    /// A name can carry a message too, so it changes no faster than lines come.
    async fn rename(&mut self, rename: Rename, now: Instant) -> Result<(), ErrorReply> {
        self.visitor.membership()?;
        self.take_turn_to_speak("You are changing your name too quickly.", now)?;
        self.visitor.membership()?.rename(&rename.name).await
    }

    fn take_turn_to_speak(
        &mut self,
        refusal: &'static str,
        now: Instant,
    ) -> Result<(), ErrorReply> {
        if self.source.is_exempt() {
            return Ok(());
        }
        let taken = self.chat_lines.take(self.app.limits.options.chat_rate, now);
        taken.map_err(|wait| rate_limited(refusal, wait))
    }

    async fn follow_lobby(&mut self) -> Result<(), ErrorReply> {
        self.visitor.keep_until_entry(self.app.lobby.subscribe(self.outbox).await?);
        Ok(())
    }

    /// Each code is a guess of its own. If any lookup fails, the wall stays as it was.
    async fn follow_rooms(&mut self, wall: Wall) -> Result<(), ErrorReply> {
        let (App { live, limits, walls, .. }, source) = (self.app, self.source);
        let viewer = &**self.viewer.get_or_insert_with(|| Box::new(walls.admit(self.outbox)));
        let guesses = &self.guesses;
        let lookups = wall.rooms.iter().map(|typed| async move {
            let code = parse_code(typed);
            if let Some(room) = code.as_ref().ok().and_then(|&code| viewer.followed(code)) {
                return Ok(Some(room));
            }
            let guess = limits.guess(source, typed).by(guesses);
            match guess.look_up(async { live.rooms.open(code?).await }).await {
                Err(ErrorReply { code: ErrorCode::NoRoom, .. }) => Ok(None),
                outcome => outcome.map(Some),
            }
        });
        let rooms: Result<Vec<_>, _> = join_all(lookups).await.into_iter().collect();
        viewer.follow(&rooms?);
        Ok(())
    }

    async fn leave(&mut self) -> Result<(), ErrorReply> {
        self.visitor.leave().await;
        self.answer(&ServerMessage::Left);
        Ok(())
    }

    fn may_open<'b>(
        &self,
        opening: &'b Opening<'a>,
    ) -> impl Fn() -> Result<(), ErrorReply> + use<'a, 'b> {
        let (app, source) = (self.app, self.source);
        move || app.limits.admit_room(source, opening, || app.live.rooms.stored())
    }

    /// A client may take any answer to mean that it has seen everything before it.
    pub(super) fn answer(&self, message: &ServerMessage) {
        self.visitor.catch_up();
        self.viewer.iter().for_each(|viewer| viewer.catch_up());
        self.outbox.reply(message);
    }
}
