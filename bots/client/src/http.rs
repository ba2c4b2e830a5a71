//! Plain requests to the server behind a WebSocket URL. hyper-util's client would make connections
//! of its own, and would not give their failures as the [`Error`]s by which a cure is chosen.

use std::io;

use http_body_util::{BodyExt, Limited};
use hyper::client::conn::http1;
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HOST, HeaderMap};
use hyper::http::request::Builder;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::Value;

use crate::{Endpoint, Error, Tcp};

/// The standings of a full arena fit several times.
const LONGEST_ANSWER_BYTES: usize = 16 << 20;

impl Endpoint {
    /// Makes one request on a connection of its own, with no time limit.
    pub async fn request(
        &self,
        method: Method,
        path: &str,
        secret: Option<&str>,
    ) -> Result<(StatusCode, String), Error> {
        let mut request = Request::builder().method(method).uri(path);
        if let Some(secret) = secret {
            request = request.header(AUTHORIZATION, format!("Bearer {secret}"));
        }
        self.exchange(request, String::new()).await
    }

    /// As [`request`](Self::request), for a POST of JSON.
    pub async fn post(&self, path: &str, body: &Value) -> Result<(StatusCode, String), Error> {
        let request = Request::post(path).header(CONTENT_TYPE, "application/json");
        self.exchange(request, body.to_string()).await
    }

    async fn exchange(&self, head: Builder, body: String) -> Result<(StatusCode, String), Error> {
        let transport =
            TokioIo::new(self.transport(Tcp { resets: true, binds_first: false }).await?);
        let exchange = async {
            let (mut sender, connection) = http1::handshake(transport).await?;
            tokio::spawn(connection);
            let mut request = head.header(HOST, self.authority()).body(body)?;
            request.headers_mut().extend(HeaderMap::clone(&self.headers));
            let (head, body) = sender.send_request(request).await?.into_parts();
            let body = Limited::new(body, LONGEST_ANSWER_BYTES).collect().await?.to_bytes();
            Ok((head.status, String::from_utf8_lossy(&body).into_owned()))
        };
        exchange.await.map_err(|error: Box<dyn std::error::Error + Send + Sync>| {
            Error::Lost(io::Error::other(error))
        })
    }
}
