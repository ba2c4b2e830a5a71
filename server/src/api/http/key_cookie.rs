//! `/key`: a copy of a browser's key, in a cookie that outlasts what scripts have stored.
//!
//! The cookie opens nothing by itself. It goes to this one path, which hands it back to the
//! server's own pages, and the server keeps nothing of it.
//!
//! A sibling subdomain can set a cookie of the same name. So on HTTPS a second one, the seal, holds
//! the key's hash under the `__Host-` prefix, which only this host can set. That prefix asks for the
//! path `/`, so the key itself cannot have it.

use std::sync::Arc;

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::header::{COOKIE, ORIGIN, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::AppendHeaders;
use connect4_protocol::Token;
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::caller::Caller;
use super::described::Access::{Key, Open};
use super::described::{Answer, Input, NoContent, Or, Routes};
use super::error::HttpError;
use crate::api::app::App;
use crate::api::limits::origin::{self, Origin};

/// Browsers keep no cookie for longer.
const LIFETIME_S: u32 = 400 * 24 * 60 * 60;

/// A request from one of this server's pages.
struct OwnPage(Origin);

/// The key in a browser's cookie.
#[derive(Serialize, JsonSchema)]
struct KeptKey {
    key: Token,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes
        .add(Open, "readKeyCookie", "Gives the server's own page its cookie's key")
        .post("/key", give_back);
    routes
        .add(Key, "setKeyCookie", "Keeps a key in a cookie, for the server's own page")
        .put("/key", keep);
    routes.add(Open, "clearKeyCookie", "Removes that cookie").delete("/key", forget);
}

/// It is a `POST`, since a browser then says which origin asks. The `headers` crate would read no
/// cookie at all where another program's is not ASCII.
async fn give_back(page: OwnPage, headers: HeaderMap) -> Or<Json<KeptKey>, NoContent> {
    let lines = headers.get_all(COOKIE).iter().map(|it| String::from_utf8_lossy(it.as_bytes()));
    let cookies = Vec::from_iter(lines).join(";");
    let cookies = cookies.split(';').filter_map(|it| it.trim().split_once('='));
    let named = |name: String| cookies.clone().filter(move |it| it.0 == name).map(|it| it.1);
    let is_sealed =
        |key: &&str| page.seal_name().is_none_or(|name| named(name).any(|it| it == seal_of(key)));
    // With no seal, nothing says which of two is ours.
    match Vec::from_iter(named(page.key_name()).filter(is_sealed))[..] {
        [key] if is_fit(key) => Or::This(Json(KeptKey { key: Token::new(key) })),
        _ => Or::That(NoContent),
    }
}

async fn keep(page: OwnPage, caller: Caller) -> Result<impl Answer, HttpError> {
    let advice = "Send `Authorization: Bearer KEY`, with 22 to 128 letters, digits, `-` or `_`.";
    let key = caller.bearer.as_ref().map(Token::expose).filter(|key| is_fit(key));
    Ok(page.set_cookie(key.ok_or_else(|| caller.unauthorized("bad_key", advice))?, LIFETIME_S))
}

async fn forget(page: OwnPage) -> impl Answer {
    page.set_cookie("", 0)
}

fn is_fit(key: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    key.bytes().all(is_plain) && Token::new(key).is_fit_secret()
}

fn seal_of(key: &str) -> String {
    let hash = Sha256::new_with_prefix("cookie seal\0").chain_update(key).finalize();
    hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl OwnPage {
    fn key_name(&self) -> String {
        self.name(if self.0.is_secure() { "__Secure-connect4-key" } else { "connect4-key" })
    }

    fn seal_name(&self) -> Option<String> {
        self.0.is_secure().then(|| self.name("__Host-connect4-seal"))
    }

    /// Browsers do not keep ports apart, and two servers on one machine must not share a player.
    fn name(&self, stem: &str) -> String {
        self.0.port().map_or(stem.into(), |port| format!("{stem}-{port}"))
    }

    fn set_cookie(&self, key: &str, lifetime_s: u32) -> impl Answer + use<> {
        let secure = if self.0.is_secure() { "; Secure" } else { "" };
        let terms = format!("Max-Age={lifetime_s}; HttpOnly; SameSite=Strict{secure}");
        let seal = self.seal_name().map(|name| format!("{name}={}; Path=/; {terms}", seal_of(key)));
        let cookies = [Some(format!("{}={key}; Path=/key; {terms}", self.key_name())), seal];
        let headers = cookies.into_iter().flatten().map(|cookie| (SET_COOKIE, cookie));
        (AppendHeaders(headers), NoContent)
    }
}

impl Input for OwnPage {}

/// The origins of `--allow-origin` may open a socket, but the cookie is not theirs.
impl FromRequestParts<Arc<App>> for OwnPage {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, HttpError> {
        let headers = &parts.headers;
        // Browsers send this header to secure origins only. It holds whatever a proxy does to `Host`.
        let is_own = match headers.get("sec-fetch-site") {
            Some(site) => site == "same-origin",
            None => origin::is_allowed(headers, app.site.is_secure, app.site.public_url.iter()),
        };
        let sender = headers.get(ORIGIN).and_then(|it| it.to_str().ok()?.parse().ok());
        sender.filter(|_| is_own).map(Self).ok_or_else(|| {
            let cause = "Only this server's own pages may use the cookie.";
            HttpError::new(StatusCode::FORBIDDEN, "bad_origin", cause)
        })
    }
}
