//! `--header`: what a gateway asks of each request. The values are secrets, so nothing quotes them.

use std::ffi::OsString;

use connect4_bots_client::header::{
    AUTHORIZATION, HOST, HeaderMap, HeaderName, HeaderValue, ORIGIN,
};

const EXAMPLE: &str = "Write it in quotes, as --header 'Name: value'";
/// The tool sets these itself, and a second one would break the request.
const RESERVED: [&str; 7] = [
    "connection",
    "content-length",
    "sec-websocket-extensions",
    "sec-websocket-key",
    "sec-websocket-version",
    "transfer-encoding",
    "upgrade",
];
/// A quotation may be cut short or escaped, so any stretch of a value that is this long is hidden.
const TELLING_LENGTH: usize = 6;
const HIDDEN: &str = "[hidden]";

#[derive(Clone, Default)]
pub(crate) struct Headers(pub(crate) HeaderMap);

impl Headers {
    /// An error names a header by its place, since even what stands for its name may be the secret.
    pub(crate) fn read(lines: &[OsString]) -> Result<Self, String> {
        let mut headers = HeaderMap::new();
        for (place, line) in (1..).zip(lines) {
            let refuse = |why| format!("--header number {place} {why}");
            let (name, value) = read_line(line).map_err(refuse)?;
            headers.try_append(name, value).map_err(|_| refuse("is one too many".into()))?;
        }
        Ok(Self(headers))
    }

    /// Whether a request can still carry `secret` as its bearer token.
    pub(crate) fn leave_room_for(&self, secret: &str) -> bool {
        self.0.get(AUTHORIZATION).is_none_or(|value| *value == format!("Bearer {secret}"))
    }

    /// Takes the values out of a text that may quote a server, which may have quoted the request.
    pub(crate) fn hide_in(&self, text: &str) -> String {
        let secrets = self.0.iter().filter(|(name, _)| ![HOST, ORIGIN].contains(name));
        let mut is_secret = vec![false; text.len()];
        for value in secrets.filter_map(|(_, value)| value.to_str().ok()) {
            let stretches =
                (TELLING_LENGTH..=value.len()).map(|end| &value[end - TELLING_LENGTH..end]);
            for part in stretches.chain(value.split([' ', '=', ';'])).filter(|it| !it.is_empty()) {
                for (start, _) in text.match_indices(part) {
                    let end = start + part.len();
                    let is_in_a_word = text[..start].ends_with(char::is_alphanumeric)
                        || text[end..].starts_with(char::is_alphanumeric);
                    if part.len() >= TELLING_LENGTH || !is_in_a_word {
                        is_secret[start..end].fill(true);
                    }
                }
            }
        }
        let mut shown = String::new();
        for (at, character) in text.char_indices() {
            if !is_secret[at] {
                shown.push(character);
            } else if at == 0 || !is_secret[at - 1] {
                shown += HIDDEN;
            }
        }
        shown
    }
}

fn read_line(line: &OsString) -> Result<(HeaderName, HeaderValue), String> {
    const NOT_PLAIN: &str = "has a line break, or a character that is not printable ASCII";
    let line = line.to_str().filter(|line| line.is_ascii()).ok_or(NOT_PLAIN)?;
    let (name, value) = line.split_once(':').ok_or(format!("has no colon. {EXAMPLE}"))?;
    let name = HeaderName::try_from(name.trim());
    let name = name.map_err(|_| format!("has no header's name before its colon. {EXAMPLE}"))?;
    if RESERVED.contains(&name.as_str()) {
        return Err(format!("is `{name}`, which the tool sets itself"));
    }
    if value.trim().is_empty() {
        return Err(format!("has no value. {EXAMPLE}, and check that any variable in it is set"));
    }
    let mut value = HeaderValue::from_str(value.trim()).map_err(|_| NOT_PLAIN)?;
    value.set_sensitive(true);
    Ok((name, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_hidden_whole_in_part_and_escaped() {
        let lines = ["Authorization: Bearer k9Zq\"w81xTT0pLm", "X-Pin: 40", "Host: example.org"];
        let headers = Headers::read(&lines.map(OsString::from)).unwrap();
        for (text, shown) in [
            ("no Bearer k9Zq\"w81xTT0pLm here", "no [hidden] here"),
            ("cut é:k9Zq\"w8", "cut é:[hidden]"),
            ("k9Zq%22w81xTT0pLm!", "k9Zq%22[hidden]!"),
            ("pin=40, HTTP 401 at example.org", "pin=[hidden], HTTP 401 at example.org"),
        ] {
            assert_eq!(headers.hide_in(text), shown);
        }
    }
}
