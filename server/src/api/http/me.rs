//! The routes that a player's key opens.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequestParts, Query};
use axum::http::StatusCode;
use axum::http::header::{ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use connect4_protocol::{ErrorReply, FinishedGame, History, Overview, PlayedGame, Tally, Token};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use super::body::read_json;
use super::caller::Caller;
use super::csv;
use super::error::HttpError;
use crate::api::app::App;
use crate::api::limits::Turn;
use crate::domain::player::{Key, PlayerId};
use crate::features::players::{Fate, Progress};
use crate::store::Mark;

const USUAL_PAGE: u64 = 50;
const LONGEST_PAGE: u64 = 200;
const GAMES_PER_CSV_PART: u32 = 500;
const MOST_SEATS: usize = 100;
const CSV_COLUMNS: [&str; 10] = [
    "ended_at",
    "room",
    "game",
    "seat",
    "name",
    "opponent",
    "result",
    "reason",
    "moves",
    "opponent_is_bot",
];

/// A caller who has shown a key.
struct Me {
    caller: Caller,
    key: Key,
    turn: Arc<Turn>,
}

#[derive(Deserialize)]
struct Page {
    limit: Option<u64>,
    before: Option<String>,
}

#[derive(Deserialize)]
struct Seats {
    seats: Vec<SeatToken>,
}

#[derive(Deserialize)]
struct SeatToken {
    room: String,
    token: Token,
}

#[derive(Deserialize)]
struct OtherKey {
    key: Token,
}

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/me", get(overview).delete(erase).options(preflight))
        .route("/me/games", get(games).options(preflight))
        .route("/me/games.csv", get(games_csv).options(preflight))
        .route("/me/seats", post(take_seats).options(preflight))
        .route("/me/merge", post(merge).options(preflight))
}

async fn overview(me: Me) -> Result<Json<Overview>, HttpError> {
    let (App { players, events, .. }, player) = (&*me.caller.app, me.key.player());
    let overview = players.overview(player).await?;
    let overview = Overview { events: events.of_player(player).await?, ..overview };
    let Overview { rooms, record, events, .. } = &overview;
    me.count_guess(player, rooms.is_empty() && events.is_empty() && *record == Tally::default())?;
    Ok(Json(overview))
}

async fn games(
    me: Me,
    page: Result<Query<Page>, QueryRejection>,
) -> Result<Json<History>, HttpError> {
    let bad_limit = || HttpError::bad_request("`limit` must be a whole number from 1.");
    let Query(Page { limit, before }) = page.map_err(|_| bad_limit())?;
    let most = Some(limit.unwrap_or(USUAL_PAGE)).filter(|&it| it > 0).ok_or_else(bad_limit)?;
    let before = before.filter(|it| !it.is_empty()).map_or(Ok(Mark::end()), |it| it.parse());
    let before =
        before.map_err(|()| HttpError::bad_request("`before` must be a page's `next`."))?;
    let players = &me.caller.app.players;
    let (history, _) =
        players.history(me.key.player(), before, most.min(LONGEST_PAGE) as u32).await?;
    me.count_guess(me.key.player(), history.games.is_empty())?;
    Ok(Json(history))
}

/// A long history is read as it is sent. A failure on the way breaks the download off.
async fn games_csv(me: Me) -> Result<Response, HttpError> {
    let (app, source, player) = (Arc::clone(&me.caller.app), me.caller.source, me.key.player());
    let (lines, next) = csv_part(&app, player, Mark::end()).await?;
    me.count_guess(player, lines.is_empty())?;
    let first = csv::header(&CSV_COLUMNS) + &lines;
    let rest = stream::try_unfold((app, next), move |(app, next)| async move {
        let Some(before) = next else { return Ok::<_, ErrorReply>(None) };
        let _turn = app.limits.take_turn(source).await?;
        let (lines, next) = csv_part(&app, player, before).await?;
        Ok(Some((lines, (app, next))))
    });
    let body = match next {
        None => Body::from(first),
        Some(_) => Body::from_stream(stream::iter([Ok(first)]).chain(rest)),
    };
    Ok(csv::download("connect4-games.csv", body))
}

async fn csv_part(
    app: &App,
    player: PlayerId,
    before: Mark,
) -> Result<(String, Option<Mark>), ErrorReply> {
    let (history, next) = app.players.history(player, before, GAMES_PER_CSV_PART).await?;
    Ok((history.games.iter().map(csv_line).collect(), next))
}

fn csv_line(PlayedGame { game, seat }: &PlayedGame) -> String {
    let opponent_is_bot = game.bots.is_some_and(|bots| bots[seat.other().index()]);
    let FinishedGame { room, game, players, moves, result, ended_at } = &game.finished;
    csv::line(&[
        ended_at,
        &csv::text(room.as_str()),
        &game.to_string(),
        &json!(seat).to_string(),
        &csv::text(players[seat.index()].as_str()),
        &csv::text(players[seat.other().index()].as_str()),
        result.winner.map_or("tied", |winner| if winner == *seat { "won" } else { "lost" }),
        json!(result.reason).as_str().unwrap_or_default(),
        &csv::moves(moves),
        &opponent_is_bot.to_string(),
    ])
}

/// The answer does not tell an unknown room from a wrong token, so it is no way to find rooms.
async fn take_seats(me: Me, body: Body) -> Result<Json<Value>, HttpError> {
    let Seats { seats } = read_json(body, r#"{"seats": [{"room": "…", "token": "…"}]}"#).await?;
    if seats.len() > MOST_SEATS {
        return Err(HttpError::bad_request(format!("Send at most {MOST_SEATS} seats at a time.")));
    }
    let (app, mut rooms) = (&me.caller.app, Vec::new());
    for SeatToken { room, token } in &seats {
        let Ok(code) = room.parse() else { continue };
        if app.players.give_seat(me.key, code, token).await? {
            rooms.push(code);
        }
    }
    if rooms.len() < seats.len() {
        app.limits.count_wrong_key(me.caller.source, None)?;
    }
    Ok(Json(json!({ "rooms": rooms })))
}

async fn merge(me: Me, body: Body) -> Result<StatusCode, HttpError> {
    let OtherKey { key } = read_json(body, r#"{"key": "…"}"#).await?;
    let unfit = || HttpError::bad_request("`key` must have 22 to 128 characters.");
    let (other, heir) = (Key::new(&key).ok_or_else(unfit)?.player(), me.key.player());
    if other == heir {
        return Ok(StatusCode::NO_CONTENT);
    }
    me.dissolve(other, Fate::GivenTo(heir)).await
}

async fn erase(me: Me) -> Result<StatusCode, HttpError> {
    me.dissolve(me.key.player(), Fate::Erased).await
}

/// Lets a page of any site send a key that it has. A browser never adds one by itself.
pub(super) async fn preflight() -> impl IntoResponse {
    let allowed = [
        (ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
    ];
    (StatusCode::NO_CONTENT, allowed)
}

impl Me {
    /// A long history takes longer than a request should. 202 says that the work goes on.
    async fn dissolve(&self, player: PlayerId, fate: Fate) -> Result<StatusCode, HttpError> {
        let (app, turn) = (Arc::clone(&self.caller.app), Arc::clone(&self.turn));
        let work = async move {
            let _turn = turn;
            let heir = if let Fate::GivenTo(heir) = fate { Some(heir) } else { None };
            // Events come first, since they may go on to seat the player in new rooms.
            let had_events = app.events.dissolve(player, heir).await;
            let had_more = app.players.dissolve(player, fate).await;
            Ok::<_, ErrorReply>(had_events? | had_more?)
        };
        let progress = self.caller.app.players.under_way.see_to(player, fate, work).await?;
        let Progress::Done(had_anything) = progress else { return Ok(StatusCode::ACCEPTED) };
        self.count_guess(player, !had_anything)?;
        Ok(StatusCode::NO_CONTENT)
    }

    /// A key with nothing behind it may be a guess.
    fn count_guess(&self, player: PlayerId, has_nothing: bool) -> Result<(), ErrorReply> {
        if !has_nothing {
            return Ok(());
        }
        self.caller.app.limits.count_wrong_key(self.caller.source, Some(player))
    }
}

impl FromRequestParts<Arc<App>> for Me {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Response> {
        let caller = Caller::from_request_parts(parts, app).await;
        let caller = caller.map_err(IntoResponse::into_response)?;
        let Some(key) = caller.bearer.as_ref().and_then(Key::new) else {
            let advice = "Send `Authorization: Bearer KEY`, with a key of 22 to 128 characters.";
            return Err(caller.unauthorized("bad_key", advice).into_response());
        };
        let turn = app.limits.take_turn(caller.source).await;
        let turn = turn.map_err(|refusal| HttpError::from(refusal).into_response())?;
        Ok(Self { caller, key, turn: Arc::new(turn) })
    }
}
