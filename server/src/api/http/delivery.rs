//! The headers of a page or a file: compression, caching and the content security policy.

use std::cmp::Reverse;
use std::io::Read;

use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG,
    HOST, IF_NONE_MATCH, REFERRER_POLICY, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use connect4_client::File;
use flate2::Compression;
use flate2::read::GzEncoder;
use sha2::{Digest, Sha256};

use crate::api::site::Site;

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'self'; \
    frame-ancestors 'none'; connect-src 'self'";

/// Who may show a page in a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framing {
    Nobody,
    Anyone,
}

/// The answer that carries `file`, or 304 if the browser has it already.
pub(super) fn deliver(file: &'static File, status: StatusCode, request: &HeaderMap) -> Response {
    let caching = match (status, file.immutable) {
        (StatusCode::OK, true) => "max-age=31536000, immutable",
        (StatusCode::OK, false) => "no-cache",
        _ => "no-store",
    };
    let cache = [(CACHE_CONTROL, caching), (ETAG, file.etag), (VARY, "accept-encoding")];
    if status == StatusCode::OK && is_cached(file.etag, request) {
        return (StatusCode::NOT_MODIFIED, cache).into_response();
    }
    let content = [(CONTENT_TYPE, file.content_type), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    // The form that the request weighs highest, and of equals the smallest.
    let rank = |(coding, body): &(&str, &[u8])| (weight(coding, request), Reverse(body.len()));
    let forms = [("br", file.brotli), ("gzip", file.gzip), ("identity", file.body)];
    match forms.into_iter().max_by_key(rank) {
        Some((coding, body)) if coding != "identity" && weight(coding, request) > 0 => {
            (status, cache, content, [(CONTENT_ENCODING, coding)], body).into_response()
        }
        _ => (status, cache, content, file.body).into_response(),
    }
}

/// Like [`deliver`], for `text` that has been made from `file`. Brotli is too slow to make each time.
pub(super) fn deliver_changed(
    file: &File,
    text: String,
    status: StatusCode,
    request: &HeaderMap,
) -> Response {
    let etag = etag_of(text.as_bytes());
    let caching = if status == StatusCode::OK { "no-cache" } else { "no-store" };
    let cache = [(CACHE_CONTROL, caching), (ETAG, &etag), (VARY, "accept-encoding")];
    if status == StatusCode::OK && is_cached(&etag, request) {
        return (StatusCode::NOT_MODIFIED, cache).into_response();
    }
    let content = [(CONTENT_TYPE, file.content_type), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    let mut gzip = Vec::new();
    if weight("gzip", request) >= weight("identity", request).max(1)
        && GzEncoder::new(text.as_bytes(), Compression::fast()).read_to_end(&mut gzip).is_ok()
    {
        return (status, cache, content, [(CONTENT_ENCODING, "gzip")], gzip).into_response();
    }
    (status, cache, content, text).into_response()
}

/// Confines a page or a worker to this server's files and socket.
pub(super) fn guard(
    response: Response,
    framing: Framing,
    site: &Site,
    request: &HeaderMap,
) -> Response {
    let mut policy = match framing {
        Framing::Nobody => POLICY.to_owned(),
        // Even `*` would shut out a page that is opened from a file, as a stream's overlay often is.
        Framing::Anyone => POLICY.replace("frame-ancestors 'none'; ", ""),
    };
    // Some browsers do not count a WebSocket as 'self', so its origin is named too.
    let host = request.get(HOST).and_then(|host| host.to_str().ok());
    if let Some(host) = host.filter(|host| is_plain_host(host)) {
        if !site.is_secure {
            policy += &format!(" ws://{host}");
        }
        policy += &format!(" wss://{host}");
    }
    let public = site.public_url.as_ref().map(ToString::to_string);
    if let Some((scheme, host)) = public.as_ref().and_then(|url| url.split_once("://"))
        && is_plain_host(host)
    {
        policy += &format!(" {}://{host}", scheme.replace("http", "ws"));
    }
    let policy = HeaderValue::try_from(policy).unwrap_or(HeaderValue::from_static(POLICY));
    ([(CONTENT_SECURITY_POLICY, policy)], [(REFERRER_POLICY, "same-origin")], response)
        .into_response()
}

/// Anything else could add to the policy, or is not a host that a policy can name.
fn is_plain_host(host: &str) -> bool {
    !host.is_empty()
        && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-:".contains(&byte))
}

/// It is weak, so it stands for every encoding.
fn etag_of(content: &[u8]) -> String {
    let hex: String = Sha256::digest(content)[..8].iter().map(|it| format!("{it:02x}")).collect();
    format!("W/\"{hex}\"")
}

pub(super) fn is_cached(etag: &str, request: &HeaderMap) -> bool {
    let ours = etag.trim_start_matches("W/");
    listed(request, IF_NONE_MATCH).any(|tag| tag == "*" || tag.trim_start_matches("W/") == ours)
}

/// The `q` that `Accept-Encoding` gives a coding, in thousandths, or 0 if it gives none that is valid.
fn weight(coding: &str, request: &HeaderMap) -> u16 {
    let given = |wanted: &str| {
        let items = listed(request, ACCEPT_ENCODING);
        let mut items = items.map(|item| item.split_once(';').unwrap_or((item, "q=1")));
        items.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))
    };
    let q = given(coding).or_else(|| given("*")).and_then(|(_, weight)| weight.split_once('='));
    q.and_then(|(_, q)| q.trim().parse::<f32>().ok()).map_or(0, |q| (q * 1000.0).round() as u16)
}

/// The items of a header that holds a list.
pub(super) fn listed(request: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let values = request.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).map(str::trim)
}
