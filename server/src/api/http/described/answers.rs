//! The answers that a described handler may give. Each type fixes a status and a kind of content.

use std::marker::PhantomData;

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
pub(in crate::api::http) use axum::response::NoContent;
use axum::response::{IntoResponse, IntoResponseParts, Response};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::operation::Operation;
use crate::api::http::error::HttpError;

pub(in crate::api::http) trait Answer: IntoResponse {
    fn describe(operation: &mut Operation<'_>);
}

pub(in crate::api::http) struct Created<T>(pub(in crate::api::http) T);

pub(in crate::api::http) struct Accepted;

pub(in crate::api::http) struct NotModified;

pub(in crate::api::http) enum Or<A, B> {
    This(A),
    That(B),
}

/// Content that is no Rust type's JSON. `Kind` is one of [`media`].
pub(in crate::api::http) struct File<Kind>(pub(in crate::api::http) Body, PhantomData<Kind>);

pub(in crate::api::http) mod media {
    pub(in crate::api::http) trait Media {
        const TYPE: &str;
    }

    macro_rules! media {
        ($($name:ident = $type:literal;)*) => {$(
            pub(in crate::api::http) enum $name {}

            impl Media for $name {
                const TYPE: &str = $type;
            }
        )*};
    }

    media! {
        Calendar = "text/calendar; charset=utf-8";
        Csv = "text/csv; charset=utf-8";
        Json = "application/json";
        Metrics = "text/plain; version=0.0.4; charset=utf-8";
        OpenMetrics = "application/openmetrics-text; version=1.0.0; charset=utf-8";
        Png = "image/png";
        Svg = "image/svg+xml; charset=utf-8";
        Text = "text/plain; charset=utf-8";
    }
}

impl<Kind> File<Kind> {
    pub(in crate::api::http) fn new(content: impl Into<Body>) -> Self {
        Self(content.into(), PhantomData)
    }
}

impl<T: Serialize + JsonSchema> Answer for Json<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.gives_json::<T>("200", "Here it is.");
    }
}

impl<T: Serialize + JsonSchema> Answer for Created<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.gives_json::<T>("201", "It has been made.");
    }
}

impl Answer for NoContent {
    fn describe(operation: &mut Operation<'_>) {
        operation.gives("204", "Done, with nothing to say.");
    }
}

impl Answer for Accepted {
    fn describe(operation: &mut Operation<'_>) {
        operation.gives("202", "The work goes on. Repeat the request until it gives 204.");
    }
}

impl Answer for NotModified {
    fn describe(operation: &mut Operation<'_>) {
        operation.gives("304", "It is still what `If-None-Match` names.");
    }
}

impl<Kind: media::Media> Answer for File<Kind> {
    fn describe(operation: &mut Operation<'_>) {
        let kind = Kind::TYPE.split(';').next().unwrap_or_default();
        let schema = match kind {
            "application/json" => json!({"type": "object", "additionalProperties": true}),
            "image/png" => json!({"type": "string", "format": "binary"}),
            _ => json!({"type": "string"}),
        };
        operation.gives("200", "Here it is.")["content"][kind] = json!({"schema": schema});
    }
}

impl<A: Answer, B: Answer> Answer for Or<A, B> {
    fn describe(operation: &mut Operation<'_>) {
        A::describe(operation);
        B::describe(operation);
    }
}

impl<Headers: IntoResponseParts, A: Answer> Answer for (Headers, A) {
    fn describe(operation: &mut Operation<'_>) {
        A::describe(operation);
    }
}

/// Every route is described as able to fail, since any may meet a limit.
impl<A: Answer> Answer for Result<A, HttpError> {
    fn describe(operation: &mut Operation<'_>) {
        A::describe(operation);
    }
}

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

impl IntoResponse for Accepted {
    fn into_response(self) -> Response {
        StatusCode::ACCEPTED.into_response()
    }
}

impl IntoResponse for NotModified {
    fn into_response(self) -> Response {
        StatusCode::NOT_MODIFIED.into_response()
    }
}

impl<Kind: media::Media> IntoResponse for File<Kind> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, Kind::TYPE)], self.0).into_response()
    }
}

impl<A: IntoResponse, B: IntoResponse> IntoResponse for Or<A, B> {
    fn into_response(self) -> Response {
        match self {
            Self::This(answer) => answer.into_response(),
            Self::That(answer) => answer.into_response(),
        }
    }
}
