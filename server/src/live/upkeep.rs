//! Putting the rooms in memory right when the service fails and when it recovers.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio::time::sleep;

use super::state::LiveState;
use super::{LiveRoom, Rooms, in_time};

const TICK: Duration = Duration::from_millis(100);
/// A command can also time out on a store that is slow without being down.
const TICKS_BETWEEN_SWEEPS: u64 = 50;
const ROOMS_AT_ONCE: usize = 1000;

pub(super) async fn keep_mending(rooms: Rooms) {
    let context = rooms.context();
    let mut was_running = true;
    for ticks in 1_u64.. {
        sleep(TICK).await;
        let (now, is_running) = context.clock.read();
        let outage = context.clock.unmended_outage().filter(|_| is_running);
        if let Some(outage) = outage {
            for_each(&rooms, recover).await;
            if context.health.is_up() {
                context.clock.mark_mended(outage);
            }
        } else if is_running != was_running {
            // Publishing says that the clocks stand, or that they run again.
            for_each(&rooms, |room| async move { room.update(|_| ()) }).await;
        } else if is_running && ticks % TICKS_BETWEEN_SWEEPS == 0 {
            for room in rooms.all().filter(|room| room.read(LiveState::is_in_doubt)) {
                tokio::spawn(async move { in_time(room.settle()).await });
            }
            context.departures.forget_old(now, context.settings.policy.grace);
        }
        was_running = is_running;
    }
}

/// Shows a commit that landed after its sender gave up, writes off the time that the outage cost,
/// and corrects the countdowns that clients kept running meanwhile.
async fn recover(room: Arc<LiveRoom>) {
    room.update(LiveState::show_countdowns_again);
    let _ = in_time(room.settle()).await;
}

async fn for_each<F: Future<Output = ()>>(rooms: &Rooms, work: impl Fn(Arc<LiveRoom>) -> F) {
    let in_turn = |room| {
        let work = work(room);
        async move {
            tokio::task::coop::consume_budget().await;
            work.await;
        }
    };
    stream::iter(rooms.all()).for_each_concurrent(ROOMS_AT_ONCE, in_turn).await;
}
