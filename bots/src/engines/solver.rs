//! Our own solver, on a thread that leaves sockets and timers running.

use std::sync::Arc;

use connect4_engine::Engine;
use parking_lot::Mutex;
use tokio::sync::oneshot;

const TABLE_BYTES: usize = 16 << 20;

pub(crate) struct Solver(Arc<Mutex<Engine>>);

/// Dropping it stops the search. It gives an error if the search panicked.
pub(crate) type Search<T> = oneshot::Receiver<T>;

impl Solver {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Mutex::new(Engine::with_books(TABLE_BYTES))))
    }

    /// `search` is given a function that says whether it is no longer wanted.
    pub(crate) fn start<T: Send + 'static>(
        &self,
        search: impl FnOnce(&mut Engine, &dyn Fn() -> bool) -> T + Send + 'static,
    ) -> Search<T> {
        let (engine, (sender, found)) = (self.0.clone(), oneshot::channel());
        tokio::task::spawn_blocking(move || {
            let outcome = search(&mut engine.lock(), &|| sender.is_closed());
            let _ = sender.send(outcome);
        });
        found
    }
}

/// Also stops a search after so many questions, which come about once a millisecond. Unlike a time
/// limit, this gives the same result on every machine.
pub(crate) fn within(mut work: u32, stop: &dyn Fn() -> bool) -> impl FnMut() -> bool {
    move || {
        work = work.saturating_sub(1);
        work == 0 || stop()
    }
}
