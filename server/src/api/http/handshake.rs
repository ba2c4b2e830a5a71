//! The opening handshake of a WebSocket, as RFC 6455 §4.2 has it. tungstenite's own check asks for no
//! `Host`, and cannot tell an operator that a proxy has stripped the upgrade.

use axum::body::Body;
use axum::http::header::{
    CONNECTION, HOST, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use axum::http::{HeaderMap, HeaderName, Method, Request, StatusCode, Version};
use axum::response::{IntoResponse, Response};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::delivery::listed;
use super::error::HttpError;

const VERSION: &str = "13";

/// Why a request cannot become a WebSocket.
#[derive(Clone, Copy)]
pub(super) enum Flaw {
    /// It has a WebSocket's key, so a proxy has taken the rest away.
    Stripped,
    Version,
    Other(&'static str),
}

/// The answer that opens the socket.
pub(super) fn accept(request: &Request<Body>) -> Result<Response, Flaw> {
    let headers = request.headers();
    let has = |name, word: &str| listed(headers, name).any(|item| item.eq_ignore_ascii_case(word));
    let asks = has(UPGRADE, "websocket") && has(CONNECTION, "upgrade");
    if !asks || request.version() < Version::HTTP_11 {
        let has_key = headers.contains_key(SEC_WEBSOCKET_KEY);
        return Err(if has_key {
            Flaw::Stripped
        } else {
            Flaw::Other("No upgrade was asked for.")
        });
    }
    if request.method() != Method::GET {
        return Err(Flaw::Other("The method must be GET."));
    }
    if only(headers, HOST).is_none_or(<[u8]>::is_empty) {
        return Err(Flaw::Other("There must be one Host header."));
    }
    if only(headers, SEC_WEBSOCKET_VERSION) != Some(VERSION.as_bytes()) {
        return Err(Flaw::Version);
    }
    let key = only(headers, SEC_WEBSOCKET_KEY).filter(|key| is_key(key));
    let key = key.ok_or(Flaw::Other("Sec-WebSocket-Key must be 16 bytes in base64, once."))?;
    let upgrade = [(CONNECTION, "Upgrade"), (UPGRADE, "websocket")];
    let proof = [(SEC_WEBSOCKET_ACCEPT, derive_accept_key(key))];
    Ok((StatusCode::SWITCHING_PROTOCOLS, upgrade, proof).into_response())
}

impl Flaw {
    pub(super) fn explain(self) -> &'static str {
        match self {
            Self::Stripped => {
                "The request has a WebSocket's key but asks for no upgrade. A proxy must speak \
                 HTTP/1.1 and pass on the Upgrade and Connection headers."
            }
            Self::Version => "Sec-WebSocket-Version must be 13.",
            Self::Other(cause) => cause,
        }
    }
}

impl IntoResponse for Flaw {
    fn into_response(self) -> Response {
        let error =
            HttpError::bad_request(format!("This route takes a WebSocket. {}", self.explain()));
        let version = [(SEC_WEBSOCKET_VERSION, VERSION)];
        match self {
            Self::Version => {
                let upgrade = [(CONNECTION, "Upgrade"), (UPGRADE, "websocket")];
                (StatusCode::UPGRADE_REQUIRED, version, upgrade, error).into_response()
            }
            Self::Stripped | Self::Other(_) => (version, error).into_response(),
        }
    }
}

/// The value of a header that may be sent only once.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&[u8]> {
    let mut values = headers.get_all(name).into_iter();
    values.next().filter(|_| values.next().is_none()).map(|value| value.as_bytes())
}

fn is_key(key: &[u8]) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    key.strip_suffix(b"==").is_some_and(|digits| digits.len() == 22 && digits.iter().all(is_digit))
}
