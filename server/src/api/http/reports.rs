//! The route with which anyone reports a room or an event.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::StatusCode;
use axum::routing::post;
use connect4_protocol::NewReport;

use super::body::read_json;
use super::caller::Caller;
use super::error::HttpError;
use super::me::preflight;
use crate::api::app::App;
use crate::domain::moderation::Complaint;
use crate::features::events::parse_event_code;
use crate::live::{parse_code, unavailable};

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new().route("/reports", post(report).options(preflight))
}

/// It runs as a task of its own, so that hanging up does not leave it half done.
async fn report(caller: Caller, body: Body) -> Result<StatusCode, HttpError> {
    let report: NewReport = read_json(body, r#"{"room": "…", "text": "…"}"#).await?;
    let text =
        report.clean_text().map_err(|why| HttpError::bad_request(format!("`text` {why}.")))?;
    let (typed, is_of_event) = match (report.room, report.event) {
        (Some(room), None) => (room, false),
        (None, Some(event)) => (event, true),
        _ => return Err(HttpError::bad_request("Give either `room` or `event`.")),
    };
    let work = tokio::spawn(async move {
        let (App { limits, moderation, .. }, source) = (&*caller.app, caller.source);
        limits.check_may_report(source)?;
        let _turn = limits.take_turn(source).await?;
        let complaint = Complaint { is_of_event, text };
        let filed = async {
            let code = if is_of_event { parse_event_code(&typed) } else { parse_code(&typed) };
            let pay = |kept: &[_]| limits.admit_report(source, &complaint, kept);
            moderation.report(code?, &complaint, pay).await
        };
        limits.guess(source, &typed).look_up(filed).await
    });
    work.await.map_err(|_| unavailable())??;
    Ok(StatusCode::NO_CONTENT)
}
