//! The journal's two files take turns: one takes the batches while the other is folded and wiped.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::log::cannot_write;
use super::segment::{self, Segment, SyncMode};
use super::{Journal, replay};
use crate::store::StoreError;
use crate::store::sqlite::file::{sync_name, unless_missing};
use crate::store::sqlite::worker::Worker;

/// The longer a turn, the more of a room's moves cost one write in SQLite. But so much longer does
/// an erased name stay in the journal.
const TURN: Duration = Duration::from_secs(5);
/// Less than this between two looks is so little to fold that it does not wait for its turn.
const QUIET_BYTES: u64 = 64 << 10;
/// So many new rooms are folded at once. Changes that waited among them would leave holes in the heap,
/// and add 5% to an idle player's memory.
const RUSH_OF_ROOMS: usize = 500;
/// A room's first move after a rest this long has to ask SQLite for the version before.
const MEMORY: Duration = Duration::from_secs(120);

pub(crate) struct Turns {
    journal: Arc<Journal>,
    /// It does the slow work with files.
    background: Worker,
    sync: SyncMode,
    /// Absent only if a turn was cut short.
    spare: Option<Segment>,
    turned_at: Instant,
    /// How far SQLite had come when idle rooms were last forgotten.
    remembers_since: (Instant, u64),
}

impl Turns {
    pub(crate) fn new(journal: Arc<Journal>, background: Worker, spare: Segment) -> Self {
        let (turned_at, remembers_since) = (Instant::now(), (Instant::now(), 0));
        Self {
            journal,
            background,
            sync: spare.sync,
            spare: Some(spare),
            turned_at,
            remembers_since,
        }
    }

    /// Call it twice a second.
    pub(crate) async fn tend(&mut self) {
        let Ok((used, is_urgent)) = self.journal.log.run(|log| log.wear()).await else { return };
        // A journal that is not synced outlasts a power failure only by being folded.
        let is_due = self.sync == SyncMode::Second
            || used < QUIET_BYTES
            || self.turned_at.elapsed() >= TURN
            || self.journal.ledger.unfolded().new_rooms() >= RUSH_OF_ROOMS;
        let is_spare_lost = !self.spare.as_ref().is_some_and(Segment::is_in_place);
        if (is_urgent || is_spare_lost || used > 0 && is_due)
            && let Err(cause) = self.turn(is_urgent || is_spare_lost).await
        {
            _ = self.journal.log.run(|log| log.break_off(cause)).await;
        }
        if self.remembers_since.0.elapsed() >= MEMORY {
            let ledger = Arc::clone(&self.journal.ledger);
            let now = (Instant::now(), ledger.unfolded().folded());
            let (_, folded) = std::mem::replace(&mut self.remembers_since, now);
            _ = self.journal.log.run(move |_| ledger.forget_up_to(folded)).await;
        }
    }

    pub(super) async fn turn(&mut self, is_repair: bool) -> Result<(), StoreError> {
        self.turned_at = Instant::now();
        if is_repair {
            self.clear_spare().await?;
        }
        let fresh = self.spare.take().ok_or_else(StoreError::stopped)?;
        self.spare = Some(self.journal.log.run(|log| log.switch_to(fresh)).await?);
        self.clear_spare().await
    }

    async fn clear_spare(&mut self) -> Result<(), StoreError> {
        self.journal.writer.fold().await?;
        let mut spare = self.spare.take().ok_or_else(StoreError::stopped)?;
        let (wiped, spare) = self.background.run(move |_| (spare.wipe(), spare)).await?;
        self.spare = Some(spare);
        wiped.map_err(cannot_write)
    }

    /// Deletes the journal. It must take nothing more, and SQLite must have all that it took.
    pub(crate) async fn end(&self, store: &Path) -> Result<(), StoreError> {
        let store = store.to_owned();
        let delete = move |_: &mut _| {
            let delete = |path| unless_missing(std::fs::remove_file(path)).map(drop);
            segment::paths(&store).into_iter().try_for_each(delete).and(sync_name(&store))
        };
        self.background.run(delete).await?.map_err(|error| StoreError::down(&error))?;
        self.journal.writer.run(replay::detach).await
    }
}
