//! Recurring tasks. The server cannot keep its promises without any of them, so when one ends,
//! the process ends too, and whatever started it can start it again.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub(crate) struct Supervisor {
    /// The first reason that the process cannot go on.
    fault: watch::Sender<Option<String>>,
}

impl Supervisor {
    /// Starts a task that must run for as long as the process does.
    pub(crate) fn spawn(&self, name: &'static str, task: impl Future + Send + 'static) {
        let supervisor = self.clone();
        tokio::spawn(async move {
            let panicked = AssertUnwindSafe(task).catch_unwind().await.is_err();
            let how = if panicked { "panicked" } else { "ended" };
            supervisor.give_up(format!("the task that {name} has {how}"));
        });
    }

    /// Asks for the process to send its clients away and end with this error.
    pub(crate) fn give_up(&self, cause: String) {
        self.fault.send_modify(|fault| _ = fault.get_or_insert(cause));
    }

    /// Waits until the process cannot go on, and says why.
    pub(crate) async fn fault(&self) -> String {
        let mut faults = self.fault.subscribe();
        let fault = faults.wait_for(Option::is_some).await;
        fault.ok().and_then(|fault| fault.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_task_that_panics_or_ends_is_a_fault() {
        let [first, second] = [Supervisor::default(), Supervisor::default()];
        first.spawn("waits", std::future::pending::<()>());
        first.spawn("beats", async { panic!("a bug") });
        assert_eq!(first.fault().await, "the task that beats has panicked");
        second.spawn("sweeps", async {});
        assert_eq!(second.fault().await, "the task that sweeps has ended");
    }
}
