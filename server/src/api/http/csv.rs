//! Writing CSV that a spreadsheet can open safely.

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// The first line. Without a byte-order mark, Excel would read the accents in its own encoding.
pub(super) fn header(columns: &[&str]) -> String {
    format!("\u{feff}{}", line(columns))
}

/// One line. Whatever a spreadsheet would run as a formula gets an apostrophe in front.
pub(super) fn line(cells: &[&str]) -> String {
    let cell = |text: &&str| {
        // Where a semicolon parts the columns, a spreadsheet splits there in spite of the quotes.
        let guarded = Vec::from_iter(text.split(';').map(guard)).join(";");
        if guarded != *text || text.contains([',', ';', '"', '\n', '\r']) {
            format!("\"{}\"", guarded.replace('"', "\"\""))
        } else {
            guarded
        }
    };
    Vec::from_iter(cells.iter().map(cell)).join(",") + "\r\n"
}

fn guard(text: &str) -> String {
    let is_formula = text.trim_start_matches([' ', '"']).starts_with(FORMULA_SIGNS);
    if is_formula { format!("'{text}") } else { text.into() }
}

pub(super) fn download(file_name: &str, body: Body) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, &disposition)], body)
        .into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_cell_can_start_a_formula() {
        for (text, written) in [
            ("Anne-Marie", "Anne-Marie"),
            ("a;b", r#""a;b""#),
            ("=1+1", r#""'=1+1""#),
            ("x;=1+1;", r#""x;'=1+1;""#),
            (r#"x; "@A1"#, r#""x;' ""@A1""#),
        ] {
            assert_eq!(line(&[text, "4453"]), format!("{written},4453\r\n"));
        }
    }
}
