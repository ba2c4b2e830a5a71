//! The way to a connect4 server. `connect4-bots` exports [`Client`] and [`Error`]. The load tool
//! has time limits and pings of its own, so it uses a bare [`Socket`] with [`wire`].

mod client;
mod endpoint;
mod error;
mod http;
mod liveness;
mod tls;
pub mod wire;

pub use client::Client;
pub use endpoint::{Endpoint, Socket, Tcp};
pub use error::Error;
pub use hyper::{Method, StatusCode, header};
