//! `GET /ws`. axum's own upgrade would hide the TCP stream, which the outbox writes to directly.

use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::caller::Caller;
use super::error::HttpError;
use crate::limits::origin;
use crate::socket;

pub(super) async fn upgrade(caller: Caller, mut request: Request) -> Result<Response, HttpError> {
    let Caller { app, client, connection, .. } = caller;
    let listed = app.site.public_url.iter().chain(&app.site.other_origins);
    if !origin::is_allowed(request.headers(), listed) {
        let message =
            "Pages from that origin may not connect. The server's --allow-origin admits more.";
        return Err(HttpError::new(StatusCode::FORBIDDEN, "bad_origin", message));
    }
    let response = create_response_with_body(&request, Body::empty).map_err(|error| {
        HttpError::bad_request(format!("This route takes a WebSocket. {error}."))
    })?;

    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Ok(Ok(parts)) = upgraded.await.map(|it| it.downcast::<TokioIo<TcpStream>>()) else {
            return;
        };
        // A copy, so that hyper's 8 KiB buffer is freed.
        let unread = parts.read_buf.to_vec();
        socket::serve(app, client, connection, parts.io.into_inner(), unread).await;
    });
    Ok(response)
}
