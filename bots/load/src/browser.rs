//! The times that the page keeps to, from `client/web/online/`.

use std::time::Duration;

/// It pings after this much silence.
pub(crate) const SILENCE: Duration = Duration::from_secs(4);
/// It gives a socket up when a ping has had no answer for this long.
pub(crate) const ANSWER_TIME: Duration = Duration::from_secs(4);
/// It gives up opening a socket after this long.
pub(crate) const OPENING_TIME: Duration = Duration::from_secs(6);
/// Its pauses between attempts, before their jitter.
pub(crate) const FIRST_RETRY: Duration = Duration::from_millis(400);
pub(crate) const LONGEST_RETRY: Duration = Duration::from_secs(3);
/// It asks for a quick match again this often, which finds someone who waits on another node.
pub(crate) const ASK_EVERY: Duration = Duration::from_secs(4);
