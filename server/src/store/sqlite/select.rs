//! The statements that both stores share, in SQLite.

use async_trait::async_trait;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, params_from_iter};

use super::Sqlite;
use super::codes::key;
use crate::domain::player::PlayerId;
use crate::domain::rating::{Ladder, Rating};
use crate::store::select::{Parameter, Row, Sql};
use crate::store::{Queries, StoreError};

#[async_trait]
impl Queries for Sqlite {
    async fn select(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError> {
        self.caught_up().await?.query(job(sql, values)).await
    }

    async fn look_up(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError> {
        self.reader.query(job(sql, values)).await
    }

    async fn write(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError> {
        self.writer.run(job(sql, values)).await
    }

    async fn write_ratings(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError> {
        self.writer.run_on_ratings(job(sql, values)).await
    }

    async fn unfolded_rating(&self, player: PlayerId, ladder: Ladder) -> Option<Rating> {
        self.unfolded(|it| it.rating((player.0, ladder.number())).cloned()).await
    }

    async fn catch_up(&self) {
        let _ = self.writer.fold().await;
    }
}

fn job(
    sql: Sql,
    values: &[Parameter],
) -> impl FnOnce(&Connection) -> rusqlite::Result<Vec<Row>> + use<> {
    let sql = match sql {
        Sql::Shared(sql) => sql
            .replace("connect4.", "")
            .replace("::bigint", "")
            .replace("= ANY ($1)", "IN (SELECT value FROM json_each($1))")
            .replace("= ANY ($1::bytea[])", "IN (SELECT unhex(value) FROM json_each($1))")
            .replace('$', "?"),
        Sql::Apart { sqlite, .. } => sqlite.into(),
    };
    let values = Vec::from_iter(values.iter().cloned().map(|value| match value {
        Parameter::Number(number) => Value::from(number),
        Parameter::Numbers(numbers) => serde_json::json!(numbers).to_string().into(),
        Parameter::Bytes(bytes) => bytes.into(),
        Parameter::Blobs(blobs) => {
            serde_json::Value::from_iter(blobs.iter().map(hex)).to_string().into()
        }
        Parameter::Flag(flag) => flag.into(),
        Parameter::Code(code) => code.map_or(0, key).into(),
        Parameter::Player(player) => player.0.to_vec().into(),
    }));
    move |connection| {
        connection.prepare_cached(&sql)?.query_map(params_from_iter(values), fields)?.collect()
    }
}

fn hex(bytes: impl AsRef<[u8]>) -> String {
    let digits = bytes.as_ref().iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

pub(super) fn fields(row: &rusqlite::Row<'_>) -> rusqlite::Result<Row> {
    let field = |column| match row.get_ref(column)? {
        ValueRef::Text(bytes) => Ok(Value::Blob(bytes.into())),
        _ => row.get(column),
    };
    (0..row.as_ref().column_count()).map(field).collect::<Result<_, _>>().map(Row)
}
