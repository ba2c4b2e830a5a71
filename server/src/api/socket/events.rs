//! A socket's messages about events, and its way into each of its games.

use std::pin::pin;
use std::sync::Arc;

use connect4_protocol::request::{Enter, Follow};
use connect4_protocol::{ErrorCode, ErrorReply, RoomCode, Token};

use super::session::Session;
use crate::api::app::App;
use crate::domain::event::Refusal;
use crate::features::events::{Entry, Names, parse_event_code};
use crate::live::in_time;
use crate::secret;

impl Session<'_> {
    pub(super) async fn enter(&mut self, enter: Enter) -> Result<(), ErrorReply> {
        let (App { events, limits, .. }, source) = (self.app, self.source);
        let is_returning = enter.token.is_some();
        let token = enter.token.or(enter.new_token).map_or_else(secret::new_token, Ok)?;
        let (identity, outbox) = (self.visitor.identity(), Arc::clone(self.outbox));
        let allowance = limits.allowance_of(source);
        let entry = Entry { token, is_returning, identity, outbox, allowance };
        let generated = self.visitor.generated_name(None);
        let guess = limits.guess(source, &enter.event).by(&self.guesses).with(Some(&entry.token));
        let entered = async {
            let code = parse_event_code(&enter.event)?;
            // One person's wrong guesses must not lock their neighbours out of a running event.
            let refusal = match events.enter(code, &entry, None).await {
                Err(refusal @ ErrorReply { code: ErrorCode::NotEntered, .. }) => refusal,
                outcome => return outcome,
            };
            guess.check()?;
            if enter.only_resume == Some(true) {
                return Err(refusal);
            }
            if self.entered.contains(&code) {
                return Err(Refusal::EnteredAlready.into());
            }
            limits.admit_entrant(source, code)?;
            let names = Names { typed: enter.name.unwrap_or_default(), generated };
            let ticket = events.enter(code, &entry, Some(names)).await?;
            if !source.is_exempt() {
                self.entered.push(code);
            }
            Ok(ticket)
        };
        self.ticket = Some(Box::new(guess.count(entered.await)?));
        Ok(())
    }

    pub(super) async fn follow(&mut self, follow: Follow) -> Result<(), ErrorReply> {
        let (App { events, limits, .. }, outbox) = (self.app, Arc::clone(self.outbox));
        let followed = async { events.follow(parse_event_code(&follow.event)?, outbox).await };
        let ticket =
            limits.guess(self.source, &follow.event).by(&self.guesses).look_up(followed).await?;
        // An entrant follows their event already, and must not stop being paired by asking.
        if !self.ticket.as_ref().is_some_and(|held| held.enters_event_of(&ticket)) {
            self.ticket = Some(Box::new(ticket));
        }
        Ok(())
    }

    pub(super) async fn pause(&mut self, is_paused: bool) -> Result<(), ErrorReply> {
        self.app.events.pause(self.ticket.as_deref(), is_paused).await
    }

    /// Takes the socket to each of its entrant's games, while `reading` waits for its next message.
    pub(super) async fn go_to_games_until<T>(&mut self, reading: impl Future<Output = T>) -> T {
        let mut reading = pin!(reading);
        while let Some(ticket) = &mut self.ticket {
            tokio::select! {
                biased;
                // This is boxed, since it would make each wait for a message larger.
                game = ticket.next_game() => Box::pin(self.go_to_game(game)).await,
                received = &mut reading => return received,
            }
        }
        reading.await
    }

    async fn go_to_game(&mut self, (room, token): (RoomCode, Token)) {
        let seated = in_time(async {
            self.look_up_player().await?;
            self.visitor.take_reserved_seat(room, token).await
        })
        .await;
        let may_pass = |error: ErrorReply| {
            matches!(error.code, ErrorCode::Unavailable | ErrorCode::RateLimited)
        };
        if let Some(ticket) = self.ticket.as_mut().filter(|_| seated.is_err_and(may_pass)) {
            ticket.retry();
        }
        if let (Some(ticket), Some(identity)) = (&mut self.ticket, self.visitor.identity()) {
            // After a failure, the next game tries again.
            let _ = self.app.events.identify(ticket, identity).await;
        }
    }
}
