//! The routes of events.

mod calendar;
mod export;
mod orders;
mod terms;

use std::sync::Arc;

use axum::body::Body;
use axum::http::{StatusCode, Uri};
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use connect4_protocol::event::{EventGames, EventView, Series};
use connect4_protocol::{ErrorCode, ErrorReply};
use serde_json::{Value, json};

use super::body::read_json;
use super::caller::Caller;
use super::error::HttpError;
use super::me::preflight;
use super::paging;
use crate::api::app::App;
use crate::domain::moderation::Place;
use crate::domain::player::PlayerId;
use crate::features::events::Snapshot;
use crate::live::in_time;

const LONGEST_PAGE: usize = 5000;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/codes/{code}", get(identify))
        .route("/events", post(create).options(preflight))
        .route("/events/{event}", get(event).delete(orders::delete_event).options(preflight))
        .route("/events/{event}/organiser", get(orders::check_token).options(preflight))
        .route("/events/{event}/start", post(orders::start).options(preflight))
        .route("/events/{event}/end", post(orders::end).options(preflight))
        .route("/events/{event}/entrants/{entrant}", delete(orders::remove).options(preflight))
        .route(
            "/events/{event}/entrants/{entrant}/withdraw",
            post(orders::withdraw).options(preflight),
        )
        .route("/events/{event}/entrants/{entrant}/name", put(orders::rename).options(preflight))
        .route("/events/{event}/hold", post(orders::hold).options(preflight))
        .route("/events/{event}/resume", post(orders::resume).options(preflight))
        .route("/events/{event}/next", post(orders::next).options(preflight))
        .route("/events/{event}/games", get(games))
        .route("/events/{event}/games/{room}/points", put(orders::set_points).options(preflight))
        .route("/events/{event}/series", get(series))
        .route("/events/{event}/series.csv", get(export::series))
        .route("/events/{event}/calendar.ics", get(calendar::download))
        .route("/events/{event}/standings.csv", get(export::standings))
        .route("/events/{event}/games.csv", get(export::games))
}

/// Says whether a code is a room's or an event's.
async fn identify(caller: Caller) -> Result<Json<Value>, HttpError> {
    let App { live, events, .. } = &*caller.app;
    let lookup = in_time(async {
        let code = caller.code()?;
        let kind = match events.snapshot(code).await {
            Err(ErrorReply { code: ErrorCode::NoEvent, .. })
                if events.current(code).await?.is_some() =>
            {
                "event"
            }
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
    let settings =
        terms::read(read_json(body, terms::EXAMPLE).await?, caller.app.live.clock.date())?;
    let App { live, events, limits, .. } = &*caller.app;
    let player = caller.organiser().await?;
    caller.check_is_free_to("make an event", player).await?;
    let _opening = limits.admit_event(caller.source, || events.active(), live.rooms.stored())?;
    let (event, token) = events.create(settings, player).await?;
    caller.app.moderation.addresses.note(Place { code: event, number: 0 }, caller.source.address());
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
    let Snapshot { games, .. } = caller.snapshot().await?;
    let _turn = caller.app.limits.take_turn(caller.source).await?;
    let count = games.pairings.len();
    let to = from.saturating_add(most.min(LONGEST_PAGE)).min(count);
    let games = caller.app.events.games(&games, from..to).await?;
    Ok(Json(EventGames { games, next: (to < count).then(|| to.to_string()) }))
}

async fn series(caller: Caller) -> Result<Json<Series>, HttpError> {
    caller.season(|it| it.view()).await.map(Json)
}

impl Caller {
    /// The player who makes an event. The operator's token is nobody's key.
    async fn organiser(&self) -> Result<Option<PlayerId>, HttpError> {
        if self.bearer.is_none() || self.is_operator() {
            return Ok(None);
        }
        Ok(Some(self.app.players.resolve(self.key()?).await?.player()))
    }
}
