//! Work that takes milliseconds, such as drawing a QR code, kept from holding anything else up.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::error::HttpError;
use crate::api::limits::rate_limited;
use crate::domain::time::TRY_AGAIN;

const LANES: usize = 256;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// Does one job at a time, on half a core at most, and takes addresses in rotation.
pub(super) struct CostlyJobs {
    turn: Arc<Mutex<()>>,
    /// Only the first in each lane waits for the turn. Addresses are spread over the lanes by
    /// their hash, so that one address's many jobs delay another's by the length of one.
    lanes: [Mutex<()>; LANES],
    hasher: RandomState,
}

impl CostlyJobs {
    pub(super) fn new() -> Self {
        let lanes = std::array::from_fn(|_| Mutex::default());
        Self { turn: Arc::default(), lanes, hasher: RandomState::new() }
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        address: impl Hash,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, HttpError> {
        let lane = &self.lanes[self.hasher.hash_one(address) as usize % LANES];
        let wait = async {
            let _first_in_lane = lane.lock().await;
            Arc::clone(&self.turn).lock_owned().await
        };
        let busy = |_| rate_limited("Too many pictures have been asked for at once.", TRY_AGAIN);
        let turn = timeout(LONGEST_WAIT, wait).await.map_err(busy)?;

        let (reply, answer) = tokio::sync::oneshot::channel();
        // The job holds the turn, so that hanging up does not free it early.
        spawn_blocking(move || {
            let began = Instant::now();
            let _ = reply.send(job());
            std::thread::sleep(began.elapsed());
            drop(turn);
        });
        let status = StatusCode::INTERNAL_SERVER_ERROR;
        answer.await.map_err(|_| HttpError::new(status, "unavailable", "That could not be made."))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;

    #[tokio::test]
    async fn one_addresses_many_jobs_do_not_keep_anothers_waiting() {
        let (costly_jobs, done) =
            (CostlyJobs::new(), Arc::new(parking_lot::Mutex::new(Vec::new())));
        let lane = |address: u32| costly_jobs.hasher.hash_one(address) as usize % LANES;
        let other = (1..).find(|&address| lane(address) != lane(0)).unwrap();
        let jobs = [0; 20].into_iter().chain([other]).map(|address| {
            let done = Arc::clone(&done);
            costly_jobs.run(address, move || {
                std::thread::sleep(Duration::from_millis(20));
                done.lock().push(address);
            })
        });
        assert!(join_all(jobs).await.iter().all(Result::is_ok));
        assert!(done.lock()[..10].contains(&other), "{done:?}");
    }
}
