//! What one socket's messages mean, and which of them it may send.

use std::sync::Arc;
use std::time::Instant;

use connect4_protocol::{ClientMessage, ErrorCode, ErrorReply, Request, ServerMessage};
use tokio_tungstenite::tungstenite::Message;

use super::Outbox;
use crate::app::App;
use crate::hub::{Visitor, in_time};
use crate::limits::{Bucket, Client, Rate, rate_limited};
use crate::room::{Access, Action, Command};

/// A client that goes on sending through this many refusals is not listening to them.
const TOLERATED_REFUSALS: Rate = Rate::per_seconds(200, 60);

pub(super) struct Session<'a> {
    app: &'a App,
    client: Client,
    outbox: &'a Arc<Outbox>,
    visitor: Visitor,
    messages: Bucket,
    refusals: Bucket,
    chat_lines: Bucket,
}

pub(super) struct Flooding;

impl<'a> Session<'a> {
    pub(super) fn new(app: &'a App, client: Client, outbox: &'a Arc<Outbox>) -> Self {
        let per_seat =
            if client.is_exempt() { usize::MAX } else { app.limits.options.sockets_per_seat };
        let visitor = Visitor::new(Arc::clone(&app.hub), Arc::clone(outbox), per_seat);
        let [messages, refusals, chat_lines] = [Bucket::full(Instant::now()); 3];
        Self { app, client, outbox, visitor, messages, refusals, chat_lines }
    }

    pub(super) async fn receive(&mut self, message: Message, now: Instant) -> Result<(), Flooding> {
        let rate = self.app.limits.options.message_rate;
        let wait = if self.client.is_exempt() { None } else { self.messages.take(rate, now).err() };
        if wait.is_some() {
            self.refusals.take(TOLERATED_REFUSALS, now).map_err(|_| Flooding)?;
        }
        let request = match message {
            Message::Text(text) => Request::decode(&text),
            Message::Binary(_) => {
                Err(ErrorReply::new(ErrorCode::BadMessage, "Send JSON in text frames, not binary."))
            }
            // The seat is seen to be free before the reply to this goes out.
            Message::Close(_) => {
                Box::pin(self.visitor.leave()).await;
                return Ok(());
            }
            _ => return Ok(()),
        };
        let (id, message) = match request {
            Ok(Request { id, message }) => (id, Ok(message)),
            Err(error) => (error.id.clone(), Err(error)),
        };
        let outcome = match (wait, message) {
            (Some(wait), _) => Err(rate_limited("You are sending messages too quickly.", wait)),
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

    async fn perform(&mut self, message: ClientMessage, now: Instant) -> Result<(), ErrorReply> {
        let (action, game) = match message {
            ClientMessage::Move { column, game, ply } => (Action::Move { column, ply }, game),
            ClientMessage::Resign { game } => (Action::Resign, game),
            ClientMessage::Draw { game } => (Action::Draw, game),
            ClientMessage::Restart { game } => (Action::Restart, game),
            ClientMessage::Claim { game } => (Action::Claim, game),
            ClientMessage::Decline => (Action::Decline, None),
            // Boxed apart, so that a move does not pay for the size of these.
            other => return Box::pin(self.navigate(other, now)).await,
        };
        self.visitor.command(Command { action, game }).await?;
        if matches!(action, Action::Move { .. }) {
            self.app.metrics.moves.inc();
            self.app.metrics.move_seconds.observe(now.elapsed().as_secs_f64());
        }
        Ok(())
    }

    async fn navigate(&mut self, message: ClientMessage, now: Instant) -> Result<(), ErrorReply> {
        let (limits, client) = (&self.app.limits, self.client);
        match message {
            ClientMessage::Create { name, clock, public } => {
                limits.admit_room(client)?;
                let access = if public == Some(true) { Access::Public } else { Access::Private };
                self.visitor.create(name.unwrap_or_default(), clock, access).await
            }
            ClientMessage::Quick { name, clock } => {
                let may_open = || limits.admit_room(client);
                self.visitor.quick(name.unwrap_or_default(), clock, may_open).await
            }
            ClientMessage::Join { room, token: Some(token), .. } => {
                // One person's wrong guesses must not lock their neighbours out of running games.
                let resumed = self.visitor.resume(&room, token).await;
                limits.count_lookup(client, resumed)
            }
            ClientMessage::Join { room, name, token: None, new_token } => {
                let join = self.visitor.join(&room, name.unwrap_or_default(), new_token);
                limits.look_up(client, join).await
            }
            ClientMessage::Watch { room, name } => {
                limits.look_up(client, self.visitor.watch(&room, name.unwrap_or_default())).await
            }
            ClientMessage::Chat { text } => {
                let membership = self.visitor.membership()?;
                if !client.is_exempt() {
                    let taken = self.chat_lines.take(limits.options.chat_rate, now);
                    taken.map_err(|wait| rate_limited("You are chatting too quickly.", wait))?;
                }
                membership.say(text).await
            }
            ClientMessage::Lobby => self.visitor.follow_lobby().await,
            ClientMessage::Leave => {
                self.visitor.leave().await;
                self.answer(&ServerMessage::Left);
                Ok(())
            }
            ClientMessage::Ping => {
                self.answer(&ServerMessage::Pong);
                Ok(())
            }
            _ => Err(ErrorReply::new(ErrorCode::BadMessage, "This server lacks that message.")),
        }
    }

    /// A client may take any answer to mean that it has seen everything before it.
    fn answer(&self, message: &ServerMessage) {
        self.visitor.catch_up();
        self.outbox.reply(message);
    }
}
