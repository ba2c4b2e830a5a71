//! Keeping this node's rooms in step with what other nodes do. A room that is not in memory here
//! costs one lookup in the map.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use connect4_protocol::RoomCode;
use tokio::sync::mpsc;

use super::Hub;
use crate::store::postgres::News;

impl Hub {
    pub(super) async fn follow(self: Arc<Self>, mut news: mpsc::Receiver<News>) {
        while let Some(item) = news.recv().await {
            match item {
                News::Rooms(rooms) => {
                    rooms.into_iter().for_each(|(code, version)| self.reread_soon(code, version))
                }
                News::Chat(code, line) => {
                    if let Some(room) = self.rooms.get(code) {
                        room.relay(&mut room.inner.lock(), line);
                    }
                }
                News::Everything => _ = tokio::spawn(Arc::clone(&self).reread_everything()),
            }
        }
    }

    async fn reread_everything(self: Arc<Self>) {
        for codes in self.rooms.codes().chunks(100) {
            codes.iter().for_each(|&code| self.reread_soon(code, None));
            // Spread out, so that it does not delay the moves.
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
    }

    fn reread_soon(&self, code: RoomCode, version: Option<u64>) {
        // By its slot, since a room that is being loaded may have been read too early.
        let Some(slot) = self.rooms.slot(code) else { return };
        let held = slot.room().map(|room| room.inner.lock().room.version());
        if (version.is_some() && version <= held)
            || slot.reread_is_queued.swap(true, Ordering::AcqRel)
        {
            return;
        }
        tokio::spawn(async move {
            let _turn = slot.turn.lock().await;
            slot.reread_is_queued.store(false, Ordering::Release);
            if let Some(room) = slot.room() {
                // A failure leaves the room in doubt, and upkeep tries again.
                let _ = room.reread().await;
            }
        });
    }
}
