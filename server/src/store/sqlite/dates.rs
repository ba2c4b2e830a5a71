//! Mending impossible dates in SQLite.

use async_trait::async_trait;
use jiff::Timestamp;

use super::walk::Walk;
use super::{Sqlite, games};
use crate::store::{DateStore, EARLIEST_DATE, Redating, StoreError, from_unix};

const ROOMS: Walk = Walk {
    read: "SELECT code, 0, expires_at FROM rooms WHERE code > ?1 ORDER BY code LIMIT ?3",
    write: "UPDATE rooms SET expires_at = ?7
        WHERE code BETWEEN ?1 AND ?3 AND expires_at NOT BETWEEN ?5 AND ?6",
};

const EVENTS: Walk = Walk {
    read: "SELECT code, 0, changed_at FROM events WHERE code > ?1 ORDER BY code LIMIT ?3",
    write: "UPDATE events SET changed_at = ?7
        WHERE code BETWEEN ?1 AND ?3 AND changed_at NOT BETWEEN ?5 AND ?6",
};

const GAMES: Walk = Walk {
    read: games::DATES,
    write: "UPDATE games SET ended_at = ?7
        WHERE (room, number) BETWEEN (?1, ?2) AND (?3, ?4) AND ended_at NOT BETWEEN ?5 AND ?6",
};

#[async_trait]
impl DateStore for Sqlite {
    async fn redate(&self, redating: &Redating) -> Result<(), StoreError> {
        // A later fold would put a room's early date back.
        self.writer.fold().await?;
        let ([from, to], &Redating { today, expires_at, .. }) = (redating.bounds(), redating);
        for (table, date) in [(ROOMS, expires_at), (EVENTS, today), (GAMES, today)] {
            table.run(self, from..=to, &[from, to, date.as_second()]).await?;
        }
        Ok(())
    }

    async fn last_expiry(&self) -> Result<Option<Timestamp>, StoreError> {
        const SQL: &str = "SELECT max(expires_at) FROM rooms";
        let last = self.caught_up().await?.row(SQL, (), |row| row.get(0)).await?;
        Ok(last.flatten().map(from_unix))
    }

    async fn restart_calendar(&self, date: Timestamp) -> Result<(), StoreError> {
        const SQL: &str = "UPDATE service_clock SET calendar = ? WHERE calendar < ?";
        let dates = [date, EARLIEST_DATE].map(Timestamp::as_microsecond);
        self.writer.execute(SQL, dates).await.map(drop)
    }
}
