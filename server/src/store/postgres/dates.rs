//! Mending impossible dates in PostgreSQL.

use std::sync::LazyLock;

use async_trait::async_trait;
use jiff::Timestamp;

use super::{Postgres, walk};
use crate::store::{DateStore, EARLIEST_DATE, Redating, StoreError, from_unix};

static ROOMS: LazyLock<String> = LazyLock::new(|| step_by_code("rooms", "expires_at"));
static EVENTS: LazyLock<String> = LazyLock::new(|| step_by_code("events", "changed_at"));

fn step_by_code(table: &str, date: &str) -> String {
    format!(
        "WITH page AS (
            SELECT code, $2::bigint AS number, {date} FROM connect4.{table}
            WHERE code > $1 ORDER BY code LIMIT 1000
        ), changed AS (
            UPDATE connect4.{table} SET {date} = $5 WHERE code = ANY (ARRAY(
                SELECT code FROM connect4.{table} WHERE {date} NOT BETWEEN $3 AND $4
                    AND code = ANY (ARRAY(SELECT code FROM page WHERE {date} NOT BETWEEN $3 AND $4))
                ORDER BY code FOR NO KEY UPDATE))
        ) SELECT code, number FROM page ORDER BY code DESC LIMIT 1"
    )
}

const GAMES: &str = "WITH page AS (
        SELECT room, number, ended_at FROM connect4.games
        WHERE (room, number) > ($1, $2) ORDER BY room, number LIMIT 1000
    ), changed AS (
        UPDATE connect4.games SET ended_at = $5 WHERE ctid = ANY (ARRAY(
            SELECT place FROM page, LATERAL (
                SELECT ctid AS place FROM connect4.games
                WHERE room = page.room AND number = page.number FOR NO KEY UPDATE
            ) AS held WHERE ended_at NOT BETWEEN $3 AND $4))
    ) SELECT room, number FROM page ORDER BY room DESC, number DESC LIMIT 1";

#[async_trait]
impl DateStore for Postgres {
    async fn redate(&self, redating: &Redating) -> Result<(), StoreError> {
        let ([from, to], &Redating { today, expires_at, .. }) = (redating.bounds(), redating);
        for (step, date) in [(ROOMS.as_str(), expires_at), (&EVENTS, today), (GAMES, today)] {
            walk::run(&self.archive, step, &[&from, &to, &date.as_second()]).await?;
        }
        Ok(())
    }

    async fn last_expiry(&self) -> Result<Option<Timestamp>, StoreError> {
        let row = self.archive.query_one("SELECT max(expires_at) FROM connect4.rooms", &[]).await?;
        Ok(row.try_get::<_, Option<i64>>(0)?.map(from_unix))
    }

    async fn restart_calendar(&self, date: Timestamp) -> Result<(), StoreError> {
        const SQL: &str = "UPDATE connect4.service_clock SET calendar = $1 WHERE calendar < $2";
        let [date, earliest] = [date, EARLIEST_DATE].map(Timestamp::as_microsecond);
        self.ask_archive(SQL, &[&date, &earliest]).await.map(drop)
    }
}
