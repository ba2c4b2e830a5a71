//! Hearing other nodes through `LISTEN`.

use std::time::Duration;

use connect4_protocol::RoomCode;
use percent_encoding::percent_decode_str;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use crate::cluster::{Change, Item};
use crate::store::StoreError;
use crate::store::postgres::Settings;
use crate::store::postgres::link::{Connection, QUERY_TIMEOUT};

const PROBE_INTERVAL: Duration = Duration::from_secs(1);
const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

pub(super) async fn keep_listening(settings: Settings, node: i64, news: mpsc::Sender<Item>) {
    loop {
        if let Err(error) = listen(&settings, node, &news).await {
            tracing::debug!(%error, "the listening connection was lost");
        }
        sleep(RECONNECT_PAUSE).await;
    }
}

/// Covers news that was never sent, as when a commit lands after its node has given up on it.
pub(super) async fn keep_polling(interval: Duration, news: mpsc::Sender<Item>) {
    loop {
        sleep(interval).await;
        let _ = news.send(Item::Everything).await;
    }
}

/// Hears the node's own channel, for its rooms, and the shared one, for spectators' lines.
async fn listen(
    settings: &Settings,
    node: i64,
    news: &mpsc::Sender<Item>,
) -> Result<(), StoreError> {
    let (sender, mut payloads) = mpsc::channel(256);
    let connection = Connection::open(settings, Some(sender)).await?;
    let own_channel = format!("LISTEN connect4_{node}");
    let listening = timeout(QUERY_TIMEOUT, connection.client.batch_execute(&own_channel)).await;
    listening.map_err(|error| StoreError::down(&error))??;
    connection.query("LISTEN connect4", &[], QUERY_TIMEOUT).await?;
    // This covers whatever was sent while nobody listened.
    let _ = news.send(Item::Everything).await;

    let forward = async {
        while let Some(payload) = payloads.recv().await {
            if let Some(item) = parse(&payload, node) {
                let _ = news.send(item).await;
            }
        }
    };
    let probe = async {
        loop {
            sleep(PROBE_INTERVAL).await;
            connection.query("SELECT", &[], QUERY_TIMEOUT).await?;
        }
    };
    tokio::select! {
        () = forward => Ok(()),
        failure = probe => failure,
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
