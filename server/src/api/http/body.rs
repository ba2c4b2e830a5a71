//! Reading a request's body as JSON.

use axum::body::{Body, Bytes, to_bytes};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;

use super::error::HttpError;

pub(super) const LONGEST_BYTES: usize = 64 << 10;

/// `shape` shows what is expected. An error never quotes the body, which may hold a secret.
pub(super) async fn read_json<T: DeserializeOwned>(
    body: Body,
    shape: &str,
) -> Result<T, HttpError> {
    parse(&read(body).await?, shape)
}

/// For a request whose body may be left out.
pub(super) async fn read_json_if_any<T: DeserializeOwned + Default>(
    body: Body,
    shape: &str,
) -> Result<T, HttpError> {
    let bytes = read(body).await?;
    if bytes.is_empty() {
        Ok(T::default())
    } else {
        parse::<Option<T>>(&bytes, shape).map(Option::unwrap_or_default)
    }
}

async fn read(body: Body) -> Result<Bytes, HttpError> {
    to_bytes(body, LONGEST_BYTES).await.map_err(|_| {
        let cause = format!("The body was cut off, or has more than {LONGEST_BYTES} bytes.");
        HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, "bad_request", cause)
    })
}

fn parse<T: DeserializeOwned>(bytes: &[u8], shape: &str) -> Result<T, HttpError> {
    serde_json::from_slice(bytes)
        .map_err(|_| HttpError::bad_request(format!("The body must be JSON such as {shape}.")))
}
