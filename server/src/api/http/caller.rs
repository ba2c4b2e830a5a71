//! Looking rooms up on behalf of an HTTP request, under its address's limits.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use connect4_protocol::{ErrorReply, FinishedGame, RoomCode, State, Token};

use super::costly::CostlyJobs;
use super::described::Input;
use super::error::HttpError;
use crate::api::app::App;
use crate::api::limits::{ConnectionTicket, Guess, Source};
use crate::domain::player::{PlayerId, ShownKey};
use crate::domain::room::TokenHash;
use crate::features::moderation::refusal;
use crate::live::{in_time, parse_code, unavailable};

/// Who sent a request, and the `{room}` and `{game}` in its path.
pub(super) struct Caller {
    pub(super) app: Arc<App>,
    pub(super) source: Source,
    pub(super) connection: Arc<ConnectionTicket>,
    /// The secret in its `Authorization` header.
    pub(super) bearer: Option<Token>,
    pub(super) path: Vec<String>,
    costly_jobs: Arc<CostlyJobs>,
}

impl Caller {
    pub(super) async fn room(&self) -> Result<State, HttpError> {
        let lookup = in_time(async {
            Ok(self.app.live.rooms.open(parse_code(self.segment(0))?).await?.state())
        });
        Ok(self.guess().look_up(lookup).await?)
    }

    pub(super) async fn game(&self) -> Result<FinishedGame, HttpError> {
        // Games count from 1, so 0 is a number that no game has.
        let number = self.game_segment().parse().unwrap_or(0);
        let lookup =
            in_time(async { self.app.archive.game(parse_code(self.segment(0))?, number).await });
        self.guess().look_up(lookup).await?.ok_or_else(|| {
            HttpError::new(StatusCode::NOT_FOUND, "no_game", "That room has no such finished game.")
        })
    }

    pub(super) fn code(&self) -> Result<RoomCode, ErrorReply> {
        parse_code(self.segment(0))
    }

    /// The code in the path, with the secret that is shown for it.
    pub(super) fn guess(&self) -> Guess<'_> {
        self.app.limits.guess(self.source, self.segment(0)).with(self.bearer.as_ref())
    }

    /// Hashes are compared, so the time that this takes says nothing of the secret.
    pub(super) fn is_operator(&self) -> bool {
        self.bearer.as_ref().is_some_and(|it| Some(TokenHash::of(it)) == self.app.admin_token)
    }

    /// Refuses a player who is restricted. `what` ends the sentence "You cannot …".
    pub(super) async fn check_is_free_to(
        &self,
        what: &str,
        player: Option<PlayerId>,
    ) -> Result<(), HttpError> {
        if self.is_operator() {
            return Ok(());
        }
        let restriction = self.app.restriction(self.source, player, None).await?;
        let Some(restriction) = restriction else { return Ok(()) };
        Err(HttpError::new(
            StatusCode::FORBIDDEN,
            "not_allowed",
            refusal(&restriction, what).message,
        ))
    }

    /// The secret, as a player's key.
    pub(super) fn key(&self) -> Result<ShownKey, HttpError> {
        let advice = "Send `Authorization: Bearer KEY`, with a key of 22 to 128 characters.";
        let key = self.bearer.as_ref().and_then(ShownKey::new);
        key.ok_or_else(|| self.unauthorized("bad_key", advice))
    }

    /// The answer to a secret that is missing or wrong, which is charged to the address.
    pub(super) fn unauthorized(&self, code: &str, message: &str) -> HttpError {
        match self.app.limits.count_wrong_key(self.source, None) {
            Ok(()) => HttpError::new(StatusCode::UNAUTHORIZED, code, message),
            Err(refusal) => refusal.into(),
        }
    }

    /// Runs work that takes milliseconds on another thread, when it is this address's turn.
    pub(super) async fn costly<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        self.costly_jobs.run(self.source, job).await
    }

    /// The path's `{game}`, without the punctuation of a sentence that the link has ended.
    pub(super) fn game_segment(&self) -> &str {
        self.segment(1).trim_end_matches(|character: char| !character.is_alphanumeric())
    }

    pub(super) fn segment(&self, index: usize) -> &str {
        self.path.get(index).map_or("", String::as_str)
    }
}

impl Input for Caller {}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, HttpError> {
        let connection: Arc<ConnectionTicket> =
            parts.extensions.get().cloned().ok_or_else(unavailable)?;
        let costly_jobs = parts.extensions.get().cloned().ok_or_else(unavailable)?;
        let source = app.limits.identify(connection.peer, &parts.headers);
        // A path that is not UTF-8 names no room, and is answered like any other such.
        let path = Path::from_request_parts(parts, app).await.map(|Path(path)| path);
        Ok(Self {
            app: Arc::clone(app),
            source,
            connection,
            bearer: bearer(&parts.headers),
            path: path.unwrap_or_default(),
            costly_jobs,
        })
    }
}

/// The `headers` crate reads only ASCII, and a key may have any characters.
fn bearer(headers: &HeaderMap) -> Option<Token> {
    let value = str::from_utf8(headers.get(AUTHORIZATION)?.as_bytes()).ok()?;
    let (scheme, secret) = value.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| Token::new(secret.trim_start_matches(' ')))
}
