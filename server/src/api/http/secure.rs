//! The routes that there are only when we speak TLS ourselves.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::header::{HOST, STRICT_TRANSPORT_SECURITY};
use axum::http::uri::{Authority, PathAndQuery};
use axum::http::{HeaderMap, HeaderValue, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any_service, get};

use super::api::no_route;
use super::charge;
use super::error::HttpError;
use crate::api::app::App;
use crate::api::site::Site;

/// Thirty days, so that an operator who gives HTTPS up is not held to it for long.
const INSIST: HeaderValue = HeaderValue::from_static("max-age=2592000");

/// The site, with HSTS where that is safe.
pub(super) fn over_tls(site: Router, app: &Arc<App>) -> Router {
    site.layer(from_fn_with_state(Arc::clone(app), insist_on_https))
}

/// Plain HTTP on the port for HTTPS. Monitors and other nodes ask a node by its address, for which
/// the certificate is not valid, so their two routes answer here.
#[allow(clippy::disallowed_methods, reason = "the site describes these routes")]
pub(super) fn beside_tls(site: &Router, app: &Arc<App>) -> Router {
    let monitored = ["/healthz", "/metrics"].into_iter();
    monitored.fold(redirect(app, None), |all, path| all.route(path, any_service(site.clone())))
}

/// Sends everyone but an authority on to HTTPS. `own_port` is absent on the port for HTTPS itself.
#[allow(clippy::disallowed_methods, reason = "only an authority calls this route")]
pub(super) fn redirect(app: &Arc<App>, own_port: Option<u16>) -> Router {
    let send_on = async move |State(app): State<Arc<App>>, uri: Uri, headers: HeaderMap| {
        let Some(origin) = secure_origin(&app.site, host(&headers), own_port) else {
            return HttpError::bad_request("This port redirects, and needs a Host.")
                .into_response();
        };
        let path = uri.path_and_query().map(PathAndQuery::as_str).filter(|it| it.starts_with('/'));
        Redirect::permanent(&format!("{origin}{}", path.unwrap_or("/"))).into_response()
    };
    Router::new()
        .route("/.well-known/acme-challenge/{token}", get(prove))
        .fallback(send_on)
        .layer(from_fn_with_state(Arc::clone(app), charge::for_request))
        .with_state(Arc::clone(app))
}

async fn prove(State(app): State<Arc<App>>, Path(token): Path<String>) -> Response {
    if let Some(https) = &app.https
        && let Some(proof) = https.proof_for(&token).await
    {
        return proof.into_response();
    }
    no_route().await.into_response()
}

/// HSTS binds every port of a name, and leaves no way past an expired certificate. So it is only for
/// a name whose certificate we renew, and whose usual port is ours.
async fn insist_on_https(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let is_safe =
        host(request.headers()).zip(app.site.domain.as_ref()).is_some_and(|(host, ours)| {
            host.host().eq_ignore_ascii_case(ours) && host.port_u16().is_none_or(|port| port == 443)
        });
    let mut response = next.run(request).await;
    if is_safe {
        response.headers_mut().insert(STRICT_TRANSPORT_SECURITY, INSIST);
    }
    response
}

fn host(headers: &HeaderMap) -> Option<Authority> {
    headers.get(HOST)?.as_bytes().try_into().ok()
}

fn secure_origin(site: &Site, asked: Option<Authority>, own_port: Option<u16>) -> Option<String> {
    if let Some(public) = site.public_url.as_ref().filter(|it| it.is_secure()) {
        return Some(public.to_string());
    }
    let name = site.domain.as_deref().or(asked.as_ref().map(Authority::host))?;
    let asked_port = asked.as_ref().and_then(Authority::port_u16);
    let port = match own_port {
        None => asked_port,
        Some(own) if own == asked_port.unwrap_or(80) => Some(site.listening_on.port()),
        // Something has forwarded this port to ours, and will do the same with 443.
        Some(_) => None,
    };
    Some(match port {
        None | Some(443) => format!("https://{name}"),
        Some(port) => format!("https://{name}:{port}"),
    })
}
