//! How long a batch waits to fill, given the size of the last one. A quiet server never waits.

use std::time::Duration;

use crate::lull;

pub(crate) type Filling = fn(usize) -> Option<Duration>;

/// A batch this large means a busy server, where fewer writes are worth a millisecond.
const BUSY_BATCH: usize = 8;
/// Moves come in bursts, so a smaller batch does not yet mean that it has become quiet.
const STILL_BUSY_BATCH: usize = 4;
/// The shortest sleep lasts until the timer's next tick, about a millisecond.
const TICK: Duration = Duration::from_micros(1);
const WAIT_FOR_OTHER_RESULTS: Duration = Duration::from_millis(4);

pub(super) fn usual(last: usize) -> Option<Duration> {
    (last >= BUSY_BATCH).then_some(TICK)
}

/// Nearly all that sockets send is moves, so they can wait unread until the next batch.
pub(super) fn of_the_journal(last: usize) -> Option<Duration> {
    let is_busy = last >= if lull::is_recent() { STILL_BUSY_BATCH } else { BUSY_BATCH };
    is_busy.then(|| {
        lull::begin();
        TICK
    })
}

/// What the journal does not take is one write in twenty, too few to fill a batch in a tick.
pub(super) fn beside_the_journal(last: usize) -> Option<Duration> {
    if lull::is_recent() { Some(WAIT_FOR_OTHER_RESULTS) } else { usual(last) }
}
