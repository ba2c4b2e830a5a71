//! Reading one socket's messages, and handing each to what carries it out.

use std::time::Instant;

use connect4_protocol::request::{Frame, Join, Message};
use connect4_protocol::{ErrorCode, ErrorReply, OfferKind, RoomCode, ServerMessage};
use tokio_tungstenite::tungstenite::Message as Received;

use super::cost::Flooding;
use super::session::Session;
use crate::api::limits::{Rate, rate_limited};
use crate::domain::room::{Action, Command};
use crate::live::in_time;

/// A client that goes on sending through this many refusals is not listening to them.
const TOLERATED_REFUSALS: Rate = Rate::per_seconds(200, 60);

impl Session<'_> {
    pub(super) async fn handle(
        &mut self,
        received: Received,
        now: Instant,
    ) -> Result<(), Flooding> {
        let outcome = self.receive(received, now).await;
        self.outbox.pace().await;
        outcome
    }

    async fn receive(&mut self, received: Received, mut now: Instant) -> Result<(), Flooding> {
        let rate = self.app.limits.options.message_rate;
        let wait =
            if self.source().is_exempt() { None } else { self.messages.take(rate, now).err() };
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
            (None, Ok(message)) if takes_a_place(&message) => {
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

    /// Only this task moves the socket, so it is still in that room when the message is performed.
    fn check_room(&self, meant: Option<RoomCode>) -> Result<(), ErrorReply> {
        meant.map_or(Ok(()), |room| self.visitor.membership()?.check_is_in(room))
    }

    /// The match has no wildcard, so a new message does not compile until it is handled. Those
    /// that are not commands are boxed, so that a move does not pay for their size.
    async fn perform(&mut self, message: Message, now: Instant) -> Result<(), ErrorReply> {
        let (action, game, ply) = match message {
            Message::Move(it) => {
                (Action::Move { column: it.column, pop: it.pop == Some(true) }, it.game, it.ply)
            }
            Message::Swap(it) => (Action::Swap, it.game, None),
            Message::Takeback(it) => (Action::Offer(OfferKind::Takeback), it.game, it.ply),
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
            Message::Withdraw(_) => return Box::pin(self.withdraw()).await,
            Message::Follow(follow) => return Box::pin(self.follow(follow)).await,
            Message::Leave(_) => return Box::pin(self.leave()).await,
            Message::Ping(_) => {
                self.answer(&ServerMessage::Pong);
                return Ok(());
            }
        };
        let is_limited = !self.source().is_exempt();
        let command = self.admit_command(Command { action, game, ply, is_limited })?;
        self.visitor.membership()?.command(command).await?;
        if matches!(action, Action::Move { .. }) {
            self.app.metrics.moves.inc();
            self.app.metrics.move_seconds.observe(now.elapsed().as_secs_f64());
        }
        Ok(())
    }

    async fn perform_as_player(
        &mut self,
        message: Message,
        now: Instant,
    ) -> Result<(), ErrorReply> {
        let mut player = None;
        in_time(async {
            let looked_up = async {
                player = self.look_up_player().await?;
                self.look_up_restriction().await
            };
            match looked_up.await {
                // A token is proof enough, so a room that is in memory needs no store for this.
                Err(_) if matches!(message, Message::Join(Join { token: Some(_), .. })) => {}
                outcome => outcome?,
            }
            self.perform(message, now).await
        })
        .await?;
        self.note_address();
        self.check_is_still(player).await;
        Ok(())
    }
}

fn takes_a_place(message: &Message) -> bool {
    use Message::{Create, Enter, Join, Quick};
    matches!(message, Create(_) | Join(_) | Quick(_) | Enter(_))
}
