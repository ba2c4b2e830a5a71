//! Looking rooms up on behalf of an HTTP request, under its address's limits.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use connect4_protocol::{FinishedGame, State};

use super::costly::Workshop;
use super::error::HttpError;
use crate::app::App;
use crate::hub::in_time;
use crate::limits::{Client, ConnectionTicket};

/// Who sent a request, and the `{room}` and `{game}` in its path.
pub(super) struct Caller {
    pub(super) app: Arc<App>,
    pub(super) client: Client,
    pub(super) connection: Arc<ConnectionTicket>,
    path: Vec<String>,
    workshop: Arc<Workshop>,
}

impl Caller {
    pub(super) async fn room(&self) -> Result<State, HttpError> {
        let lookup = in_time(self.app.hub.state(self.segment(0)));
        Ok(self.app.limits.look_up(self.client, lookup).await?)
    }

    pub(super) async fn game(&self) -> Result<FinishedGame, HttpError> {
        // Games count from 1, so 0 is a number that no game has.
        let number = self.game_segment().parse().unwrap_or(0);
        let lookup = in_time(self.app.hub.finished_game(self.segment(0), number));
        self.app.limits.look_up(self.client, lookup).await?.ok_or_else(|| {
            HttpError::new(StatusCode::NOT_FOUND, "no_game", "That room has no such finished game.")
        })
    }

    /// Runs work that takes milliseconds on another thread, when it is this address's turn.
    pub(super) async fn costly<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        self.workshop.run(self.client, job).await
    }

    /// The path's `{game}`, without the punctuation of a sentence that the link has ended.
    pub(super) fn game_segment(&self) -> &str {
        self.segment(1).trim_end_matches(|character: char| !character.is_alphanumeric())
    }

    fn segment(&self, index: usize) -> &str {
        self.path.get(index).map_or("", String::as_str)
    }
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, StatusCode> {
        let connection: Arc<ConnectionTicket> =
            parts.extensions.get().cloned().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        let workshop = parts.extensions.get().cloned().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        let client = app.limits.identify(connection.peer, &parts.headers);
        // A path that is not UTF-8 names no room, and is answered like any other such.
        let path = Path::from_request_parts(parts, app).await.map(|Path(path)| path);
        Ok(Self {
            app: Arc::clone(app),
            client,
            connection,
            path: path.unwrap_or_default(),
            workshop,
        })
    }
}
