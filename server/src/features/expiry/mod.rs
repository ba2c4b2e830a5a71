//! Deleting rooms and games that are old by both of the store's dates.

mod redating;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use crate::live::Live;
use crate::store::{Store, StoreError};
use crate::supervisor::Supervisor;

const SWEEP_INTERVAL: Duration = Duration::from_secs(10 * 60);
const WAIT_FOR_FIRST_SWEEP: Duration = Duration::from_secs(1);

pub(crate) struct Expiry {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) live: Live,
    pub(crate) keep_games: Option<Duration>,
}

impl Expiry {
    /// The first sweep counts the rooms for their limit, but a huge store must not delay a restart.
    pub(crate) async fn start(self, supervisor: &Supervisor) {
        let (swept, first_sweep) = oneshot::channel();
        supervisor.spawn("deletes what has expired", async move {
            self.sweep().await;
            let _ = swept.send(());
            let mut redated_on = None;
            loop {
                self.redate(&mut redated_on).await;
                sleep(SWEEP_INTERVAL).await;
                self.live.rooms.all().for_each(|room| room.keep_alive());
                self.sweep().await;
            }
        });
        let _ = timeout(WAIT_FOR_FIRST_SWEEP, first_sweep).await;
    }

    async fn sweep(&self) {
        if let Err(error) = self.delete_expired().await {
            tracing::warn!(%error, "cannot delete what has expired");
        }
    }

    async fn redate(&self, last_done: &mut Option<Timestamp>) {
        let beat = self.live.clock.last_beat();
        if redating::is_due(*last_done, beat.wall_date) {
            match redating::run(&*self.store, beat).await {
                Ok(()) => *last_done = Some(beat.wall_date),
                Err(error) => tracing::warn!(%error, "cannot mend the store's impossible dates"),
            }
        }
    }

    async fn delete_expired(&self) -> Result<(), StoreError> {
        let today = self.live.clock.date_surely_past();
        let before = self.live.rooms.stored();
        self.live.rooms.recount(before, self.store.expire_rooms(today).await?);
        match self.keep_games.and_then(|keep| today.checked_sub(keep).ok()) {
            Some(ended_before) => self.store.expire_games(ended_before).await,
            None => Ok(()),
        }
    }
}
