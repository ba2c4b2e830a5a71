//! What an organiser does to an event.

use std::sync::Arc;

use axum::http::StatusCode;
use connect4_protocol::{ErrorCode, ErrorReply, Name, RoomCode, Token};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::terms::{self, EventChanges};
use crate::api::app::App;
use crate::api::http::body::{JsonBody, OptionalJsonBody};
use crate::api::http::caller::Caller;
use crate::api::http::described::{Created, NoContent};
use crate::api::http::detached;
use crate::api::http::error::HttpError;
use crate::domain::moderation::Place;
use crate::domain::player::ShownKey;
use crate::domain::room::TokenHash;
use crate::features::events::{Authority, parse_event_code};
use crate::live::unavailable;

#[derive(Deserialize, JsonSchema)]
pub(super) struct NewName {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct NewPoints {
    /// For seat 1 and seat 2, from 0 to 2.
    points: [u8; 2],
}

/// A new event.
#[derive(Serialize, JsonSchema)]
pub(super) struct MadeEvent {
    pub(super) event: RoomCode,
    /// The organiser's secret.
    pub(super) token: Token,
}

pub(super) async fn check_token(caller: Caller) -> Result<NoContent, HttpError> {
    caller.done(caller.app.events.order(caller.order().await?, |_, _| Ok(())).await)
}

pub(super) async fn start(caller: Caller) -> Result<NoContent, HttpError> {
    let (limits, source) = (Arc::clone(&caller.app.limits), caller.source);
    let order @ (code, _) = caller.order().await?;
    let admit = move |event: &_| limits.admit_start(source, code, event);
    caller.done(caller.app.events.start_event(order, admit).await)
}

pub(super) async fn end(caller: Caller) -> Result<NoContent, HttpError> {
    let (App { events, limits, .. }, order) = (&*caller.app, caller.order().await?);
    let paired = events.order(order, |event, _| {
        event.end();
        Ok(event.pairings().len())
    });
    caller.done(paired.await.map(|paired| limits.refund_unpaired(caller.source, order.0, paired)))
}

pub(super) async fn delete_event(caller: Caller) -> Result<NoContent, HttpError> {
    let (app, source, order) = (Arc::clone(&caller.app), caller.source, caller.order().await?);
    let work = detached::run(async move {
        // A damaged event cannot be counted, and is deleted all the same.
        let paired = app.events.order(order, |event, _| Ok(event.pairings().len())).await;
        app.delete_event(order).await?;
        paired.into_iter().for_each(|paired| app.limits.refund_unpaired(source, order.0, paired));
        Ok(())
    });
    caller.done(work.await)
}

pub(super) async fn remove(caller: Caller) -> Result<NoContent, HttpError> {
    let (app, order) = (Arc::clone(&caller.app), caller.order().await?);
    let index = caller.entrant();
    let work = detached::run(async move { app.remove_entrant(order, index).await });
    caller.done_to_entrant(work.await)
}

pub(super) async fn withdraw(caller: Caller) -> Result<NoContent, HttpError> {
    let (order, index) = (caller.order().await?, caller.entrant());
    caller.done_to_entrant(
        caller.app.events.change(order, move |event, _| event.withdraw(index)).await,
    )
}

pub(super) async fn rename(
    caller: Caller,
    body: JsonBody<NewName>,
) -> Result<NoContent, HttpError> {
    let NewName { name } = body.read(r#"{"name": "Ann"}"#).await?;
    let name = Name::new(&name).map_err(|why| HttpError::bad_request(format!("`name` {why}.")))?;
    let (order, index) = (caller.order().await?, caller.entrant());
    let organiser = caller.answer(caller.app.events.head(order).await)?.player;
    caller.check_is_free_to("type names", organiser).await?;
    caller.done_to_entrant(caller.app.events.rename(order, index, name).await)
}

pub(super) async fn hold(caller: Caller) -> Result<NoContent, HttpError> {
    caller.done(caller.app.events.order(caller.order().await?, |event, now| event.hold(now)).await)
}

pub(super) async fn resume(caller: Caller) -> Result<NoContent, HttpError> {
    caller
        .done(caller.app.events.change(caller.order().await?, |event, now| event.resume(now)).await)
}

pub(super) async fn set_points(
    caller: Caller,
    body: JsonBody<NewPoints>,
) -> Result<NoContent, HttpError> {
    let NewPoints { points } =
        body.read(r#"{"points": [2, 0]}, with 0 to 2 for each seat"#).await?;
    if points.iter().any(|&it| it > 2) {
        return Err(HttpError::bad_request("`points` must be 0, 1 or 2 for each seat."));
    }
    let (order, room) = (caller.order().await?, caller.segment(1).parse().ok());
    let outcome = caller
        .app
        .events
        .order(order, move |event, _| room.map_or(Ok(false), |room| event.correct(room, points)));
    let unknown =
        || HttpError::new(StatusCode::NOT_FOUND, "no_game", "The event has no such game.");
    caller.answer(outcome.await)?.then_some(NoContent).ok_or_else(unknown)
}

/// Each step is safe to repeat, so a repeat finishes what a failure has left.
pub(super) async fn next(
    caller: Caller,
    body: OptionalJsonBody<EventChanges>,
) -> Result<Created<MadeEvent>, HttpError> {
    let changes = body.read_if_any(r#"{"name": "…"}"#).await?;
    let (App { live, events, limits, .. }, order) = (&*caller.app, caller.order().await?);
    let head = caller.answer(events.head(order).await)?;
    let event = match events.following(&head).await? {
        Some(event) => event,
        None => {
            let settings = terms::read_changes(&head, changes, live.clock.date())?;
            caller.check_is_free_to("make an event", head.player).await?;
            let _opening =
                limits.admit_event(caller.source, || events.active(), live.rooms.stored())?;
            let code = events.create_next(order, settings).await?;
            caller
                .app
                .moderation
                .addresses
                .note(Place { code, number: 0 }, caller.source.address());
            code
        }
    };
    let token =
        events.lead_on(order, event, caller.bearer.as_ref().ok_or_else(unavailable)?).await?;
    Ok(Created(MadeEvent { event, token }))
}

impl Caller {
    /// The event in the path, and who the caller claims to be. The operator's token opens every event.
    async fn order(&self) -> Result<(RoomCode, Authority), ErrorReply> {
        let code = self.guess().count(parse_event_code(self.segment(0)))?;
        let token = self.bearer.as_ref().map(TokenHash::of);
        if self.is_operator() {
            return Ok((code, Authority::Operator));
        }
        let player = match self.bearer.as_ref().and_then(ShownKey::new) {
            Some(key) => Some(self.app.players.resolve(key).await?.player()),
            None => None,
        };
        Ok((code, Authority::Organiser { token, player }))
    }

    /// The index of the entrant in the path. They count from 1, and the last index is one that none has.
    fn entrant(&self) -> usize {
        self.segment(1).parse().unwrap_or(0_usize).wrapping_sub(1)
    }

    fn done(&self, outcome: Result<(), ErrorReply>) -> Result<NoContent, HttpError> {
        self.answer(outcome).map(|()| NoContent)
    }

    fn done_to_entrant(&self, exists: Result<bool, ErrorReply>) -> Result<NoContent, HttpError> {
        let unknown =
            || HttpError::new(StatusCode::NOT_FOUND, "no_entrant", "There is no such entrant.");
        self.answer(exists)?.then_some(NoContent).ok_or_else(unknown)
    }

    /// The answer to an order. A wrong token counts as a wrong code too, since it shows a right one.
    fn answer<T>(&self, outcome: Result<T, ErrorReply>) -> Result<T, HttpError> {
        self.guess().count(outcome).map_err(|error| match error.code {
            ErrorCode::BadToken => self.unauthorized("bad_token", &error.message),
            _ => error.into(),
        })
    }
}
