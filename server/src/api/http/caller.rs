//! Looking rooms up on behalf of an HTTP request, under its address's limits.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use connect4_protocol::{FinishedGame, State};

use super::costly::Workshop;
use super::error::HttpError;
use crate::api::app::App;
use crate::api::limits::{ConnectionTicket, Source};
use crate::live::{in_time, parse_code};

/// Who sent a request, and the `{room}` and `{game}` in its path.
pub(super) struct Caller {
    pub(super) app: Arc<App>,
    pub(super) source: Source,
    pub(super) connection: Arc<ConnectionTicket>,
    path: Vec<String>,
    workshop: Arc<Workshop>,
}

impl Caller {
    pub(super) async fn room(&self) -> Result<State, HttpError> {
        let lookup = in_time(async {
            Ok(self.app.live.rooms.open(parse_code(self.segment(0))?).await?.state())
        });
        Ok(self.app.limits.look_up(self.source, lookup).await?)
    }

    pub(super) async fn game(&self) -> Result<FinishedGame, HttpError> {
        // Games count from 1, so 0 is a number that no game has.
        let number = self.game_segment().parse().unwrap_or(0);
        let lookup =
            in_time(async { self.app.archive.game(parse_code(self.segment(0))?, number).await });
        self.app.limits.look_up(self.source, lookup).await?.ok_or_else(|| {
            HttpError::new(StatusCode::NOT_FOUND, "no_game", "That room has no such finished game.")
        })
    }

    /// Runs work that takes milliseconds on another thread, when it is this address's turn.
    pub(super) async fn costly<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        self.workshop.run(self.source, job).await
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
        let source = app.limits.identify(connection.peer, &parts.headers);
        // A path that is not UTF-8 names no room, and is answered like any other such.
        let path = Path::from_request_parts(parts, app).await.map(|Path(path)| path);
        Ok(Self {
            app: Arc::clone(app),
            source,
            connection,
            path: path.unwrap_or_default(),
            workshop,
        })
    }
}
