//! An event's scheduled start as a calendar file (RFC 5545).

use axum::http::header::CONTENT_DISPOSITION;
use axum::http::{HeaderMap, StatusCode};
use jiff::Timestamp;

use crate::api::http::caller::Caller;
use crate::api::http::described::media::Calendar;
use crate::api::http::described::{Answer, File};
use crate::api::http::error::HttpError;
use crate::api::http::preview::origin;

/// Only an arena knows how long it takes.
const USUAL_LENGTH_S: u32 = 3600;
const LONGEST_LINE_BYTES: usize = 75;

pub(super) async fn download(caller: Caller, request: HeaderMap) -> Result<impl Answer, HttpError> {
    let view = caller.snapshot().await?.view;
    let undated =
        || HttpError::new(StatusCode::NOT_FOUND, "no_date", "The event has no scheduled start.");
    let starts_at = view.starts_at.and_then(|it| it.parse().ok()).ok_or_else(undated)?;
    let link = format!("{}/e/{}", origin(&caller.app.site, &request), view.event);
    let lines = [
        "BEGIN:VCALENDAR".into(),
        "VERSION:2.0".into(),
        "PRODID:-//connect4//events//EN".into(),
        "BEGIN:VEVENT".into(),
        format!("UID:connect4-event-{}", view.event),
        format!("DTSTAMP:{}", date(caller.app.live.clock.date())),
        format!("DTSTART:{}", date(starts_at)),
        format!("DURATION:PT{}S", view.duration_s.unwrap_or(USUAL_LENGTH_S)),
        format!("SUMMARY:{}", text(view.name.as_str())),
        format!("DESCRIPTION:{}", text(&format!("A Connect Four event. Enter at {link}"))),
        format!("URL:{link}"),
        "END:VEVENT".into(),
        "END:VCALENDAR".into(),
    ];
    let disposition = format!("attachment; filename=\"connect4-{}.ics\"", view.event);
    let file = File::<Calendar>::new(String::from_iter(lines.map(folded)));
    Ok(([(CONTENT_DISPOSITION, disposition)], file))
}

fn date(date: Timestamp) -> String {
    date.strftime("%Y%m%dT%H%M%SZ").to_string()
}

fn text(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace(';', r"\;").replace(',', r"\,");
    escaped.replace(char::is_control, " ")
}

/// A long line goes on in the next, after a space.
fn folded(line: String) -> String {
    let (mut lines, mut length) = (String::new(), 0);
    for character in line.chars() {
        if length + character.len_utf8() > LONGEST_LINE_BYTES {
            lines += "\r\n ";
            length = 1;
        }
        lines.push(character);
        length += character.len_utf8();
    }
    lines + "\r\n"
}
