//! Our own solver, on a thread that leaves sockets and timers running.

use std::sync::Arc;

use connect4_engine::{Cancelled, Engine};
use parking_lot::Mutex;
use tokio::sync::oneshot;

const TABLE_BYTES: usize = 16 << 20;

pub(crate) struct Solver(Arc<Mutex<Engine>>);

impl Solver {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Mutex::new(Engine::with_books(TABLE_BYTES))))
    }

    /// Cancelling this stops the search, and a later call goes on from what it had proved.
    /// `None` if the search panicked.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        search: impl FnOnce(&mut Engine, &dyn Fn() -> bool) -> Result<T, Cancelled> + Send + 'static,
    ) -> Option<T> {
        let (engine, (sender, found)) = (self.0.clone(), oneshot::channel());
        tokio::task::spawn_blocking(move || {
            let outcome = search(&mut engine.lock(), &|| sender.is_closed());
            let _ = sender.send(outcome);
        });
        found.await.ok()?.ok()
    }
}
