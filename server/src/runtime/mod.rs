//! The threads that serve sockets.

mod one_core;

use std::io;

use tokio::runtime::Builder;

pub(crate) use self::one_core::{JobWaiter, space_batches};

/// Runs `main` on this thread, and the tasks that it starts on others. Call it once.
pub(crate) fn run<T>(main: impl Future<Output = T>) -> io::Result<T> {
    // On one core the work-stealing scheduler is only overhead.
    let has_one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    let mut builder =
        if has_one_core { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    let runtime = builder.enable_all().build()?;
    if has_one_core {
        return Ok(one_core::share(runtime)?.block_on(main));
    }
    let outcome = runtime.block_on(main);
    runtime.shutdown_background();
    Ok(outcome)
}
