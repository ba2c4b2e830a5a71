//! What a handler's arguments add to its description.

use axum::Extension;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use schemars::JsonSchema;

use super::operation::Operation;

/// An argument that a described handler may have. A bare URI or body is none, since the handler
/// could read from it what the description does not say.
pub(in crate::api::http) trait Input {
    fn describe(_: &mut Operation<'_>) {}
}

impl<T> Input for State<T> {}
impl<T> Input for Extension<T> {}
impl Input for HeaderMap {}
impl Input for Result<Path<String>, PathRejection> {}

impl<T: JsonSchema> Input for Result<Query<T>, QueryRejection> {
    fn describe(operation: &mut Operation<'_>) {
        operation.takes_query::<T>();
    }
}
