//! Reading a request's body as JSON.

use axum::body::{Body, to_bytes};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;

use super::error::HttpError;

pub(super) const LONGEST_BYTES: usize = 64 << 10;

/// `shape` shows what is expected. An error never quotes the body, which may hold a secret.
pub(super) async fn read_json<T: DeserializeOwned>(
    body: Body,
    shape: &str,
) -> Result<T, HttpError> {
    let too_long = |_| {
        let cause = format!("The body was cut off, or has more than {LONGEST_BYTES} bytes.");
        HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, "bad_request", cause)
    };
    let bytes = to_bytes(body, LONGEST_BYTES).await.map_err(too_long)?;
    serde_json::from_slice(&bytes)
        .map_err(|_| HttpError::bad_request(format!("The body must be JSON such as {shape}.")))
}
