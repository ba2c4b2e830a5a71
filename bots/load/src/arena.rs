//! The event of `--mix event`, as its organiser sees it over HTTP.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use connect4_bots_client::{Error, Method, wire};
use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::event::{EventGame, EventGames, EventView};
use connect4_protocol::{ErrorReply, RoomCode, TimeControl, Token};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::options::{ARENA_SPARE_TIME, Options};
use crate::run::Run;
use crate::standings::{self, Played};

/// A date that has passed starts the event. The organiser's `start` would need `Authorization`,
/// which `--header` may have taken.
const LONG_AGO: &str = "2000-01-01T00:00:00Z";
const GAMES_A_PAGE: usize = 1000;
/// A result takes a moment to reach the standings.
const LOOK_AGAIN: Duration = Duration::from_millis(250);
const NOT_MADE: &str = "Check that a gateway passes POST /api/events on, and without an \
                        Authorization of its own, which the server would read as a player's key.";

#[derive(Deserialize)]
pub(crate) struct Arena {
    #[serde(rename = "event")]
    pub(crate) code: RoomCode,
    token: Token,
    #[serde(skip)]
    pub(crate) played: Mutex<HashMap<RoomCode, Played>>,
}

impl Arena {
    pub(crate) async fn open(options: &Options, run: &Run) -> Result<Self, Fault> {
        let terms = json!({
            "name": format!("Load test ({})", run.tag),
            "format": "arena",
            "clock": clock(options),
            "rules": wire::rules(options.rules()),
            "duration_s": (options.ramp_up + options.duration + ARENA_SPARE_TIME).as_secs(),
            "rest_s": rest(options).as_secs(),
            "starts_at": LONG_AGO,
        });
        let arena: Self = call(options, "/api/events", Some(terms)).await?;
        run.events.lock().push(arena.code);
        Ok(arena)
    }

    /// Where this fails, the event ends by itself when its time is up.
    pub(crate) async fn end(&self, options: &Options) {
        let (path, token) = (format!("/api/events/{}/end", self.code), self.token.expose());
        if options.headers.leave_room_for(token) {
            let request = options.url(0).request(Method::POST, &path, Some(token));
            let _ = tokio::time::timeout(options.timeout, request).await;
        }
    }

    /// Holds the event's games and standings to what was played.
    pub(crate) async fn audit(&self, options: &Options) -> Result<(), Fault> {
        let (path, since) = (format!("/api/events/{}", self.code), Instant::now());
        loop {
            let before: EventView = call(options, &path, None).await?;
            let games = games(options, self.code).await?;
            let after: EventView = call(options, &path, None).await?;
            let found = standings::check_view(&after, None)
                .and_then(|()| standings::check_games(&self.played.lock(), &games))
                .and_then(|()| {
                    standings::check_points(&before.standings, &games, &after.standings)
                });
            if found.is_ok() || since.elapsed() > options.timeout {
                return found.map_err(|fault| fault.at(format_args!("event {}", self.code)));
            }
            tokio::time::sleep(LOOK_AGAIN).await;
        }
    }
}

/// The page's own for an event, unless `--clock` gives another.
pub(crate) fn clock(options: &Options) -> Option<TimeControl> {
    options.clock.or(TimeControl::new(60, 2).ok())
}

/// The usual 5 s at the usual `--think`, in whole seconds.
pub(crate) fn rest(options: &Options) -> Duration {
    Duration::from_secs((options.think * 5 / 3).as_secs().min(60))
}

/// All that the event has paired.
pub(crate) async fn games(options: &Options, event: RoomCode) -> Result<Vec<EventGame>, Fault> {
    let (mut games, mut next) = (Vec::new(), Some(String::new()));
    while let Some(before) = next {
        let path = format!("/api/events/{event}/games?limit={GAMES_A_PAGE}&before={before}");
        let page: EventGames = call(options, &path, None).await?;
        next = page.next.filter(|next| *next != before);
        games.extend(page.games);
    }
    Ok(games)
}

/// A GET or, with a body, a POST.
async fn call<T: DeserializeOwned>(
    options: &Options,
    path: &str,
    body: Option<Value>,
) -> Result<T, Fault> {
    let (url, limit) = (options.url(0), options.timeout);
    let exchange = async {
        let (status, text) = match &body {
            Some(body) => url.post(path, body).await?,
            None => url.request(Method::GET, path, None).await?,
        };
        if status.is_success() {
            return Ok(serde_json::from_str(&text).map_err(|it| Error::Protocol(it.to_string()))?);
        }
        Err(match serde_json::from_str::<ErrorReply>(&text) {
            Ok(refusal) if matches!(status.as_u16(), 429 | 503) => Error::Refused(refusal).into(),
            _ => {
                let fault = Fault::new(Cause::Protocol, format!("the answer is HTTP {status}"));
                Fault { cure: if body.is_some() { NOT_MADE } else { fault.cure }, ..fault }
            }
        })
    };
    let late = |_| Err(Fault::new(Cause::Timeout, format!("no answer came within {limit:?}")));
    let answer = tokio::time::timeout(limit, exchange).await.unwrap_or_else(late);
    answer.map_err(|fault| fault.at(format_args!("{}{path}", url.site())))
}
