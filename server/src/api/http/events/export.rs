//! An event's standings and games, and the table of its series, as CSV.

use std::collections::HashMap;
use std::sync::Arc;

use connect4_protocol::event::{EventGame, Row, Series, SeriesRow};
use connect4_protocol::{ErrorReply, Name, Reason, RoomCode, Seat};
use serde_json::json;

use crate::api::http::caller::Caller;
use crate::api::http::csv;
use crate::api::http::error::HttpError;
use crate::domain::event::Results;
use crate::features::events::Snapshot;

const GAMES_PER_PART: usize = 5000;
const REMOVED: &str = "Removed entrant";
const ERASED: &str = "Erased entrant";
const SERIES: [&str; 6] = ["rank", "member", "name", "points", "events", "bot"];
const STANDINGS: [&str; 14] = [
    "rank",
    "entrant",
    "name",
    "points",
    "won",
    "tied",
    "lost",
    "sonneborn_berger",
    "bot",
    "member",
    "withdrawn",
    "event",
    "event_name",
    "date",
];
const GAMES: [&str; 24] = [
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
    "member_1",
    "member_2",
    "forfeit",
    "corrected",
    "event",
    "event_name",
    "date",
];

/// What lets the files of several events be put together.
struct Heading {
    /// By entrant.
    members: HashMap<u32, u32>,
    /// The cells for `event`, `event_name` and `date`.
    event: [String; 3],
}

impl Heading {
    async fn of(caller: &Caller, code: RoomCode) -> Result<Self, HttpError> {
        let Results { head, date, finishers, .. } =
            caller.season(move |it| it.event(code).cloned()).await?;
        let date = date.map(|it| it.to_string()).unwrap_or_default();
        Ok(Self {
            members: finishers.iter().map(|it| (it.entrant, it.member)).collect(),
            event: [csv::text(code.as_str()), csv::text(head.name.as_str()), date],
        })
    }

    fn member(&self, entrant: u32) -> String {
        self.members.get(&entrant).map(u32::to_string).unwrap_or_default()
    }
}

pub(super) async fn series(caller: Caller) -> Result<csv::Download, HttpError> {
    let Series { series, standings, .. } = caller.season(|it| it.view()).await?;
    let line = |row: &SeriesRow| {
        csv::line(&[
            &row.rank.to_string(),
            &row.member.to_string(),
            &name(&row.name, row.erased),
            &row.points.to_string(),
            &row.events.to_string(),
            &row.bot.to_string(),
        ])
    };
    let text = String::from_iter(standings.iter().map(line));
    Ok(csv::download(&format!("connect4-{series}-series.csv"), &SERIES, &text))
}

pub(super) async fn standings(caller: Caller) -> Result<csv::Download, HttpError> {
    let Snapshot { view, standings, .. } = caller.snapshot().await?;
    let heading = Heading::of(&caller, view.event).await?;
    let _turn = caller.app.limits.take_turn(caller.source).await?;
    let [event, event_name, date] = &heading.event;
    let line = |row: &Row| {
        csv::line(&[
            &row.rank.to_string(),
            &row.entrant.to_string(),
            &name(&row.name, row.erased),
            &row.points.to_string(),
            &row.won.to_string(),
            &row.tied.to_string(),
            &row.lost.to_string(),
            &row.sonneborn_berger.to_string(),
            &row.bot.to_string(),
            &heading.member(row.entrant),
            &row.withdrawn.to_string(),
            event,
            event_name,
            date,
        ])
    };
    let text = String::from_iter(standings.iter().map(line));
    Ok(csv::download(&format!("connect4-{}-standings.csv", view.event), &STANDINGS, &text))
}

pub(super) async fn games(caller: Caller) -> Result<csv::Download, HttpError> {
    let Snapshot { view, standings, games } = caller.snapshot().await?;
    let heading = Heading::of(&caller, view.event).await?;
    let rows = HashMap::from_iter(standings.iter().map(|row| (row.entrant, row.clone())));
    let (count, source) = (games.pairings.len(), Arc::new((caller, games, rows, heading)));
    let part = move |from: usize| {
        let source = Arc::clone(&source);
        async move {
            let (Caller { app, source: address, .. }, games, rows, heading) = &*source;
            let _turn = app.limits.take_turn(*address).await?;
            let to = count.min(from + GAMES_PER_PART);
            let games = app.events.games(games, from..to).await?;
            let lines = games.iter().map(|game| game_line(game, rows, heading)).collect();
            Ok::<_, ErrorReply>((lines, (to < count).then_some(to)))
        }
    };
    let file_name = format!("connect4-{}-games.csv", view.event);
    Ok(csv::download_in_parts(&file_name, &GAMES, part(0).await?, part))
}

fn game_line(game: &EventGame, rows: &HashMap<u32, Row>, heading: &Heading) -> String {
    let row = |seat: usize| rows.get(&game.entrants[seat]);
    let name = |seat| row(seat).map_or(REMOVED.into(), |row| name(&row.name, row.erased));
    let is_bot = |seat| row(seat).is_some_and(|row| row.bot).to_string();
    let earned = |seat: Seat| match game.result.as_ref().map(|it| (it.winner, it.reason)) {
        None => "",
        Some((Some(winner), _)) if winner == seat => "2",
        Some((Some(_), _) | (None, Reason::Abandoned)) => "0",
        Some((None, _)) => "1",
    };
    let points =
        |seat: Seat| game.points.map_or(earned(seat).into(), |it| it[seat.index()].to_string());
    let [event, event_name, date] = &heading.event;
    let [board, pop_out, start, opening, swapped] = csv::setup(&game.moves);
    csv::line(&[
        &csv::text(game.room.as_str()),
        &game.round.map(|round| round.to_string()).unwrap_or_default(),
        &game.entrants[0].to_string(),
        &name(0),
        &game.entrants[1].to_string(),
        &name(1),
        &points(Seat::One),
        &points(Seat::Two),
        json!(game.result.as_ref().map(|result| result.reason)).as_str().unwrap_or_default(),
        &csv::moves(&game.moves),
        &is_bot(0),
        &is_bot(1),
        &board,
        &pop_out,
        &start,
        &opening,
        &swapped,
        &heading.member(game.entrants[0]),
        &heading.member(game.entrants[1]),
        json!(game.forfeit).as_str().unwrap_or_default(),
        &game.corrected.to_string(),
        event,
        event_name,
        date,
    ])
}

fn name(name: &Name, is_erased: bool) -> String {
    if is_erased { ERASED.into() } else { csv::text(name.as_str()) }
}
