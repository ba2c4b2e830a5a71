//! The routes of events.

mod calendar;
mod export;
mod lookup;
mod orders;
mod terms;

use axum::Json;
use connect4_protocol::event::{EventGames, EventView, Series};
use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};
use schemars::JsonSchema;
use serde::Serialize;

use self::orders::MadeEvent;
use self::terms::NewEvent;
use super::body::JsonBody;
use super::caller::Caller;
use super::described::Access::{MaybeKey, Open, Organiser};
use super::described::{Created, Routes};
use super::error::HttpError;
use super::paging::{self, Paging};
use crate::api::app::App;
use crate::domain::moderation::Place;
use crate::domain::player::PlayerId;
use crate::features::events::Snapshot;
use crate::live::in_time;

const LONGEST_PAGE: usize = 5000;

/// What a code leads to.
#[derive(Serialize, JsonSchema)]
struct KnownCode {
    code: RoomCode,
    kind: CodeKind,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum CodeKind {
    Room,
    Event,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes
        .add(Open, "identifyCode", "Whether a code is a room's or an event's")
        .get("/codes/{code}", identify);
    routes.add(MaybeKey, "createEvent", "Makes an event").post("/events", create);
    routes.add(Open, "getEvent", "An event, with its standings").get("/events/{event}", event);
    routes.add(Open, "listEventGames", "An event's games").get("/events/{event}/games", games);
    routes
        .add(Open, "getSeries", "An event's series, with its table")
        .get("/events/{event}/series", series);
    routes
        .add(Open, "exportSeries", "A series' table as CSV")
        .get("/events/{event}/series.csv", export::series);
    routes
        .add(Open, "exportStandings", "The standings as CSV")
        .get("/events/{event}/standings.csv", export::standings);
    routes
        .add(Open, "exportEventGames", "An event's games as CSV")
        .get("/events/{event}/games.csv", export::games);
    routes
        .add(Open, "getCalendar", "The scheduled start, for a calendar")
        .get("/events/{event}/calendar.ics", calendar::download);
    routes
        .add(Organiser, "deleteEvent", "Deletes an event")
        .delete("/events/{event}", orders::delete_event);
    routes
        .add(Organiser, "checkOrganiser", "Only checks the token")
        .get("/events/{event}/organiser", orders::check_token);
    routes
        .add(Organiser, "startEvent", "Starts an event")
        .post("/events/{event}/start", orders::start);
    routes.add(Organiser, "endEvent", "Ends the pairing").post("/events/{event}/end", orders::end);
    routes
        .add(Organiser, "holdEvent", "Keeps new games from starting")
        .post("/events/{event}/hold", orders::hold);
    routes
        .add(Organiser, "resumeEvent", "Ends a hold")
        .post("/events/{event}/resume", orders::resume);
    routes
        .add(Organiser, "createNextEvent", "Makes the next event of the series")
        .post("/events/{event}/next", orders::next);
    routes
        .add(Organiser, "removeEntrant", "Removes an entrant")
        .delete("/events/{event}/entrants/{entrant}", orders::remove);
    routes
        .add(Organiser, "withdrawEntrant", "Withdraws an entrant")
        .post("/events/{event}/entrants/{entrant}/withdraw", orders::withdraw);
    routes
        .add(Organiser, "renameEntrant", "Corrects an entrant's name")
        .put("/events/{event}/entrants/{entrant}/name", orders::rename);
    routes
        .add(Organiser, "setPoints", "Overrides what a game gives")
        .put("/events/{event}/games/{room}/points", orders::set_points);
}

/// Says whether a code is a room's or an event's.
async fn identify(caller: Caller) -> Result<Json<KnownCode>, HttpError> {
    let App { live, events, .. } = &*caller.app;
    let lookup = in_time(async {
        let code = caller.code()?;
        let kind = match events.snapshot(code).await {
            Err(ErrorReply { code: ErrorCode::NoEvent, .. })
                if events.current(code).await?.is_some() =>
            {
                CodeKind::Event
            }
            Err(ErrorReply { code: ErrorCode::NoEvent, .. }) => {
                let unknown =
                    || ErrorReply::new(ErrorCode::NoRoom, "No room or event has that code.");
                live.rooms.find(code).await?.map(|_| CodeKind::Room).ok_or_else(unknown)?
            }
            found => found.map(|_| CodeKind::Event)?,
        };
        Ok(KnownCode { kind, code })
    });
    Ok(Json(caller.guess().look_up(lookup).await?))
}

async fn create(caller: Caller, body: JsonBody<NewEvent>) -> Result<Created<MadeEvent>, HttpError> {
    let settings = terms::read(body.read(terms::EXAMPLE).await?, caller.app.live.clock.date())?;
    let App { live, events, limits, .. } = &*caller.app;
    let player = caller.organiser().await?;
    caller.check_is_free_to("make an event", player).await?;
    let _opening = limits.admit_event(caller.source, || events.active(), live.rooms.stored())?;
    let (event, token) = events.create(settings, player).await?;
    caller.app.moderation.addresses.note(Place { code: event, number: 0 }, caller.source.address());
    Ok(Created(MadeEvent { event, token }))
}

async fn event(caller: Caller) -> Result<Json<EventView>, HttpError> {
    let _turn = caller.app.limits.take_turn(caller.source).await?;
    let Snapshot { view, standings, .. } = caller.snapshot().await?;
    Ok(Json(EventView { standings: standings.to_vec(), ..view }))
}

async fn games(caller: Caller, paging: Paging) -> Result<Json<EventGames>, HttpError> {
    let (limit, before) = paging::read(paging)?;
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
