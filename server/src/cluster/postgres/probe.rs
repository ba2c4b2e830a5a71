//! Asking another node how far service time has come. It is the only request that nodes make of
//! each other, and only a node that has lost the database makes it.

use std::net::SocketAddr;
use std::time::Duration;

use hyper::Request;
use hyper::client::conn::http1;
use hyper::header::HOST;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use crate::cluster::SERVICE_TIME_HEADER;
use crate::domain::time::ServiceTime;

const TIMEOUT: Duration = Duration::from_secs(1);

/// `None` unless a healthy node answers in time.
pub(super) async fn service_time(address: SocketAddr) -> Option<ServiceTime> {
    let ask = async {
        let stream = TcpStream::connect(address).await.ok()?;
        let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await.ok()?;
        // The task ends when `sender` is dropped.
        tokio::spawn(connection);
        let request = Request::get("/healthz").header(HOST, address.to_string());
        let answer = sender.send_request(request.body(String::new()).ok()?).await.ok()?;
        answer.headers().get(SERVICE_TIME_HEADER)?.to_str().ok()?.parse().ok()
    };
    tokio::time::timeout(TIMEOUT, ask).await.ok()?.map(ServiceTime::from_micros)
}
