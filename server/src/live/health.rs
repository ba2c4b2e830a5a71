//! Whether the store works, and what a client is told when it does not.

use std::time::Duration;

use connect4_protocol::{ErrorCode, ErrorReply};
use futures_util::FutureExt;
use parking_lot::Mutex;

use crate::store::StoreError;
use crate::supervisor::Supervisor;

/// The protocol promises an answer within 8 s.
const COMMAND_TIME: Duration = Duration::from_secs(6);

/// Any request can find the store failing. Only a heartbeat can find it healthy again.
pub(crate) struct Health {
    status: Mutex<Status>,
    supervisor: Supervisor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Up,
    /// Requests fail at once, so they are worth trying: a full disk can still be read.
    Failing,
    /// Requests hang.
    Stalled,
    /// The server is stopping, so a request that fails is no news.
    Closing,
}

impl Health {
    pub(super) fn new(supervisor: Supervisor) -> Self {
        Self { status: Mutex::new(Status::Up), supervisor }
    }

    pub(crate) fn is_up(&self) -> bool {
        *self.status.lock() == Status::Up
    }

    /// Makes a request of the store, and turns its failure into the client's answer.
    pub(crate) async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, ErrorReply> {
        // Refusing at once keeps a client's pipelined commands from each waiting out its own time.
        if self.is_stalled() {
            return Err(unavailable());
        }
        request.await.map_err(|error| self.refusal(&error))
    }

    /// Like [`ask`](Self::ask), but a read that needs no waiting is answered even in a stall.
    pub(crate) async fn ask_to_read<T>(
        &self,
        read: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, ErrorReply> {
        let answer = if self.is_stalled() { read.now_or_never() } else { Some(read.await) };
        answer.ok_or_else(unavailable)?.map_err(|error| self.refusal(&error))
    }

    pub(super) fn report(&self, error: &StoreError) {
        match error {
            StoreError::Busy => {}
            StoreError::Damaged(_) => tracing::error!(%error, "cannot use a stored record"),
            StoreError::Newer(_) => {
                self.supervisor.give_up(format!("cannot go on with the store: {error}"));
            }
            StoreError::Down(_) => {
                let mut status = self.status.lock();
                if *status == Status::Up {
                    tracing::error!(%error, "the store is failing; clocks stop until it is back");
                    *status = Status::Failing;
                }
            }
        }
    }

    pub(super) fn heartbeat_failed(&self, error: &StoreError, was_slow: bool) {
        if let StoreError::Newer(_) = error {
            self.report(error);
        }
        self.report(&StoreError::Down(error.to_string()));
        self.change_to(if was_slow { Status::Stalled } else { Status::Failing });
    }

    pub(super) fn heartbeat_succeeded(&self) {
        if self.change_to(Status::Up) {
            tracing::info!("the store is answering again");
        }
    }

    pub(crate) fn begin_closing(&self) {
        self.change_to(Status::Closing);
    }

    /// Says whether that was a change.
    fn change_to(&self, next: Status) -> bool {
        let mut status = self.status.lock();
        *status != Status::Closing && std::mem::replace(&mut *status, next) != next
    }

    fn is_stalled(&self) -> bool {
        *self.status.lock() == Status::Stalled
    }

    fn refusal(&self, error: &StoreError) -> ErrorReply {
        self.report(error);
        match error {
            StoreError::Down(_) | StoreError::Busy | StoreError::Newer(_) => unavailable(),
            StoreError::Damaged(_) => {
                ErrorReply::new(ErrorCode::Unavailable, "The stored record is damaged.")
            }
        }
    }
}

/// Answers `unavailable` if the store keeps `work` waiting for longer than a command may.
pub(crate) fn in_time<T>(
    work: impl Future<Output = Result<T, ErrorReply>>,
) -> impl Future<Output = Result<T, ErrorReply>> {
    within(COMMAND_TIME, work)
}

/// As an `async fn` this would hold `work` twice over, and every command would pay for that size.
pub(super) fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, ErrorReply>>,
) -> impl Future<Output = Result<T, ErrorReply>> {
    tokio::time::timeout(limit, work).map(|it| it.unwrap_or_else(|_| Err(unavailable())))
}

pub(crate) fn unavailable() -> ErrorReply {
    ErrorReply::new(ErrorCode::Unavailable, "The server's store is not answering. Try again.")
}
