//! Reading a request's body as JSON.

use std::convert::Infallible;
use std::marker::PhantomData;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::described::{Input, Operation};
use super::error::HttpError;

pub(super) const LONGEST_BYTES: usize = 64 << 10;

/// A body that is still unread, so that its handler can check the caller first.
pub(super) struct JsonBody<T, const IS_REQUIRED: bool = true>(Body, PhantomData<fn() -> T>);

pub(super) type OptionalJsonBody<T> = JsonBody<T, false>;

impl<T: DeserializeOwned> JsonBody<T> {
    /// `shape` shows what is expected. An error never quotes the body, which may hold a secret.
    pub(super) async fn read(self, shape: &str) -> Result<T, HttpError> {
        parse(&read(self.0).await?, shape)
    }
}

impl<T: DeserializeOwned + Default> OptionalJsonBody<T> {
    pub(super) async fn read_if_any(self, shape: &str) -> Result<T, HttpError> {
        let bytes = read(self.0).await?;
        if bytes.is_empty() {
            Ok(T::default())
        } else {
            parse::<Option<T>>(&bytes, shape).map(Option::unwrap_or_default)
        }
    }
}

impl<S: Sync, T, const IS_REQUIRED: bool> FromRequest<S> for JsonBody<T, IS_REQUIRED> {
    type Rejection = Infallible;

    async fn from_request(request: Request, _: &S) -> Result<Self, Infallible> {
        Ok(Self(request.into_body(), PhantomData))
    }
}

impl<T: JsonSchema, const IS_REQUIRED: bool> Input for JsonBody<T, IS_REQUIRED> {
    fn describe(operation: &mut Operation<'_>) {
        operation.takes_body::<T>(IS_REQUIRED);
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
