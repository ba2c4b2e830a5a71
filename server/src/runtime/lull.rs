//! A lull is a millisecond in which the runtime's threads, once out of work, do not watch sockets.
//!
//! On a busy server a move has to wait for the next batch in any case. Being woken for each one
//! costs more than finding them all at the end of the wait.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

const LENGTH: Duration = Duration::from_millis(1);
/// On a server that stays busy, the next lull begins within this time.
const RECENT: Duration = Duration::from_millis(5);

/// It belongs to the process, as the runtime does.
static LATEST_END: Mutex<Option<Instant>> = Mutex::new(None);

pub(crate) fn begin() {
    *LATEST_END.lock() = Some(Instant::now() + LENGTH);
}

pub(crate) fn is_recent() -> bool {
    LATEST_END.lock().is_some_and(|end| end.elapsed() < RECENT)
}

/// Blocks until the present lull, if any, is over. A thread calls it when it has nothing to do.
pub(crate) fn sit_out() {
    let end = *LATEST_END.lock();
    if let Some(rest) = end.and_then(|end| end.checked_duration_since(Instant::now())) {
        std::thread::sleep(rest);
    }
}
