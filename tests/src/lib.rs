//! What the black-box tests share: real server processes, and plain clients that know nothing of
//! the server's own types.
#![allow(missing_docs, clippy::unwrap_used)]

mod database;
mod disk;
mod http;
mod relay;
mod server;
mod socket;

use std::time::{Duration, Instant};

pub use database::Database;
pub use disk::Disk;
pub use http::Reply;
pub use relay::{Link, Relay};
pub use server::{Server, command, on_one_core, run};
pub use socket::{Socket, Table};

/// How long any one wait may take before the test fails. Long, for a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A game that fills the board with no line of four.
pub const TIE: &str = "271156452347345622674663154275323536411177";
/// A game that seat 1 wins along the bottom row.
pub const WIN: &str = "4455667";

/// Polls until `check` holds, less often as the wait gets long.
pub async fn eventually(what: &str, mut check: impl AsyncFnMut() -> bool) {
    let began = Instant::now();
    while !check().await {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        let pause = (began.elapsed() / 4).as_millis().clamp(20, 150);
        tokio::time::sleep(Duration::from_millis(pause as u64)).await;
    }
}
