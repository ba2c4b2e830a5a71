//! A store in memory that fails when a test says so.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::sqlite::Sqlite;
use super::{
    Beat, ChatStore, Commit, HealthStore, RoomStore, StoreError, StoredRoom, Stores, Write,
};
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;
use crate::metrics::Metrics;
use crate::supervisor::Supervisor;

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

pub(crate) struct Faulty {
    real: Stores,
    faults: Mutex<VecDeque<Fault>>,
    is_down: AtomicBool,
}

impl Faulty {
    pub(crate) fn new(supervisor: &Supervisor) -> Arc<Self> {
        let real = Sqlite::in_memory(Metrics::new().commits, supervisor).unwrap();
        let (faults, is_down) = Default::default();
        Arc::new(Self { real: Stores::of(Arc::new(real)), faults, is_down })
    }

    pub(crate) fn stores(self: &Arc<Self>) -> Stores {
        Stores {
            rooms: self.clone(),
            chats: self.clone(),
            health: self.clone(),
            ..self.real.clone()
        }
    }

    /// Makes the next commit, of a room or a conversation, go wrong.
    pub(crate) fn inject(&self, fault: Fault) {
        self.faults.lock().push_back(fault);
    }

    /// Makes every write fail, the heartbeat's too, or work again.
    pub(crate) fn set_down(&self, is_down: bool) {
        self.is_down.store(is_down, Ordering::Relaxed);
    }

    fn check(&self) -> Result<(), StoreError> {
        if self.is_down.load(Ordering::Relaxed) { Err(injected()) } else { Ok(()) }
    }

    async fn sabotage(
        &self,
        commit: impl Future<Output = Result<Commit, StoreError>>,
    ) -> Result<Commit, StoreError> {
        self.check()?;
        let fault = self.faults.lock().pop_front();
        match fault {
            None => commit.await,
            Some(Fault::Slow(delay)) => {
                tokio::time::sleep(delay).await;
                commit.await
            }
            Some(Fault::Refused) => Err(injected()),
            Some(Fault::AnswerLost) => commit.await.and(Err(injected())),
            Some(Fault::NeverAnswered) => commit.await.and(std::future::pending().await),
        }
    }
}

fn injected() -> StoreError {
    StoreError::Down("a fault was injected".into())
}

#[async_trait]
impl RoomStore for Faulty {
    async fn commit(&self, write: Write) -> Result<Commit, StoreError> {
        self.sabotage(self.real.rooms.commit(write)).await
    }

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        self.real.rooms.room(code).await
    }

    async fn quick_room_of(&self, token: TokenHash) -> Result<Option<RoomCode>, StoreError> {
        self.real.rooms.quick_room_of(token).await
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        self.real.rooms.due(time).await
    }

    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError> {
        self.real.rooms.keep_until(code, expires_at).await
    }

    async fn discard(&self, code: RoomCode, record: Vec<u8>) -> Result<(), StoreError> {
        self.real.rooms.discard(code, record).await
    }

    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError> {
        self.real.rooms.expire_rooms(now).await
    }
}

#[async_trait]
impl ChatStore for Faulty {
    async fn commit_chat(
        &self,
        code: RoomCode,
        said: u64,
        record: Vec<u8>,
    ) -> Result<Commit, StoreError> {
        self.sabotage(self.real.chats.commit_chat(code, said, record)).await
    }

    async fn chat(&self, code: RoomCode) -> Result<Option<Vec<u8>>, StoreError> {
        self.real.chats.chat(code).await
    }
}

#[async_trait]
impl HealthStore for Faulty {
    async fn advance_clock(&self, credit: Duration) -> Result<Beat, StoreError> {
        self.check()?;
        self.real.health.advance_clock(credit).await
    }

    async fn check_space(&self) -> Result<(), StoreError> {
        self.check()
    }

    async fn restarts(&self, apart: Duration) -> Result<Vec<ServiceTime>, StoreError> {
        self.real.health.restarts(apart).await
    }

    async fn close(&self) -> Result<(), StoreError> {
        self.real.health.close().await
    }
}
