//! Errors as `{"code", "message"}` with a fitting status.

use axum::Json;
use axum::http::header::{REFRESH, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use connect4_protocol::{ErrorCode, ErrorReply};
use schemars::JsonSchema;
use serde::Serialize;

/// A refusal.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct HttpError {
    #[serde(skip)]
    pub(super) status: StatusCode,
    /// The cause, for programs: an `ErrorCode`, or one that only routes give, such as `not_found`.
    code: String,
    /// The cause, for people.
    message: String,
    /// How long to wait before trying again.
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after_ms: Option<u64>,
}

impl HttpError {
    pub(super) fn new(status: StatusCode, code: &str, message: impl Into<String>) -> Self {
        Self { status, code: code.into(), message: message.into(), retry_after_ms: None }
    }

    pub(super) fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    /// The message alone, which a browser shows as it is, and asks again after the wait.
    pub(super) fn into_text(self) -> Response {
        let refresh = self.retry_after().map(|[(_, seconds)]| [(REFRESH, seconds.max(1))]);
        (self.status, self.retry_after(), refresh, self.message).into_response()
    }

    fn retry_after(&self) -> Option<[(HeaderName, u64); 1]> {
        self.retry_after_ms.map(|ms| [(RETRY_AFTER, ms.div_ceil(1000))])
    }
}

pub(super) fn status_of(code: ErrorCode) -> StatusCode {
    match code {
        ErrorCode::NoRoom | ErrorCode::NoEvent => StatusCode::NOT_FOUND,
        ErrorCode::TooEarly | ErrorCode::TooLate => StatusCode::CONFLICT,
        ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::ServerFull | ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    }
}

impl From<ErrorReply> for HttpError {
    fn from(ErrorReply { code, message, retry_after_ms, .. }: ErrorReply) -> Self {
        Self { retry_after_ms, ..Self::new(status_of(code), &code.to_string(), message) }
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let is_unauthorized = self.status == StatusCode::UNAUTHORIZED;
        let challenge = is_unauthorized.then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (self.status, self.retry_after(), challenge, Json(self)).into_response()
    }
}
