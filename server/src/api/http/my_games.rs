//! The routes that give a player their finished games.

use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use connect4_protocol::{ErrorReply, FinishedGame, History, PlayedGame};
use serde_json::json;

use super::csv;
use super::described::Access::Key;
use super::described::Routes;
use super::error::HttpError;
use super::me::Me;
use super::paging::{self, Paging};
use crate::api::app::App;
use crate::domain::player::PlayerId;
use crate::store::Mark;

const GAMES_PER_CSV_PART: u32 = 500;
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

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Key, "listMyGames", "The player's finished games").get("/me/games", games);
    routes.add(Key, "getMyGame", "One of the player's games").get("/me/games/{room}/{game}", game);
    routes.add(Key, "exportMyGames", "The player's games as CSV").get("/me/games.csv", games_csv);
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
