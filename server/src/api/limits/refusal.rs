//! A limit's refusal says when to try again, to programs in a field and to people in its message.

use std::time::Duration;

use connect4_protocol::{ErrorCode, ErrorReply};

use crate::domain::time::millis;

/// `cause` is a sentence that names the limit.
pub(crate) fn rate_limited(cause: &str, wait: Duration) -> ErrorReply {
    refusal(ErrorCode::RateLimited, cause, wait)
}

pub(super) fn server_full(cause: &str, wait: Duration) -> ErrorReply {
    refusal(ErrorCode::ServerFull, cause, wait)
}

fn refusal(code: ErrorCode, cause: &str, wait: Duration) -> ErrorReply {
    let mut error = ErrorReply::new(code, format!("{cause} The wait is {}.", in_words(wait)));
    error.retry_after_ms = Some(millis(wait));
    error
}

/// Rounds up, so that whoever waits this long is not early.
fn in_words(wait: Duration) -> String {
    match millis(wait).div_ceil(1000) {
        0 | 1 => "a second".into(),
        seconds @ ..=90 => format!("{seconds} seconds"),
        seconds @ ..=5400 => format!("{} minutes", seconds.div_ceil(60)),
        seconds => format!("{} hours", seconds.div_ceil(3600)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_never_understated() {
        let words = [1, 1001, 90_000, 90_001, 5_400_001].map(Duration::from_millis).map(in_words);
        assert_eq!(words, ["a second", "2 seconds", "90 seconds", "2 minutes", "2 hours"]);
    }
}
