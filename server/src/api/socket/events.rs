//! A socket's messages about events, and its way into each of its games.

use std::pin::pin;
use std::sync::Arc;

use connect4_protocol::event::EventStatus;
use connect4_protocol::request::{Enter, Follow};
use connect4_protocol::{ErrorCode, ErrorReply, RoomCode, Token};

use super::session::Session;
use crate::api::app::App;
use crate::domain::event::Event;
use crate::domain::moderation::Place;
use crate::features::events::{Entry, parse_event_code};
use crate::live::in_time;
use crate::secret;

impl Session<'_> {
    pub(super) async fn enter(&mut self, enter: Enter) -> Result<(), ErrorReply> {
        let (App { events, limits, .. }, source) = (self.app, self.source());
        let (is_returning, only_resume) = (enter.token.is_some(), enter.only_resume == Some(true));
        let given_token = enter.token.or(enter.new_token);
        let has_only_a_name = given_token.is_none() && enter.name.is_some() && !only_resume;
        let token = given_token.map_or_else(secret::new_token, Ok)?;
        let mut entry = Entry {
            token: token.clone(),
            is_returning,
            typed_name: enter.name.filter(|_| !only_resume).map(|it| self.name_for(Some(it))),
            generated_name: self.visitor.generated_name(None),
            identity: self.visitor.identity(),
            outbox: Arc::clone(self.outbox),
            allowance: limits.allowance_of(source),
        };
        let guess = limits.guess(source, &enter.event).by(&self.guesses).with(Some(&token));
        let entered = async {
            let code = parse_event_code(&enter.event)?;
            let own_token = self.ticket.as_ref().and_then(|it| it.token_in(code));
            if let Some(token) = own_token.filter(|_| has_only_a_name)
                && events.snapshot(code).await?.view.status == EventStatus::Waiting
            {
                entry.token = token.clone();
            }
            // One person's wrong guesses must not lock their neighbours out of a running event.
            let refusal = match events.welcome_back(code, &entry).await {
                Err(refusal @ ErrorReply { code: ErrorCode::NotEntered, .. }) => refusal,
                outcome => return outcome,
            };
            guess.check()?;
            if only_resume {
                return Err(refusal);
            }
            let earlier = self.entered.iter().rfind(|it| it.0 == code).map(|it| it.1);
            let head = events.check_entry(code, earlier).await?;
            limits.admit_entrant(source, code, &head.terms)?;
            // With no name they would get their last in the series, which they had typed.
            if self.restriction.is_some() {
                entry.typed_name = Some(entry.generated_name.clone());
            }
            let ticket = events.enter((code, &head), &entry).await?;
            if !source.is_exempt() {
                let entrant = ticket.entrant().map(|(code, index, _)| (code, index));
                self.entered = self.entered.iter().copied().chain(entrant).collect();
            }
            Ok(ticket)
        };
        let ticket = guess.count(entered.await)?;
        if let Some((code, index, _)) = ticket.entrant() {
            let place = Place { code, number: index as u32 + 1 };
            self.app.moderation.addresses.note(place, source.address());
        }
        self.ticket = Some(Box::new(ticket));
        Ok(())
    }

    pub(super) async fn follow(&mut self, follow: Follow) -> Result<(), ErrorReply> {
        let (App { events, limits, .. }, outbox) = (self.app, Arc::clone(self.outbox));
        let followed = async { events.follow(parse_event_code(&follow.event)?, outbox).await };
        let ticket =
            limits.guess(self.source(), &follow.event).by(&self.guesses).look_up(followed).await?;
        // An entrant follows their event already, and must not stop being paired by asking.
        if !self.ticket.as_ref().is_some_and(|held| held.enters_event_of(&ticket)) {
            self.ticket = Some(Box::new(ticket));
        }
        Ok(())
    }

    pub(super) async fn pause(&mut self, is_paused: bool) -> Result<(), ErrorReply> {
        let pause = move |event: &mut Event, index, now| event.pause(index, is_paused, now);
        self.app.events.as_entrant(self.ticket.as_deref(), pause).await
    }

    pub(super) async fn withdraw(&mut self) -> Result<(), ErrorReply> {
        self.app
            .events
            .as_entrant(self.ticket.as_deref(), |event, index, _| event.leave(index))
            .await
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
        self.note_address();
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
