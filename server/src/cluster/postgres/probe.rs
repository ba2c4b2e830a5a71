//! Asking another node how far service time has come. It is the only request that nodes make of
//! each other, and only a node that has lost the database makes it.

use std::net::SocketAddr;
use std::time::Duration;

use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;

use crate::cluster::SERVICE_TIME_HEADER;
use crate::domain::time::ServiceTime;

const TIMEOUT: Duration = Duration::from_secs(1);

/// `None` unless a healthy node answers in time.
pub(super) async fn service_time(address: SocketAddr) -> Option<ServiceTime> {
    let client = Client::builder(TokioExecutor::new()).build_http::<String>();
    let request = client.get(format!("http://{address}/healthz").parse().ok()?);
    let answer = tokio::time::timeout(TIMEOUT, request).await.ok()?.ok()?;
    let micros = answer.headers().get(SERVICE_TIME_HEADER)?.to_str().ok()?.parse();
    micros.ok().map(ServiceTime::from_micros)
}
