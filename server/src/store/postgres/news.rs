//! What nodes tell each other through `NOTIFY`. All but chat is a hint to reread, and can be lost.

use std::time::Duration;

use connect4_protocol::{ChatLine, RoomCode};
use tokio::sync::mpsc;
use tokio::time::{Instant, interval, sleep};

use super::Settings;
use super::link::{Connection, QUERY_TIMEOUT};
use crate::store::StoreError;

const PROBE_INTERVAL: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_secs(15);
const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

#[derive(Debug, PartialEq)]
pub(crate) enum News {
    /// These rooms have reached these versions or, with no version, their presence has changed.
    Rooms(Vec<(RoomCode, Option<u64>)>),
    Chat(RoomCode, ChatLine),
    /// Anything may have changed.
    Everything,
}

impl News {
    /// A payload is the sender's id, a kind and a body. A node skips its own, and unknown kinds.
    fn parse(payload: &str, own_id: i64) -> Option<Self> {
        let (sender, rest) = payload.split_once(' ')?;
        let (kind, body) = rest.split_once(' ').unwrap_or((rest, ""));
        match kind {
            "everything" => Some(Self::Everything),
            _ if sender.parse() == Ok(own_id) => None,
            "rooms" => Some(Self::Rooms(body.split(' ').filter_map(parse_room).collect())),
            "chat" => {
                let (_serial, code, line): (u64, _, _) = serde_json::from_str(body).ok()?;
                Some(Self::Chat(code, line))
            }
            _ => None,
        }
    }
}

fn parse_room(item: &str) -> Option<(RoomCode, Option<u64>)> {
    let (code, version) = item.split_once(':').unwrap_or((item, ""));
    Some((code.parse().ok()?, version.parse().ok()))
}

/// Listens for as long as the receiver lives.
pub(super) fn subscribe(settings: Settings, own_id: i64) -> mpsc::Receiver<News> {
    let (sender, receiver) = mpsc::channel(256);
    tokio::spawn(async move {
        while !sender.is_closed() {
            if let Err(error) = listen(&settings, own_id, &sender).await {
                tracing::debug!(%error, "the listening connection was lost");
            }
            sleep(RECONNECT_PAUSE).await;
        }
    });
    receiver
}

async fn listen(
    settings: &Settings,
    own_id: i64,
    news: &mpsc::Sender<News>,
) -> Result<(), StoreError> {
    let (sender, mut payloads) = mpsc::channel(256);
    let connection = Connection::open(settings, Some(sender)).await?;
    connection.query("LISTEN connect4", &[], QUERY_TIMEOUT).await?;

    let forward = async {
        while let Some(payload) = payloads.recv().await {
            if let Some(item) = News::parse(&payload, own_id) {
                let _ = news.send(item).await;
            }
        }
    };
    let probe = async {
        let (mut ticks, mut poll_at) = (interval(PROBE_INTERVAL), Instant::now());
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        while !news.is_closed() {
            // The first of these covers whatever was sent while nobody listened.
            if Instant::now() >= poll_at {
                poll_at = Instant::now() + POLL_INTERVAL;
                let _ = news.send(News::Everything).await;
            }
            ticks.tick().await;
            connection.query("SELECT", &[], QUERY_TIMEOUT).await?;
        }
        Ok(())
    };
    tokio::select! {
        () = forward => Ok(()),
        outcome = probe => outcome,
    }
}
