//! The routes of events.

mod export;
mod terms;

use std::sync::Arc;

use axum::body::Body;
use axum::http::{StatusCode, Uri};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use connect4_protocol::event::{EventGames, EventView};
use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};
use serde_json::{Value, json};

use super::body::read_json;
use super::caller::Caller;
use super::error::HttpError;
use super::me::preflight;
use super::paging;
use crate::api::app::App;
use crate::domain::player::{PlayerId, ShownKey};
use crate::domain::room::TokenHash;
use crate::features::events::{Authority, Snapshot, parse_event_code};
use crate::live::{in_time, unavailable};

const LONGEST_PAGE: usize = 5000;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/codes/{code}", get(identify))
        .route("/events", post(create).options(preflight))
        .route("/events/{event}", get(event).delete(delete_event).options(preflight))
        .route("/events/{event}/organiser", get(check_token).options(preflight))
        .route("/events/{event}/start", post(start).options(preflight))
        .route("/events/{event}/end", post(end).options(preflight))
        .route("/events/{event}/entrants/{entrant}", delete(remove).options(preflight))
        .route("/events/{event}/games", get(games))
        .route("/events/{event}/standings.csv", get(export::standings))
        .route("/events/{event}/games.csv", get(export::games))
}

/// Says whether a code is a room's or an event's.
async fn identify(caller: Caller) -> Result<Json<Value>, HttpError> {
    let App { live, events, .. } = &*caller.app;
    let lookup = in_time(async {
        let code = caller.code()?;
        let kind = match events.snapshot(code).await {
            Err(ErrorReply { code: ErrorCode::NoEvent, .. }) => {
                let unknown =
                    || ErrorReply::new(ErrorCode::NoRoom, "No room or event has that code.");
                live.rooms.find(code).await?.map(|_| "room").ok_or_else(unknown)?
            }
            found => found.map(|_| "event")?,
        };
        Ok(json!({ "kind": kind, "code": code }))
    });
    Ok(Json(caller.guess().look_up(lookup).await?))
}

async fn create(caller: Caller, body: Body) -> Result<(StatusCode, Json<Value>), HttpError> {
    let (name, terms) = terms::read(read_json(body, terms::EXAMPLE).await?)?;
    let App { live, events, limits, .. } = &*caller.app;
    let player = caller.organiser().await?;
    let _opening = limits.admit_event(caller.source, || events.active(), live.rooms.stored())?;
    let (event, token) = events.create(name, terms, player).await?;
    Ok((StatusCode::CREATED, Json(json!({ "event": event, "token": token }))))
}

async fn event(caller: Caller) -> Result<Json<EventView>, HttpError> {
    let _turn = caller.app.limits.take_turn(caller.source).await?;
    let Snapshot { view, standings, .. } = caller.snapshot().await?;
    Ok(Json(EventView { standings: standings.to_vec(), ..view }))
}

async fn games(caller: Caller, uri: Uri) -> Result<Json<EventGames>, HttpError> {
    let (limit, before) = paging::read(&uri)?;
    let (most, from) = (limit.unwrap_or(LONGEST_PAGE), before.unwrap_or(0_usize));
    let Snapshot { pairings, view, .. } = caller.snapshot().await?;
    let _turn = caller.app.limits.take_turn(caller.source).await?;
    let to = from.saturating_add(most.min(LONGEST_PAGE)).min(pairings.len());
    let games = caller.app.events.games((&pairings, view.rules), from..to).await?;
    Ok(Json(EventGames { games, next: (to < pairings.len()).then(|| to.to_string()) }))
}

async fn check_token(caller: Caller) -> Result<StatusCode, HttpError> {
    caller.done(caller.app.events.order(caller.order().await?, |_, _| Ok(())).await)
}

async fn start(caller: Caller) -> Result<StatusCode, HttpError> {
    let (limits, source) = (Arc::clone(&caller.app.limits), caller.source);
    let order @ (code, _) = caller.order().await?;
    let started = caller.app.events.order(order, move |event, now| {
        match limits.admit_start(source, code, event) {
            Ok(()) => event.start(now).map(Ok),
            refused => Ok(refused),
        }
    });
    caller.done(started.await.and_then(|admitted| admitted))
}

async fn end(caller: Caller) -> Result<StatusCode, HttpError> {
    let (App { events, limits, .. }, order) = (&*caller.app, caller.order().await?);
    let paired = events.order(order, |event, _| {
        event.end();
        Ok(event.pairings().len())
    });
    caller.done(paired.await.map(|paired| limits.refund_unpaired(caller.source, order.0, paired)))
}

/// It runs as a task of its own, so that hanging up does not leave it half done.
async fn delete_event(caller: Caller) -> Result<StatusCode, HttpError> {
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
async fn remove(caller: Caller) -> Result<StatusCode, HttpError> {
    let (events, order) = (Arc::clone(&caller.app.events), caller.order().await?);
    // Entrants count from 1, and the last index is one that none has.
    let index = caller.segment(1).parse().unwrap_or(0_usize).wrapping_sub(1);
    let work = tokio::spawn(async move { events.remove(order, index).await });
    match work.await.map_err(|_| unavailable())? {
        Ok(false) => {
            Err(HttpError::new(StatusCode::NOT_FOUND, "no_entrant", "There is no such entrant."))
        }
        outcome => caller.done(outcome.map(drop)),
    }
}

impl Caller {
    /// The player who makes an event. The operator's token is nobody's key.
    async fn organiser(&self) -> Result<Option<PlayerId>, HttpError> {
        if self.bearer.is_none() || self.is_operator() {
            return Ok(None);
        }
        Ok(Some(self.app.players.resolve(self.key()?).await?.player()))
    }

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

    /// The answer to an order. A wrong token counts as a wrong code too, since it shows a right one.
    fn done(&self, outcome: Result<(), ErrorReply>) -> Result<StatusCode, HttpError> {
        match self.guess().count(outcome) {
            Ok(()) => Ok(StatusCode::NO_CONTENT),
            Err(ErrorReply { code: ErrorCode::BadToken, message, .. }) => {
                Err(self.unauthorized("bad_token", &message))
            }
            Err(error) => Err(error.into()),
        }
    }
}
