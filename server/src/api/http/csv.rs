//! CSV files of games and standings, as downloads.

use axum::body::{Body, Bytes};
use axum::http::HeaderName;
use axum::http::header::CONTENT_DISPOSITION;
pub(super) use connect4_protocol::csv::{line, text};
use connect4_protocol::{ErrorReply, Game};
use futures_util::future::OptionFuture;
use futures_util::{StreamExt, stream};

use super::described::File;
use super::described::media::Csv;

pub(super) type Download = ([(HeaderName, String); 1], File<Csv>);

/// Some of a file's lines, and where any further ones begin.
pub(super) type Part<Mark> = (String, Option<Mark>);

/// Spaces keep a spreadsheet from rounding the moves as one long number.
pub(super) fn moves(game: &Game) -> String {
    Vec::from_iter(game.as_str().split_inclusive(|_| true)).join(" ")
}

/// The cells for `board`, `pop_out`, `start`, `opening` and `swapped`.
pub(super) fn setup(game: &Game) -> [String; 5] {
    let (rules, opening) = (game.rules(), game.opening());
    let cells: [&dyn ToString; 5] =
        [&rules.size(), &rules.pop_out(), &rules.start(), &opening, &game.is_swapped()];
    cells.map(ToString::to_string)
}

pub(super) fn download(file_name: &str, columns: &[&str], lines: &str) -> Download {
    // Without a byte-order mark, Excel would read the accents in its own encoding.
    let text = format!("\u{feff}{}{lines}", line(columns));
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(CONTENT_DISPOSITION, disposition)], File::new(text))
}

/// A long file is made as it is sent. A failure on the way breaks the download off.
pub(super) fn download_in_parts<Mark, Reading>(
    file_name: &str,
    columns: &[&str],
    (lines, next): Part<Mark>,
    read: impl Fn(Mark) -> Reading + Send + 'static,
) -> Download
where
    Mark: Send + 'static,
    Reading: Future<Output = Result<Part<Mark>, ErrorReply>> + Send + 'static,
{
    let (headers, first) = download(file_name, columns, &lines);
    if next.is_none() {
        return (headers, first);
    }
    let rest = stream::try_unfold(next, move |next| {
        let reading = next.map(&read);
        async { OptionFuture::from(reading).await.transpose() }
    });
    let rest = rest.map(|lines| lines.map(Bytes::from).map_err(axum::Error::new));
    (headers, File::new(Body::from_stream(first.0.into_data_stream().chain(rest))))
}
