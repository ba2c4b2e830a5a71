//! `--clean-up`: deletes a run's rooms, with their chat and games, by the operator's route.

use connect4_bots_client::{Method, StatusCode};
use connect4_bots_common::fault::Fault;
use connect4_protocol::RoomCode;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use serde_json::Value;

use crate::run::Run;
use crate::{Options, arena};

const SECRET_VARIABLE: &str = "CONNECT4_ADMIN_TOKEN";
const REQUESTS_AT_ONCE: usize = 16;

pub(crate) struct Cleaner<'a> {
    options: &'a Options,
    secret: String,
}

#[derive(Serialize)]
pub(crate) struct Cleaned {
    pub(crate) rooms_deleted: u64,
    pub(crate) rooms_left: u64,
    /// Why any were left.
    pub(crate) cause: Option<String>,
}

impl<'a> Cleaner<'a> {
    /// Tries the secret first, so that no run makes rooms that it cannot delete.
    pub(crate) async fn new(options: &'a Options) -> Result<Self, String> {
        let unset =
            |_| format!("--clean-up needs {SECRET_VARIABLE}, set to the server's --admin-token");
        let cleaner = Self { options, secret: std::env::var(SECRET_VARIABLE).map_err(unset)? };
        if !options.headers.leave_room_for(cleaner.secret.trim()) {
            return Err(format!(
                "--clean-up sends {SECRET_VARIABLE} as Authorization, which --header has taken"
            ));
        }
        // A search for nothing is refused as a bad request, but only once the secret is accepted.
        let refusal = match cleaner.call(0, Method::GET, "/admin/rooms").await {
            Ok((_, code)) if code == "bad_request" => return Ok(cleaner),
            Ok((StatusCode::NOT_FOUND, _)) => "the server was started without --admin-token".into(),
            Ok((StatusCode::UNAUTHORIZED, _)) => format!("the server refuses {SECRET_VARIABLE}"),
            Ok((status, _)) => format!("the server answers {status}"),
            Err(cause) => cause,
        };
        Err(format!("--clean-up would not work: {refusal}"))
    }

    /// Stops at the first room that no node can delete, or when `interrupt` is ready.
    pub(crate) async fn delete(&self, run: &Run, interrupt: impl Future) -> Cleaned {
        let (events, mut rooms) = (run.events.lock().clone(), run.rooms.lock().clone());
        rooms.extend(&events);
        let (mut all, mut deleted) = (rooms.len() as u64, 0);
        let deleting = async {
            for event in events {
                let games = arena::games(self.options, event).await;
                let games = games.map_err(|fault| self.options.headers.hide_in(&fault.detail))?;
                rooms.extend(games.iter().map(|game| game.room));
            }
            all = rooms.len() as u64;
            let requests = stream::iter(rooms).map(|room| self.delete_room(room));
            requests
                .buffer_unordered(REQUESTS_AT_ONCE)
                .map_ok(|()| deleted += 1)
                .try_collect()
                .await
        };
        let cause = tokio::select! {
            outcome = deleting => Result::<(), _>::err(outcome),
            _ = interrupt => Some("the clean-up was interrupted".into()),
        };
        Cleaned { rooms_deleted: deleted, rooms_left: all - deleted, cause }
    }

    async fn delete_room(&self, room: RoomCode) -> Result<(), String> {
        let mut cause = String::new();
        for node in 0..self.options.urls.len() as u32 {
            cause = match self.call(node, Method::DELETE, &format!("/admin/rooms/{room}")).await {
                // A quick match closes a room by itself when its host finds another.
                Ok((status, code)) if status.is_success() || code == "no_room" => return Ok(()),
                Ok((status, _)) => format!("the server answers {status}"),
                Err(cause) => cause,
            };
        }
        Err(cause)
    }

    /// Gives the status, and the error's code if there is one.
    async fn call(
        &self,
        node: u32,
        method: Method,
        path: &str,
    ) -> Result<(StatusCode, String), String> {
        let url = self.options.url(node);
        let request = url.request(method, path, Some(self.secret.trim()));
        let answer = tokio::time::timeout(self.options.timeout, request).await;
        let answer = answer.map_err(|_| format!("{}: no answer came", url.site()))?;
        let explain =
            |error| self.options.headers.hide_in(&Fault::from(error).at(url.site()).detail);
        let (status, body) = answer.map_err(explain)?;
        let error: Value = serde_json::from_str(&body).unwrap_or_default();
        Ok((status, error["code"].as_str().unwrap_or_default().to_owned()))
    }
}
