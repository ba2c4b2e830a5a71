//! Keeping this node's rooms in step with what other nodes do.

use std::time::Duration;

use super::Rooms;
use crate::cluster::{Change, Item};

const ROOMS_AT_ONCE: usize = 100;

pub(super) async fn keep_following(rooms: Rooms) {
    loop {
        match rooms.context().cluster.receive().await {
            Item::Changes(changes) => {
                for (code, change) in changes {
                    rooms.get(code).inspect(|room| room.reread_soon(change));
                }
            }
            Item::Line(code, line) => {
                rooms.get(code).inspect(|room| room.update(|live| live.relay(line)));
            }
            Item::Everything => _ = tokio::spawn(reread_everything(rooms.clone())),
        }
    }
}

async fn reread_everything(rooms: Rooms) {
    for (count, room) in (1..).zip(rooms.all()) {
        room.reread_soon(Change::Any);
        // The reads are spread out, so that they do not delay the moves.
        if count % ROOMS_AT_ONCE == 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}
