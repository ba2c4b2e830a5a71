//! Makes a store in memory fail when a test says so.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::Mutex;

use super::writer::Writer;
use crate::store::{Commit, StoreError};

/// What becomes of one commit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    /// It does not land, and an error says so.
    Refused,
    /// It lands, and the connection breaks before the answer.
    AnswerLost,
    /// It lands, and no answer ever comes.
    NeverAnswered,
    /// It lands after this long.
    Slow(Duration),
}

pub(crate) struct Faults {
    writer: Writer,
    coming: Mutex<VecDeque<Fault>>,
}

impl Faults {
    pub(super) fn of(writer: Writer) -> Self {
        Self { writer, coming: Mutex::default() }
    }

    /// Makes the next commit, of a room or a conversation, go wrong.
    pub(crate) fn inject(&self, fault: Fault) {
        self.coming.lock().push_back(fault);
    }

    /// Makes every write fail, the heartbeat's too, or work again.
    pub(crate) async fn set_down(&self, is_down: bool) {
        self.writer.set_read_only(is_down).await.unwrap();
    }

    pub(super) async fn strike(
        &self,
        commit: impl Future<Output = Result<Commit, StoreError>>,
    ) -> Result<Commit, StoreError> {
        let injected = Err(StoreError::Down("a fault was injected".into()));
        let fault = self.coming.lock().pop_front();
        match fault {
            None => commit.await,
            Some(Fault::Slow(delay)) => {
                tokio::time::sleep(delay).await;
                commit.await
            }
            Some(Fault::Refused) => injected,
            Some(Fault::AnswerLost) => commit.await.and(injected),
            Some(Fault::NeverAnswered) => commit.await.and(std::future::pending().await),
        }
    }
}
