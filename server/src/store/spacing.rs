//! Holds the journal's next batch back for a moment, when that is likely to save a sync.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use crate::runtime::space_batches;

/// A change that comes so soon after a batch has only just missed it, and waits for the next change.
const JUST_MISSED: Duration = Duration::from_micros(150);
const LONGEST_WAIT: Duration = Duration::from_millis(1);

pub(crate) struct Spacing {
    last_size: usize,
    last_began: Instant,
    last_ended: Instant,
    /// Whether changes have come together since the last wait in vain. A lone game is not held up.
    expects_company: bool,
}

impl Spacing {
    pub(crate) fn new() -> Self {
        let now = Instant::now();
        Self { last_size: 0, last_began: now, last_ended: now, expects_company: false }
    }

    /// `company` adds to a batch that has `size` changes so far. On one busy core this blocks.
    pub(super) async fn hold(&mut self, size: usize, company: impl Future) {
        space_batches(self.last_size, self.last_began.into_std());
        if size == 1 && self.expects_company && self.last_ended.elapsed() < JUST_MISSED {
            self.expects_company = timeout(LONGEST_WAIT, company).await.is_ok();
        }
    }

    pub(super) fn note_served(&mut self, size: usize, began: Instant) {
        (self.last_size, self.last_began, self.last_ended) = (size, began, Instant::now());
        self.expects_company |= size > 1;
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;
    use crate::store::batch::Batcher;
    use crate::supervisor::Supervisor;

    #[tokio::test(start_paused = true)]
    async fn a_change_that_just_misses_a_batch_waits_for_company_unless_none_is_about() {
        let supervisor = Supervisor::default();
        let sizes = |batch: Vec<()>| async move { Ok(vec![Ok(batch.len()); batch.len()]) };
        let batches = Batcher::start_spaced(&supervisor, "counts", Some(Spacing::new()), sizes);
        let together = async || tokio::join!(batches.submit(()), batches.submit(())).0.unwrap();
        // The size of the batch of a change that another follows a moment later.
        let followed = async || {
            let second = async {
                for _ in 0..9 {
                    tokio::task::yield_now().await;
                }
                batches.submit(()).await
            };
            tokio::join!(biased; batches.submit(()), second).0.unwrap()
        };
        assert_eq!(followed().await, 1);
        assert_eq!((together().await, followed().await), (2, 2));
        advance(JUST_MISSED).await;
        assert_eq!(followed().await, 1);
        assert_eq!((together().await, batches.submit(()).await.unwrap()), (2, 1));
        assert_eq!(followed().await, 1);
    }
}
