//! Fair games between strangers, on real networks.

mod chat;
mod clocks;
mod entries;
mod games;
mod spoilers;

use connect4_tests::{Server, Socket, Table};
use serde_json::{Value, json};

/// Runs each scenario on one server with SQLite, and again with its people on two nodes.
macro_rules! on_both_stores {
    ($($scenario:ident: $flags:expr,)*) => {$(
        mod $scenario {
            #[tokio::test]
            async fn on_sqlite() {
                super::$scenario([&connect4_tests::Server::start(&$flags); 2]).await;
            }

            #[cfg(feature = "postgres-tests")]
            #[tokio::test]
            async fn across_nodes() {
                let database = connect4_tests::Database::start();
                super::$scenario(database.two_nodes(&$flags).each_ref()).await;
            }
        }
    )*};
}
use on_both_stores;

/// Loopback is a trusted proxy, so that a header can stand for any address.
const BEHIND_A_PROXY: [&str; 2] = ["--trusted-proxy", "127.0.0.1"];

async fn from(server: &Server, address: &str) -> Socket {
    Socket::connect(server.address, &[("x-forwarded-for", address)]).await.unwrap()
}

fn token(name: &str) -> String {
    format!("{name:-<22}")
}

fn called_off() -> Value {
    json!({"winner": null, "reason": "abandoned", "line": []})
}

/// Two strangers who have just met. `options` are more fields for `quick`.
async fn strangers([first, second]: [&Server; 2], mut options: Value) -> Table {
    options["type"] = "quick".into();
    let mut host = first.enter(options.clone()).await;
    let guest = second.enter(options).await;
    host.until(|state| state["players"][1]["connected"] == true).await;
    Table { room: host.room(), host, guest }
}
