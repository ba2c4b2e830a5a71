//! A caller with a key, their overview, and the seats and events that they make their own.

use std::sync::Arc;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use connect4_protocol::{ErrorReply, Overview, Restricted, RoomCode, Tally, Token};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::body::JsonBody;
use super::caller::Caller;
use super::described::Access::Key;
use super::described::{Input, Routes};
use super::error::HttpError;
use crate::api::app::App;
use crate::api::limits::Turn;
use crate::domain::player::{PlayerId, ShownKey};

const MOST_SEATS: usize = 100;
const MOST_EVENTS: usize = 100;

/// A caller who has shown a key.
pub(super) struct Me {
    pub(super) caller: Caller,
    pub(super) key: ShownKey,
    pub(super) turn: Arc<Turn>,
}

#[derive(Deserialize, JsonSchema)]
struct SeatTokens {
    seats: Vec<SeatToken>,
}

#[derive(Deserialize, JsonSchema)]
struct SeatToken {
    room: String,
    token: Token,
}

#[derive(Deserialize, JsonSchema)]
struct OrganiserTokens {
    events: Vec<OrganiserToken>,
}

#[derive(Deserialize, JsonSchema)]
struct OrganiserToken {
    event: String,
    token: Token,
}

/// The seats that a player has been given.
#[derive(Serialize, JsonSchema)]
struct GivenSeats {
    /// The rooms whose seat is now theirs.
    rooms: Vec<RoomCode>,
}

/// The events that a player has been given.
#[derive(Serialize, JsonSchema)]
struct GivenEvents {
    /// Those whose organiser they now are.
    events: Vec<RoomCode>,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Key, "getMe", "The player's rooms and record").get("/me", overview);
    routes
        .add(Key, "takeSeats", "Gives the player seats that were taken without a key")
        .post("/me/seats", take_seats);
    routes
        .add(Key, "takeEvents", "Gives the player events that were made without a key")
        .post("/me/events", take_events);
}

async fn overview(me: Me) -> Result<Json<Overview>, HttpError> {
    let (App { players, events, challenges, ratings, .. }, player) =
        (&*me.caller.app, me.player().await?);
    let mut overview = players.overview(player).await?;
    challenges.apply_blocks(player, &mut overview).await?;
    overview.restricted = me.restriction(player).await?;
    overview.ratings = ratings.of_player(player).await?;
    let organised = events.organised_by(player).await?;
    let overview = Overview { events: events.of_player(player).await?, organised, ..overview };
    let Overview { rooms, record, events, organised, .. } = &overview;
    let lists_nothing = rooms.is_empty() && events.is_empty() && organised.is_empty();
    me.count_guess(player, lists_nothing && *record == Tally::default())?;
    Ok(Json(overview))
}

/// The answer does not tell an unknown room from a wrong token, so it is no way to find rooms.
async fn take_seats(me: Me, body: JsonBody<SeatTokens>) -> Result<Json<GivenSeats>, HttpError> {
    let SeatTokens { seats } = body.read(r#"{"seats": [{"room": "…", "token": "…"}]}"#).await?;
    if seats.len() > MOST_SEATS {
        return Err(HttpError::bad_request(format!("Send at most {MOST_SEATS} seats at a time.")));
    }
    let (app, mut rooms) = (&me.caller.app, Vec::new());
    let key = app.players.resolve(me.key).await?;
    me.restriction(key.player()).await?;
    for SeatToken { room, token } in &seats {
        let Ok(code) = room.parse() else { continue };
        if app.players.give_seat(key, code, token).await? {
            rooms.push(code);
        }
    }
    if rooms.len() < seats.len() {
        app.limits.count_wrong_key(me.caller.source, None)?;
    }
    Ok(Json(GivenSeats { rooms }))
}

/// The answer does not tell an unknown event from a wrong token either.
async fn take_events(
    me: Me,
    body: JsonBody<OrganiserTokens>,
) -> Result<Json<GivenEvents>, HttpError> {
    let OrganiserTokens { events } =
        body.read(r#"{"events": [{"event": "…", "token": "…"}]}"#).await?;
    if events.len() > MOST_EVENTS {
        return Err(HttpError::bad_request(format!(
            "Send at most {MOST_EVENTS} events at a time."
        )));
    }
    let (app, player, mut given) = (&me.caller.app, me.player().await?, Vec::new());
    me.restriction(player).await?;
    for OrganiserToken { event, token } in &events {
        let Ok(code) = event.parse() else { continue };
        if app.events.give_event(player, code, token).await? {
            given.push(code);
        } else {
            app.limits.count_wrong_key(me.caller.source, None)?;
        }
    }
    Ok(Json(GivenEvents { events: given }))
}

impl Me {
    /// Ask only once the body has been read, or a slow one would let a key outlive its replacement.
    pub(super) async fn player(&self) -> Result<PlayerId, ErrorReply> {
        Ok(self.caller.app.players.resolve(self.key).await?.player())
    }

    /// Ask before the key is given a seat or an event, since afterwards it no longer looks new.
    pub(super) async fn restriction(
        &self,
        player: PlayerId,
    ) -> Result<Option<Restricted>, ErrorReply> {
        self.caller.app.restriction(self.caller.source, Some(player), None).await
    }

    /// A key with nothing behind it may be a guess.
    pub(super) fn count_guess(
        &self,
        player: PlayerId,
        has_nothing: bool,
    ) -> Result<(), ErrorReply> {
        if !has_nothing {
            return Ok(());
        }
        self.caller.app.limits.count_wrong_key(self.caller.source, Some(player))
    }
}

impl Input for Me {}

impl FromRequestParts<Arc<App>> for Me {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, HttpError> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let (key, turn) = (caller.key()?, app.limits.take_turn(caller.source).await?);
        Ok(Self { caller, key, turn: Arc::new(turn) })
    }
}
