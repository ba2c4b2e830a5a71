//! An event's standings and games as CSV.

use std::collections::HashMap;
use std::sync::Arc;

use axum::response::Response;
use connect4_protocol::event::{EventGame, Row};
use connect4_protocol::{ErrorReply, Name, Reason, Seat};
use serde_json::json;

use crate::api::http::caller::Caller;
use crate::api::http::csv;
use crate::api::http::error::HttpError;
use crate::features::events::Snapshot;

const GAMES_PER_PART: usize = 5000;
const STANDINGS: [&str; 9] =
    ["rank", "entrant", "name", "points", "won", "tied", "lost", "sonneborn_berger", "bot"];
const GAMES: [&str; 17] = [
    "room",
    "round",
    "entrant_1",
    "name_1",
    "entrant_2",
    "name_2",
    "points_1",
    "points_2",
    "reason",
    "moves",
    "bot_1",
    "bot_2",
    "board",
    "pop_out",
    "start",
    "opening",
    "swapped",
];

pub(super) async fn standings(caller: Caller) -> Result<Response, HttpError> {
    let _turn = caller.app.limits.take_turn(caller.source).await?;
    let Snapshot { view, standings, .. } = caller.snapshot().await?;
    let line = |row: &Row| {
        csv::line(&[
            &row.rank.to_string(),
            &row.entrant.to_string(),
            &csv::text(row.name.as_str()),
            &row.points.to_string(),
            &row.won.to_string(),
            &row.tied.to_string(),
            &row.lost.to_string(),
            &row.sonneborn_berger.to_string(),
            &row.bot.to_string(),
        ])
    };
    let text = String::from_iter(standings.iter().map(line));
    Ok(csv::download(&format!("connect4-{}-standings.csv", view.event), &STANDINGS, &text))
}

pub(super) async fn games(caller: Caller) -> Result<Response, HttpError> {
    let Snapshot { view, standings, pairings } = caller.snapshot().await?;
    let rows = HashMap::from_iter(standings.iter().map(|row| (row.entrant, row.clone())));
    let (count, source) = (pairings.len(), Arc::new((caller, pairings, rows)));
    let part = move |from: usize| {
        let source = Arc::clone(&source);
        async move {
            let (Caller { app, source: address, .. }, pairings, rows) = &*source;
            let _turn = app.limits.take_turn(*address).await?;
            let to = count.min(from + GAMES_PER_PART);
            let games = app.events.games((pairings, view.rules), from..to).await?;
            let lines = games.iter().map(|game| game_line(game, rows)).collect();
            Ok::<_, ErrorReply>((lines, (to < count).then_some(to)))
        }
    };
    let file_name = format!("connect4-{}-games.csv", view.event);
    Ok(csv::download_in_parts(&file_name, &GAMES, part(0).await?, part))
}

fn game_line(game: &EventGame, rows: &HashMap<u32, Row>) -> String {
    let row = |seat: usize| rows.get(&game.entrants[seat]);
    let name = |seat| row(seat).map_or_else(Name::default, |row| row.name.clone());
    let is_bot = |seat| row(seat).is_some_and(|row| row.bot).to_string();
    let points = |seat: Seat| match game.result.as_ref().map(|it| (it.winner, it.reason)) {
        None => "",
        Some((Some(winner), _)) if winner == seat => "2",
        Some((Some(_), _) | (None, Reason::Abandoned)) => "0",
        Some((None, _)) => "1",
    };
    let [board, pop_out, start, opening, swapped] = csv::setup(&game.moves);
    csv::line(&[
        &csv::text(game.room.as_str()),
        &game.round.map(|round| round.to_string()).unwrap_or_default(),
        &game.entrants[0].to_string(),
        &csv::text(name(0).as_str()),
        &game.entrants[1].to_string(),
        &csv::text(name(1).as_str()),
        points(Seat::One),
        points(Seat::Two),
        json!(game.result.as_ref().map(|result| result.reason)).as_str().unwrap_or_default(),
        &csv::moves(&game.moves),
        &is_bot(0),
        &is_bot(1),
        &board,
        &pop_out,
        &start,
        &opening,
        &swapped,
    ])
}
