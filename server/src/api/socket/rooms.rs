//! A socket's ways into and out of rooms, and what it says there.

use std::time::Instant;

use connect4_protocol::request::{Chat, Create, Join, Quick, Rename, Wall, Watch};
use connect4_protocol::{Apart, ErrorCode, ErrorReply, ServerMessage, Status};
use futures_util::future::{OptionFuture, join_all};

use super::session::Session;
use crate::api::app::App;
use crate::api::limits::price::bytes;
use crate::api::limits::rate_limited;
use crate::cluster::Want;
use crate::domain::room::{Access, Pace, Person, Refusal, TokenHash};
use crate::domain::time::millis;
use crate::features::challenges::Permit;
use crate::live::{Standing, Terms, parse_code};
use crate::secret;

impl<'a> Session<'a> {
    pub(super) async fn create(&mut self, create: Create) -> Result<(), ErrorReply> {
        if create.public == Some(true) {
            self.check_is_free_to("open a public game")?;
        }
        let is_rated = self.visitor.rated_among(create.rated)?.is_some();
        let host = self.visitor.player();
        let permit = create.opponent.as_deref().map(|it| self.app.challenges.permit(host, it));
        let permit = OptionFuture::from(permit).await.transpose()?;
        let terms = Terms {
            invitee: permit.as_ref().map(|permit| permit.invitee),
            host: self.name_for(create.name),
            access: if create.public == Some(true) { Access::Public } else { Access::Private },
            pace: if create.patient == Some(true) {
                Pace::Patient(create.days)
            } else {
                Pace::of(create.clock)
            },
            rules: create.rules.unwrap_or_default(),
            first: create.first.unwrap_or_default(),
            is_rated,
        };
        let has_a_place = self.may_open();
        let may_open = || has_a_place().and_then(|()| permit.as_ref().map_or(Ok(()), Permit::take));
        match create.new_token {
            Some(token) => self.visitor.create_once(&terms, token, &may_open).await?,
            None => {
                may_open()?;
                self.visitor.create(&terms, secret::new_token()?).await?;
            }
        }
        self.charge_for_room();
        Ok(())
    }

    pub(super) async fn join(&mut self, join: Join) -> Result<(), ErrorReply> {
        let (name, is_free) =
            (self.name_for(join.name), self.check_is_free_to("join a public game"));
        let (App { live, limits, challenges, .. }, source, visitor) =
            (self.app, self.source(), &mut self.visitor);
        let guess = limits.guess(source, &join.room).by(&self.guesses).with(join.token.as_ref());
        let room = async { live.rooms.open(parse_code(&join.room)?).await };
        if let Some(token) = join.token.clone() {
            // One person's wrong guesses must not lock their neighbours out of running games.
            let resumed = async { visitor.resume(&room.await?, token).await };
            return guess.count(resumed.await);
        }
        let token = join.new_token.map_or_else(secret::new_token, Ok)?;
        let may_guess = guess.check();
        if visitor.identity().is_none() {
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
            if is_new && room.is_listed() && room.state().status == Status::Waiting {
                is_free?;
                let host = room.player_of(Person::Host);
                challenges.refusal_for_block(visitor.player(), host).await?.map_or(Ok(()), Err)?;
            }
            visitor.join(&room, &name, token).await.map(|()| is_new)
        };
        if guess.count(joined.await)? {
            self.charge_for_room();
        }
        Ok(())
    }

    pub(super) async fn watch(&mut self, watch: Watch) -> Result<(), ErrorReply> {
        let App { live, limits, .. } = self.app;
        let room = async { live.rooms.open(parse_code(&watch.room)?).await };
        let room = limits.guess(self.source(), &watch.room).by(&self.guesses).look_up(room).await?;
        self.visitor.watch(&room, watch.name.unwrap_or_default())
    }

    pub(super) async fn quick(&mut self, quick: Quick) -> Result<(), ErrorReply> {
        let rated_among = self.visitor.rated_among(quick.rated)?;
        let token = quick.new_token.as_ref().map(TokenHash::of);
        let seat = self.visitor.playing_in().zip(token).and_then(|(room, it)| room.holder_of(it));
        if seat.is_none_or(|_| self.waits()) {
            self.check_is_free_to("use quick match")?;
        }
        if let (Some(reputation), None) = (&self.reputation, seat) {
            self.visitor.judge_departure();
            reputation.check_may_seek()?;
            self.app.limits.check_may_store(self.source())?;
        }
        let pool = self.reputation.as_ref().and_then(|reputation| reputation.pool());
        let want =
            Want { clock: quick.clock, rules: quick.rules.unwrap_or_default(), rated_among, pool };
        let (App { matchmaker, challenges, .. }, name) = (self.app, self.name_for(quick.name));
        let (may_open, guest) = (self.may_open(), self.visitor.player());
        let may_meet = move |host| async move {
            challenges.refusal_for_block(guest, host).await.map(|refusal| refusal.is_none())
        };
        let token = quick.new_token;
        matchmaker.quick(&mut self.visitor, name, want, token, may_meet, &may_open).await?;
        self.charge_for_room();
        if let Some(time) =
            self.reputation.as_ref().and_then(|it| it.time_apart()).filter(|_| self.waits())
        {
            self.answer(&ServerMessage::Apart(Apart { in_ms: millis(time) }));
        }
        Ok(())
    }

    pub(super) async fn chat(&mut self, chat: Chat, now: Instant) -> Result<(), ErrorReply> {
        self.visitor.membership()?.check_may_chat()?;
        self.take_turn_to_speak("You are chatting too quickly.", now)?;
        let looked_up = self.look_up_speakers_restriction().await;
        self.check_is_free_to("chat")?;
        // A spectator's line is not stored, so it needs no store.
        if self.visitor.playing_in().is_some() {
            looked_up?;
            self.app.limits.store(self.source(), bytes::line(chat.text.as_str().len()))?;
        }
        let (membership, mut is_withheld) = (self.visitor.membership()?, false);
        if let Some((own, other)) = membership.players() {
            is_withheld = self.app.challenges.has_blocked(other, own).await?;
        }
        membership.say(chat.text, chat.line_id, is_withheld).await?;
        self.note_address();
        Ok(())
    }

    /// A name can carry a message too, so it changes no faster than lines come.
    pub(super) async fn rename(&mut self, rename: Rename, now: Instant) -> Result<(), ErrorReply> {
        self.visitor.membership()?;
        self.take_turn_to_speak("You are changing your name too quickly.", now)?;
        self.look_up_speakers_restriction().await?;
        self.visitor.membership()?.rename(&self.name_for(Some(rename.name))).await?;
        if self.restriction.is_some() {
            self.welcome();
        }
        Ok(())
    }

    fn waits(&self) -> bool {
        self.visitor.playing_in().is_some_and(|it| it.state().status == Status::Waiting)
    }

    fn take_turn_to_speak(
        &mut self,
        refusal: &'static str,
        now: Instant,
    ) -> Result<(), ErrorReply> {
        if self.source().is_exempt() {
            return Ok(());
        }
        let taken = self.chat_lines.take(self.app.limits.options.chat_rate, now);
        taken.map_err(|wait| rate_limited(refusal, wait))
    }

    pub(super) async fn follow_lobby(&mut self) -> Result<(), ErrorReply> {
        self.visitor.keep_until_entry(self.app.lobby.subscribe(self.outbox).await?);
        Ok(())
    }

    /// Each code is a guess of its own. If any lookup fails, the wall stays as it was.
    pub(super) async fn follow_rooms(&mut self, wall: Wall) -> Result<(), ErrorReply> {
        let (App { live, limits, walls, .. }, source) = (self.app, self.source());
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

    pub(super) async fn leave(&mut self) -> Result<(), ErrorReply> {
        self.visitor.leave().await;
        self.answer(&ServerMessage::Left);
        Ok(())
    }

    /// The check holds the room's place under the limit, so it must be kept until the room is stored.
    fn may_open(&self) -> impl Fn() -> Result<(), ErrorReply> + use<'a> {
        let (app, source, opening) = (self.app, self.source(), self.app.limits.room_opening());
        move || app.limits.admit_room(source, &opening, || app.live.rooms.stored())
    }
}
