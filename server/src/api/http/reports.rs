//! The route with which anyone reports a room or an event.

use connect4_protocol::NewReport;

use super::body::JsonBody;
use super::caller::Caller;
use super::described::Access::Open;
use super::described::{NoContent, Routes};
use super::detached;
use super::error::HttpError;
use crate::api::app::App;
use crate::domain::moderation::Complaint;
use crate::features::events::parse_event_code;
use crate::live::parse_code;

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes
        .add(Open, "createReport", "Reports a room or an event to the operator")
        .post("/reports", report);
}

async fn report(caller: Caller, body: JsonBody<NewReport>) -> Result<NoContent, HttpError> {
    let report: NewReport = body.read(r#"{"room": "…", "text": "…"}"#).await?;
    let text =
        report.clean_text().map_err(|why| HttpError::bad_request(format!("`text` {why}.")))?;
    let (typed, is_of_event) = match (report.room, report.event) {
        (Some(room), None) => (room, false),
        (None, Some(event)) => (event, true),
        _ => return Err(HttpError::bad_request("Give either `room` or `event`.")),
    };
    let work = detached::run(async move {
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
    work.await?;
    Ok(NoContent)
}
