//! The bound on the requests that wait for a feature's task.

use connect4_protocol::{ErrorCode, ErrorReply};

/// A longer queue could hardly be served within a command's time.
pub(super) const LONGEST: usize = 16_384;

pub(super) fn is_full(awaited: &str) -> ErrorReply {
    let cause = format!("Too many requests are waiting for {awaited}. Try again.");
    ErrorReply::new(ErrorCode::Unavailable, cause)
}
