//! How long a batch waits to fill, given the size of the last one. A quiet server never waits.

use std::time::Duration;

use tokio::time::Instant;

use crate::runtime::lull;

/// A batch this large means a busy server, where fewer writes are worth a millisecond.
const BUSY_BATCH: usize = 8;
/// A lull that has gathered this many moves is followed by another.
const WORTH_A_LULL: usize = 4;
/// So many moves within so short a time are enough to try a lull.
const RUSH: (usize, Duration) = (125, Duration::from_millis(25));
/// The shortest sleep lasts until the timer's next tick, about a millisecond.
const TICK: Duration = Duration::from_micros(1);

pub(super) fn usual(last: usize) -> Option<Duration> {
    (last >= BUSY_BATCH).then_some(TICK)
}

/// Nearly all that sockets send is moves, so they can wait unread until the next batch. The rate
/// decides, since an append is so quick that batches stay small until the server is overloaded.
pub(super) fn of_the_journal() -> impl FnMut(usize) -> Option<Duration> {
    let (mut moves, mut counted_from) = (0, Instant::now());
    move |last| {
        moves += last;
        let mut is_busy = last >= WORTH_A_LULL && lull::is_recent();
        if moves >= RUSH.0 {
            is_busy |= counted_from.elapsed() <= RUSH.1;
            (moves, counted_from) = (0, Instant::now());
        }
        is_busy.then(|| {
            lull::begin();
            TICK
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_journal_waits_only_when_moves_come_fast_and_stops_when_that_gathers_none() {
        for (moves_per_tick, expected_waits) in [(2, 0), (10, 4)] {
            let (mut filling, mut waits) = (of_the_journal(), 0);
            for _ in 0..500 / moves_per_tick {
                waits += (0..moves_per_tick).filter_map(|_| filling(1)).count();
                tokio::time::advance(Duration::from_millis(1)).await;
            }
            assert_eq!(waits, expected_waits);
        }
    }
}
