//! On one core, the journal's thread serves the sockets between its writes, which saves each batch
//! two switches of thread. A deputy serves them whenever there is no such thread, or a disk holds
//! it up.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{Handle, Runtime};
use tokio::sync::{Notify, mpsc};

/// A write that hangs leaves the sockets unserved for twice this at most.
const CHECK_INTERVAL: Duration = Duration::from_millis(25);

static SHARED: OnceLock<Shared> = OnceLock::new();

struct Shared {
    /// Its tasks run on whichever thread is blocked on it.
    runtime: Runtime,
    /// Counts each time that the journal's thread comes or goes, so it is even while that is away.
    crossings: AtomicU64,
    has_come: Notify,
}

/// Starts the deputy.
pub(super) fn share(runtime: Runtime) -> io::Result<&'static Handle> {
    let shared =
        SHARED.get_or_init(|| Shared { runtime, crossings: 0.into(), has_come: Notify::new() });
    thread::Builder::new().name("deputy".into()).spawn(|| shared.deputise())?;
    Ok(shared.runtime.handle())
}

/// Blocks until there is a job, and on one core serves the sockets meanwhile. Only one thread of a
/// process may use this.
pub(crate) fn serve_until_next<Job>(jobs: &mut mpsc::Receiver<Job>) -> Option<Job> {
    let Some(shared) = SHARED.get() else { return jobs.blocking_recv() };
    shared.crossings.fetch_add(1, Ordering::SeqCst);
    shared.has_come.notify_one();
    let job = shared.runtime.block_on(jobs.recv());
    shared.crossings.fetch_add(1, Ordering::SeqCst);
    job
}

impl Shared {
    fn deputise(&self) {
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
