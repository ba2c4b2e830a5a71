//! Hearing other nodes through `LISTEN`.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::RoomCode;
use percent_encoding::percent_decode_str;
use tokio::sync::mpsc;
use tokio::time::sleep;

use crate::cluster::{Change, Item};
use crate::store::StoreError;
use crate::store::postgres::Database;
use crate::store::postgres::link::Connection;

const PROBE_INTERVAL: Duration = Duration::from_secs(1);
const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

/// Hears the node's own channel, for its rooms, and the shared one, for spectators' lines.
pub(super) struct Listener {
    node: i64,
    database: Arc<Database>,
    connection: Connection,
    payloads: mpsc::Receiver<String>,
}

impl Listener {
    pub(super) async fn open(database: &Arc<Database>, node: i64) -> Result<Self, StoreError> {
        let (sender, payloads) = mpsc::channel(256);
        let connection = database.connect(Some(sender)).await?;
        connection.ask(&format!("LISTEN connect4_{node}")).await?;
        connection.ask("LISTEN connect4").await?;
        Ok(Self { node, database: Arc::clone(database), connection, payloads })
    }

    pub(super) async fn keep_listening(self, news: mpsc::Sender<Item>) {
        let (node, database, mut opened) = (self.node, Arc::clone(&self.database), Ok(self));
        loop {
            if let Err(error) = async { opened?.listen(&news).await }.await {
                tracing::debug!(%error, "the listening connection was lost");
            }
            sleep(RECONNECT_PAUSE).await;
            opened = Self::open(&database, node).await;
        }
    }

    async fn listen(mut self, news: &mpsc::Sender<Item>) -> Result<(), StoreError> {
        // This covers whatever was sent while nobody listened.
        let _ = news.send(Item::Everything).await;
        let forward = async {
            while let Some(payload) = self.payloads.recv().await {
                if let Some(item) = parse(&payload, self.node) {
                    let _ = news.send(item).await;
                }
            }
        };
        let probe = async {
            while self.database.is_current(&self.connection) {
                sleep(PROBE_INTERVAL).await;
                self.connection.query("SELECT", &[]).await?;
            }
            Ok(())
        };
        tokio::select! {
            () = forward => Ok(()),
            outcome = probe => outcome,
        }
    }
}

/// Covers news that was never sent, as when a commit lands after its node has given up on it.
pub(super) async fn keep_polling(interval: Duration, news: mpsc::Sender<Item>) {
    loop {
        sleep(interval).await;
        let _ = news.send(Item::Everything).await;
    }
}

/// A payload is a kind and a body. A node skips its own lines, and kinds that it does not know.
fn parse(payload: &str, own_id: i64) -> Option<Item> {
    match payload.split_once(' ')? {
        ("rooms", body) => Some(Item::Changes(body.split(' ').filter_map(parse_change).collect())),
        ("line", body) => {
            let json: Vec<u8> = percent_decode_str(body).collect();
            let (sender, _serial, code, line): (i64, u64, _, _) =
                serde_json::from_slice(&json).ok()?;
            (sender != own_id).then_some(Item::Line(code, line))
        }
        _ => None,
    }
}

fn parse_change(item: &str) -> Option<(RoomCode, Change)> {
    let (code, version) = item.split_once(':').unwrap_or((item, ""));
    Some((code.parse().ok()?, version.parse().map_or(Change::Any, Change::Version)))
}
