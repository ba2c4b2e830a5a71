//! On one core, the journal's thread serves the sockets between its writes, which saves each batch
//! two switches of thread, and a tenth of the CPU time at 2,000 moves a second. A standby thread serves
//! them whenever there is no such thread, or its disk is slow or hangs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::runtime::{Handle, Runtime};
use tokio::sync::{Notify, mpsc};

/// A write that hangs leaves the sockets unserved for twice this at most.
const CHECK_INTERVAL: Duration = Duration::from_millis(25);
/// One slow job may only have lost the core for a moment. Several in a row mean a slow disk.
const SLOW_JOB: Duration = Duration::from_millis(2);
const SLOW_JOBS_IN_A_ROW: u32 = 4;
const REST_AFTER_SLOW_JOBS: Duration = Duration::from_secs(10);

/// Batches so large and so close mean over 5,000 moves a second. A longer interval saves no more.
const BUSY_BATCH: usize = 4;
const BATCH_INTERVAL: Duration = Duration::from_micros(700);

static SHARED: OnceLock<Shared> = OnceLock::new();

struct Shared {
    /// Its tasks run on whichever thread is blocked on it.
    runtime: Runtime,
    /// Counts each time that the journal's thread comes or goes, so it is even while that is away.
    crossings: AtomicU64,
    has_come: Notify,
}

/// How the journal's thread waits for its jobs. A process may have only one.
#[derive(Default)]
pub(crate) struct JobWaiter {
    job_began: Option<Instant>,
    slow_jobs: u32,
    rests_until: Option<Instant>,
}

/// Starts the standby thread.
pub(super) fn share(runtime: Runtime) -> io::Result<&'static Handle> {
    let shared =
        SHARED.get_or_init(|| Shared { runtime, crossings: 0.into(), has_come: Notify::new() });
    thread::Builder::new().name("standby".into()).spawn(|| shared.stand_by())?;
    Ok(shared.runtime.handle())
}

/// On one busy core, holds the next batch back so that more moves share its sync, which saves
/// 5% of the CPU time. It blocks, so as not to be woken for each move. On two cores such a wait
/// doubles the median latency.
pub(crate) fn space_batches(last_size: usize, last_began: Instant) {
    if last_size >= BUSY_BATCH && SHARED.get().is_some() {
        thread::sleep(BATCH_INTERVAL.saturating_sub(last_began.elapsed()));
    }
}

impl JobWaiter {
    /// Blocks until there is a job. On one core and a quick disk, it serves the sockets meanwhile.
    pub(crate) fn next<Job>(&mut self, jobs: &mut mpsc::Receiver<Job>) -> Option<Job> {
        let Some(shared) = SHARED.get() else { return jobs.blocking_recv() };
        let job = if self.may_serve(Instant::now()) {
            shared.serve_until(jobs.recv())
        } else {
            jobs.blocking_recv()
        };
        self.job_began = Some(Instant::now());
        job
    }

    fn may_serve(&mut self, now: Instant) -> bool {
        let was_slow = self.job_began.is_some_and(|began| now - began > SLOW_JOB);
        self.slow_jobs = if was_slow { self.slow_jobs.saturating_add(1) } else { 0 };
        if self.slow_jobs >= SLOW_JOBS_IN_A_ROW {
            self.rests_until = Some(now + REST_AFTER_SLOW_JOBS);
        }
        self.rests_until.is_none_or(|end| end <= now)
    }
}

impl Shared {
    fn serve_until<T>(&self, wait: impl Future<Output = T>) -> T {
        self.crossings.fetch_add(1, Ordering::SeqCst);
        self.has_come.notify_one();
        let outcome = self.runtime.block_on(wait);
        self.crossings.fetch_add(1, Ordering::SeqCst);
        outcome
    }

    fn stand_by(&self) {
        let crossings = || self.crossings.load(Ordering::SeqCst);
        let mut seen = 0;
        loop {
            if crossings() == seen && seen.is_multiple_of(2) {
                self.runtime.block_on(async {
                    while crossings() == seen {
                        self.has_come.notified().await;
                    }
                });
            }
            seen = crossings();
            thread::sleep(CHECK_INTERVAL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_disk_leaves_the_sockets_to_the_standby_thread_until_it_has_long_been_quick() {
        let (mut waiter, mut now) = (JobWaiter::default(), Instant::now());
        let mut serves_after = |pause_ms, job_ms| {
            now += Duration::from_millis(pause_ms);
            waiter.job_began = Some(now);
            now += Duration::from_millis(job_ms);
            waiter.may_serve(now)
        };
        let serves = [9, 9, 9, 0, 9, 9, 9, 9, 0].map(|job_ms| serves_after(1, job_ms));
        assert_eq!(serves, [true, true, true, true, true, true, true, false, false]);
        assert!(serves_after(10_000, 0));
    }
}
