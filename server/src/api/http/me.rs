//! The routes that a player's key opens.

use std::sync::Arc;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use connect4_protocol::{
    ErrorReply, FinishedGame, History, Overview, PlayedGame, Restricted, RoomCode, Tally, Token,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::body::JsonBody;
use super::caller::Caller;
use super::csv;
use super::described::Access::Key;
use super::described::{Accepted, Input, NoContent, Or, Routes};
use super::error::HttpError;
use super::paging::{self, Paging};
use crate::api::app::App;
use crate::api::limits::Turn;
use crate::api::limits::price::bytes;
use crate::domain::keyring::Keyring;
use crate::domain::player::{PlayerId, ShownKey};
use crate::features::players::{Fate, Progress};
use crate::store::Mark;

const GAMES_PER_CSV_PART: u32 = 500;
const MOST_SEATS: usize = 100;
const MOST_EVENTS: usize = 100;
const CSV_COLUMNS: [&str; 18] = [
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
    "board",
    "pop_out",
    "start",
    "opening",
    "swapped",
    "rated",
    "rating",
    "rating_change",
];

/// A caller who has shown a key.
pub(super) struct Me {
    pub(super) caller: Caller,
    key: ShownKey,
    turn: Arc<Turn>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "SeatTokens")]
struct Seats {
    seats: Vec<SeatToken>,
}

#[derive(Deserialize, JsonSchema)]
struct SeatToken {
    room: String,
    token: Token,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "OrganiserTokens")]
struct Offices {
    events: Vec<OrganiserToken>,
}

#[derive(Deserialize, JsonSchema)]
struct OrganiserToken {
    event: String,
    token: Token,
}

#[derive(Deserialize, JsonSchema)]
struct OtherKey {
    key: Token,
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

/// What has become of a key.
#[derive(Serialize, JsonSchema)]
struct KeyStanding {
    /// Whether a replacement has ended it.
    replaced: bool,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Key, "getMe", "The player's rooms and record").get("/me", overview);
    routes.add(Key, "eraseMe", "Erases the player").delete("/me", erase);
    routes.add(Key, "listMyGames", "The player's finished games").get("/me/games", games);
    routes.add(Key, "getMyGame", "One of the player's games").get("/me/games/{room}/{game}", game);
    routes.add(Key, "exportMyGames", "The player's games as CSV").get("/me/games.csv", games_csv);
    routes
        .add(Key, "takeSeats", "Gives the player seats that were taken without a key")
        .post("/me/seats", take_seats);
    routes
        .add(Key, "takeEvents", "Gives the player events that were made without a key")
        .post("/me/events", take_events);
    routes
        .add(Key, "mergePlayer", "Makes another key's player part of this one")
        .post("/me/merge", merge);
    routes
        .add(Key, "getKeyStanding", "Whether the key has been replaced")
        .get("/me/key", key_standing);
    routes
        .add(Key, "replaceKeys", "Replaces all of the player's keys with one")
        .post("/me/key", replace_keys);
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

async fn games(me: Me, paging: Paging) -> Result<Json<History>, HttpError> {
    let (limit, before) = paging::read(paging)?;
    let (most, before) = (paging::most_games(limit), before.unwrap_or_else(Mark::end));
    let (players, player) = (&me.caller.app.players, me.player().await?);
    let (history, _) = players.history(player, before, most).await?;
    me.count_guess(player, history.games.is_empty())?;
    Ok(Json(history))
}

/// Someone else's game gets the answer of an unknown one, so this is no way to find rooms.
async fn game(me: Me) -> Result<Json<PlayedGame>, HttpError> {
    let (caller, player) = (&me.caller, me.player().await?);
    let game =
        caller.app.players.game(player, caller.code()?, caller.game_segment().parse().unwrap_or(0));
    let unknown =
        || HttpError::new(StatusCode::NOT_FOUND, "no_game", "You have played no such game.");
    game.await?.map(Json).ok_or_else(unknown)
}

async fn games_csv(me: Me) -> Result<csv::Download, HttpError> {
    let (app, source, player) = (Arc::clone(&me.caller.app), me.caller.source, me.player().await?);
    let first = csv_part(&app, player, Mark::end()).await?;
    me.count_guess(player, first.0.is_empty())?;
    Ok(csv::download_in_parts("connect4-games.csv", &CSV_COLUMNS, first, move |before| {
        let app = Arc::clone(&app);
        async move {
            let _turn = app.limits.take_turn(source).await?;
            csv_part(&app, player, before).await
        }
    }))
}

async fn csv_part(
    app: &App,
    player: PlayerId,
    before: Mark,
) -> Result<csv::Part<Mark>, ErrorReply> {
    let (history, next) = app.players.history(player, before, GAMES_PER_CSV_PART).await?;
    Ok((history.games.iter().map(csv_line).collect(), next))
}

fn csv_line(PlayedGame { game, seat, .. }: &PlayedGame) -> String {
    let opponent_is_bot = game.bots.is_some_and(|bots| bots[seat.other().index()]);
    let own = game.ratings.and_then(|ratings| ratings[seat.index()]);
    let figures = [own.map(|it| it.rating), own.and_then(|it| it.change)];
    let [rating, change] = figures.map(|it| it.map(|it| it.to_string()).unwrap_or_default());
    let FinishedGame { room, game, rated, players, moves, result, ended_at, .. } = game;
    let [board, pop_out, start, opening, swapped] = csv::setup(moves);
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
        &board,
        &pop_out,
        &start,
        &opening,
        &swapped,
        &rated.to_string(),
        &rating,
        &change,
    ])
}

/// The answer does not tell an unknown room from a wrong token, so it is no way to find rooms.
async fn take_seats(me: Me, body: JsonBody<Seats>) -> Result<Json<GivenSeats>, HttpError> {
    let Seats { seats } = body.read(r#"{"seats": [{"room": "…", "token": "…"}]}"#).await?;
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
async fn take_events(me: Me, body: JsonBody<Offices>) -> Result<Json<GivenEvents>, HttpError> {
    let Offices { events } = body.read(r#"{"events": [{"event": "…", "token": "…"}]}"#).await?;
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

async fn merge(me: Me, body: JsonBody<OtherKey>) -> Result<Or<NoContent, Accepted>, HttpError> {
    let (app, other, heir) = (Arc::clone(&me.caller.app), read_key(body).await?, me.key);
    let (from, to) = (app.players.resolve(other).await?.player(), me.player().await?);
    if from != to {
        let keyring = app.players.keyring_of(&[from, to]).await?;
        if keyring.count_keys_of(from) + keyring.count_keys_of(to) > Keyring::MOST_KEYS {
            let most = Keyring::MOST_KEYS;
            let cause =
                format!("A player has at most {most} keys. Replace the private link first.");
            return Err(HttpError::new(StatusCode::CONFLICT, "too_many_keys", cause));
        }
        app.limits.store(me.caller.source, bytes::RECORD)?;
    }
    let payer = me.caller.source;
    let work = async move { app.merge(other, heir, payer).await };
    let progress = me.see_to(from, Some(Fate::GivenTo(to)), work).await?;
    me.conclude(from, progress)
}

/// A device that still holds a key which has leaked must stop using it, and never link it again.
async fn key_standing(me: Me) -> Result<Json<KeyStanding>, HttpError> {
    Ok(Json(KeyStanding { replaced: me.caller.app.players.was_replaced(me.key).await? }))
}

async fn replace_keys(
    me: Me,
    body: JsonBody<OtherKey>,
) -> Result<Or<NoContent, Accepted>, HttpError> {
    let (app, key, shown) = (Arc::clone(&me.caller.app), read_key(body).await?, me.key);
    let payer = me.caller.source;
    app.limits.store(payer, bytes::RECORD)?;
    let work = async move { app.replace_keys(shown, key, payer).await };
    match me.see_to(me.player().await?, None, work).await? {
        Progress::Done(true) => Ok(Or::This(NoContent)),
        Progress::GoingOn => Ok(Or::That(Accepted)),
        Progress::Done(false) => {
            let cause = "That key is another player's. Make up a new one, or merge the two first.";
            Err(HttpError::new(StatusCode::CONFLICT, "key_in_use", cause))
        }
    }
}

async fn erase(me: Me) -> Result<Or<NoContent, Accepted>, HttpError> {
    let (app, player) = (Arc::clone(&me.caller.app), me.player().await?);
    let work = async move { app.erase(player).await };
    let progress = me.see_to(player, Some(Fate::Erased), work).await?;
    me.conclude(player, progress)
}

async fn read_key(body: JsonBody<OtherKey>) -> Result<ShownKey, HttpError> {
    let OtherKey { key } = body.read(r#"{"key": "…"}"#).await?;
    ShownKey::new(&key)
        .ok_or_else(|| HttpError::bad_request("`key` must have 22 to 128 characters."))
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

    async fn see_to(
        &self,
        player: PlayerId,
        fate: Option<Fate>,
        work: impl Future<Output = Result<bool, ErrorReply>> + Send + 'static,
    ) -> Result<Progress<bool>, ErrorReply> {
        let turn = Arc::clone(&self.turn);
        let work = async move {
            let _turn = turn;
            work.await
        };
        self.caller.app.players.under_way.see_to(player, fate, work).await
    }

    /// A long history takes longer than a request should. 202 says that the work goes on.
    fn conclude(
        &self,
        player: PlayerId,
        progress: Progress<bool>,
    ) -> Result<Or<NoContent, Accepted>, HttpError> {
        let Progress::Done(had_anything) = progress else { return Ok(Or::That(Accepted)) };
        self.count_guess(player, !had_anything)?;
        Ok(Or::This(NoContent))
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
