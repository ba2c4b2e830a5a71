//! How a live room keeps up with the store and the other nodes.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use connect4_protocol::ErrorReply;

use super::{ChangeLock, LiveRoom};
use crate::cluster::{Change, Elsewhere};
use crate::live::context::Loaded;
use crate::store::Era;

/// Flags for the rereads that are waiting for the change lock.
const ROOM_IS_QUEUED: u8 = 1;
const EVERYTHING_IS_QUEUED: u8 = 2;

impl LiveRoom {
    /// Takes in whatever other nodes have done so far.
    pub(in crate::live) async fn catch_up(self: &Arc<Self>) -> Result<(), ErrorReply> {
        let Some(report) = self.context().ask_elsewhere(self.code()).await? else { return Ok(()) };
        self.take_in(&self.slot.change_lock.lock().await, Some(report)).await
    }

    /// Acts on news from another node, in the background.
    pub(in crate::live) fn reread_soon(self: &Arc<Self>, change: Change) {
        let flag = match change {
            Change::Version(version) if version <= self.read(|it| it.room().version()) => return,
            Change::Version(_) => ROOM_IS_QUEUED,
            Change::Any => EVERYTHING_IS_QUEUED,
        };
        if self.queued_rereads.fetch_or(flag, Ordering::AcqRel) != 0 {
            return;
        }
        let room = Arc::clone(self);
        tokio::spawn(async move {
            let lock = room.slot.change_lock.lock().await;
            let outcome = if room.queued_rereads.swap(0, Ordering::AcqRel) == ROOM_IS_QUEUED {
                room.state.lock().doubt(None);
                room.take_in(&lock, None).await
            } else {
                room.refresh(&lock).await
            };
            // Upkeep tries again for a room that is in doubt.
            outcome.inspect_err(|_| room.state.lock().doubt(None))
        });
    }

    pub(super) async fn refresh(self: &Arc<Self>, lock: &ChangeLock<'_>) -> Result<(), ErrorReply> {
        let report = self.context().ask_elsewhere(self.code()).await?;
        self.take_in(lock, report).await
    }

    /// Publishes `report`, together with what the store has if that may be newer.
    async fn take_in(
        self: &Arc<Self>,
        _: &ChangeLock<'_>,
        report: Option<Elsewhere>,
    ) -> Result<(), ErrorReply> {
        let (version, heard) = self.read(|it| (it.room().version(), it.conversation().said()));
        let is_behind = report.as_ref().is_some_and(|report| {
            report.progress.is_none_or(|it| it.version > version || it.said > heard)
        });
        let stored = if is_behind || self.is_in_doubt() {
            self.state.lock().doubt(None);
            Some(self.load(heard).await?)
        } else {
            None
        };
        self.update(|live| {
            report.iter().for_each(|report| live.members.hear(report));
            let Some((era, mut loaded)) = stored else { return };
            if era != self.era() {
                self.enter_era(live, era, loaded.as_mut());
            }
            match loaded {
                Some(loaded) => live.adopt(loaded, self.context()),
                None => live.adopt_absence(),
            }
        });
        Ok(())
    }

    /// What the store has, and the one era in which all of it was read.
    async fn load(&self, heard: u64) -> Result<(Era, Option<Loaded>), ErrorReply> {
        let context = self.context();
        loop {
            let era = context.history.present().await?;
            let heard = if era == self.era() { heard } else { 0 };
            let loaded = context.load(self.code(), heard).await?;
            if context.history.is_present(era) {
                return Ok((era, loaded));
            }
        }
    }
}
