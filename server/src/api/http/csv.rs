//! Writing CSV that a spreadsheet can open safely.

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

/// One line. A cell that a spreadsheet would run as a formula gets an apostrophe in front.
pub(super) fn line(cells: &[&str]) -> String {
    let cell = |text: &&str| {
        let is_formula = text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        let guard = if is_formula { "'" } else { "" };
        // Some spreadsheets split at a semicolon too.
        if is_formula || text.contains([',', ';', '"', '\n', '\r']) {
            format!("\"{guard}{}\"", text.replace('"', "\"\""))
        } else {
            (*text).to_owned()
        }
    };
    Vec::from_iter(cells.iter().map(cell)).join(",") + "\r\n"
}

pub(super) fn download(file_name: &str, body: Body) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &disposition)], body)
        .into_response()
}
