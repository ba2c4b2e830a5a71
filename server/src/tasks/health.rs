//! `connect4 health`, for an image that has no other program in it.

use std::error::Error;
use std::fs;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use clap::Parser;
use hyper::StatusCode;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use tokio::time::timeout;

use crate::api::http::Port;
use crate::cause::root_of;
use crate::options::Options;

/// Under the 3 s that the image's check is given.
const PATIENCE: Duration = Duration::from_millis(2500);

/// A server that speaks HTTPS answers `/healthz` in plain HTTP too, so no certificate comes into it.
pub(crate) async fn health(own: &Options, process: Option<u32>) -> Result<String, String> {
    let theirs = process.map(options_of).transpose()?;
    let options = theirs.as_ref().unwrap_or(own);
    let mut address = Port::wanted(options.listen, options.https.has_domain())?;
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    match timeout(PATIENCE, ask(address)).await {
        Ok(Ok(StatusCode::OK)) => Ok(format!("the server at {address} is healthy")),
        Ok(Ok(status)) => Err(format!("the server at {address} answers {status}; see its log")),
        Ok(Err(error)) => Err(format!("cannot reach {address}: {}", root_of(&*error))),
        Err(_) => Err(format!("the server at {address} does not answer")),
    }
}

fn options_of(process: u32) -> Result<Options, String> {
    let line = fs::read(format!("/proc/{process}/cmdline"))
        .map_err(|error| format!("cannot read the flags of process {process}: {error}"))?;
    let line = String::from_utf8_lossy(&line);
    // Before them comes the program, and with `docker run --init` the one that has started it.
    let flags = line.split_terminator('\0').skip_while(|it| !it.starts_with("--") || *it == "--");
    Options::try_parse_from(["connect4"].into_iter().chain(flags))
        .map_err(|_| format!("process {process} has flags that connect4 does not take"))
}

async fn ask(address: SocketAddr) -> Result<StatusCode, Box<dyn Error>> {
    let client = Client::builder(TokioExecutor::new()).build_http::<String>();
    Ok(client.get(format!("http://{address}/healthz").parse()?).await?.status())
}
