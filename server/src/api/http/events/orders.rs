//! What an organiser does to an event.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use connect4_protocol::{ErrorCode, ErrorReply, Name, RoomCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::terms;
use crate::api::app::App;
use crate::api::http::body::{read_json, read_json_if_any};
use crate::api::http::caller::Caller;
use crate::api::http::error::HttpError;
use crate::domain::moderation::Place;
use crate::domain::player::ShownKey;
use crate::domain::room::TokenHash;
use crate::features::events::{Authority, parse_event_code};
use crate::live::unavailable;

#[derive(Deserialize)]
struct NewName {
    name: String,
}

#[derive(Deserialize)]
struct NewPoints {
    points: [u8; 2],
}

pub(super) async fn check_token(caller: Caller) -> Result<StatusCode, HttpError> {
    caller.done(caller.app.events.order(caller.order().await?, |_, _| Ok(())).await)
}

pub(super) async fn start(caller: Caller) -> Result<StatusCode, HttpError> {
    let (limits, source) = (Arc::clone(&caller.app.limits), caller.source);
    let order @ (code, _) = caller.order().await?;
    let admit = move |event: &_| limits.admit_start(source, code, event);
    caller.done(caller.app.events.start_event(order, admit).await)
}

pub(super) async fn end(caller: Caller) -> Result<StatusCode, HttpError> {
    let (App { events, limits, .. }, order) = (&*caller.app, caller.order().await?);
    let paired = events.order(order, |event, _| {
        event.end();
        Ok(event.pairings().len())
    });
    caller.done(paired.await.map(|paired| limits.refund_unpaired(caller.source, order.0, paired)))
}

/// It runs as a task of its own, so that hanging up does not leave it half done.
pub(super) async fn delete_event(caller: Caller) -> Result<StatusCode, HttpError> {
    let (app, source, order) = (Arc::clone(&caller.app), caller.source, caller.order().await?);
    let work = tokio::spawn(async move {
        // A damaged event cannot be counted, and is deleted all the same.
        let paired = app.events.order(order, |event, _| Ok(event.pairings().len())).await;
        app.events.delete(order).await?;
        paired.into_iter().for_each(|paired| app.limits.refund_unpaired(source, order.0, paired));
        Ok(())
    });
    caller.done(work.await.map_err(|_| unavailable())?)
}

/// It runs as a task of its own, so that hanging up does not leave it half done.
pub(super) async fn remove(caller: Caller) -> Result<StatusCode, HttpError> {
    let (events, order) = (Arc::clone(&caller.app.events), caller.order().await?);
    let index = caller.entrant();
    let work = tokio::spawn(async move { events.remove(order, index).await });
    caller.done_to_entrant(work.await.map_err(|_| unavailable())?)
}

pub(super) async fn withdraw(caller: Caller) -> Result<StatusCode, HttpError> {
    let (order, index) = (caller.order().await?, caller.entrant());
    caller.done_to_entrant(
        caller.app.events.change(order, move |event, _| event.withdraw(index)).await,
    )
}

pub(super) async fn rename(caller: Caller, body: Body) -> Result<StatusCode, HttpError> {
    let NewName { name } = read_json(body, r#"{"name": "Ann"}"#).await?;
    let name = Name::new(&name).map_err(|why| HttpError::bad_request(format!("`name` {why}.")))?;
    let (order, index) = (caller.order().await?, caller.entrant());
    let organiser = caller.answer(caller.app.events.head(order).await)?.player;
    caller.check_is_free_to("type names", organiser).await?;
    caller.done_to_entrant(caller.app.events.rename(order, index, name).await)
}

pub(super) async fn hold(caller: Caller) -> Result<StatusCode, HttpError> {
    caller.done(caller.app.events.order(caller.order().await?, |event, now| event.hold(now)).await)
}

pub(super) async fn resume(caller: Caller) -> Result<StatusCode, HttpError> {
    caller
        .done(caller.app.events.change(caller.order().await?, |event, now| event.resume(now)).await)
}

pub(super) async fn set_points(caller: Caller, body: Body) -> Result<StatusCode, HttpError> {
    let NewPoints { points } =
        read_json(body, r#"{"points": [2, 0]}, with 0 to 2 for each seat"#).await?;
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
    caller.answer(outcome.await)?.then_some(StatusCode::NO_CONTENT).ok_or_else(unknown)
}

/// Each step is safe to repeat, so a repeat finishes what a failure has left.
pub(super) async fn next(
    caller: Caller,
    body: Body,
) -> Result<(StatusCode, Json<Value>), HttpError> {
    let changes = read_json_if_any(body, r#"{"name": "…"}"#).await?;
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
    Ok((StatusCode::CREATED, Json(json!({ "event": event, "token": token }))))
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

    fn done(&self, outcome: Result<(), ErrorReply>) -> Result<StatusCode, HttpError> {
        self.answer(outcome).map(|()| StatusCode::NO_CONTENT)
    }

    fn done_to_entrant(&self, exists: Result<bool, ErrorReply>) -> Result<StatusCode, HttpError> {
        let unknown =
            || HttpError::new(StatusCode::NOT_FOUND, "no_entrant", "There is no such entrant.");
        self.answer(exists)?.then_some(StatusCode::NO_CONTENT).ok_or_else(unknown)
    }

    /// The answer to an order. A wrong token counts as a wrong code too, since it shows a right one.
    fn answer<T>(&self, outcome: Result<T, ErrorReply>) -> Result<T, HttpError> {
        self.guess().count(outcome).map_err(|error| match error.code {
            ErrorCode::BadToken => self.unauthorized("bad_token", &error.message),
            _ => error.into(),
        })
    }
}
