//! `connect4 copy-store`: a whole PostgreSQL store into a new SQLite one.

use std::collections::HashMap;
use std::pin::pin;

use futures_util::TryStreamExt;
use rusqlite::types::Value;
use tokio_postgres::types::Type;
use tokio_postgres::{Row, Transaction};

use super::{Database, Settings, schema};
use crate::domain::time::ServiceTime;
use crate::store::sqlite::export::TABLES;
use crate::store::sqlite::upkeep::Fresh;
use crate::store::{Beat, StoreError, from_unix_micros};

/// Returns how many rooms and games were copied. Its transaction is never committed, so a source of
/// an older schema is read as if it had been migrated, and stays as it was.
pub(crate) async fn export(from: &Settings, to: Fresh) -> Result<(u64, u64), StoreError> {
    let mut connection = Database::reach(from).await?.connect(None).await?;
    let transaction = connection.client.transaction().await?;
    transaction.batch_execute("SET LOCAL idle_in_transaction_session_timeout = 0").await?;
    if schema::catch_up(&transaction).await? == 0 {
        return Err(StoreError::Down("the database has no connect4 store".into()));
    }
    // What a node confirmed after the copy would be lost.
    schema::check_no_node_runs(&transaction).await?;
    let tables = TABLES.map(|name| format!("connect4.{name}")).join(", ");
    transaction
        .batch_execute(&format!("LOCK connect4.service_clock, {tables} IN SHARE MODE"))
        .await?;

    let mut copied = HashMap::new();
    for name in TABLES {
        copied.insert(name, copy(&transaction, name, &to).await?);
    }
    let clock = "SELECT now, calendar, (extract(epoch FROM beat_at) * 1e6)::bigint
        FROM connect4.service_clock";
    let clock = transaction.query_one(clock, &[]).await?;
    let last = Beat {
        time: ServiceTime::from_micros(clock.try_get(0)?),
        calendar: from_unix_micros(clock.try_get(1)?),
        wall_date: from_unix_micros(clock.try_get(2)?),
    };
    to.finish(last).map_err(|error| StoreError::down(&error))?;
    Ok((copied["rooms"], copied["games"]))
}

async fn copy(from: &Transaction<'_>, name: &str, to: &Fresh) -> Result<u64, StoreError> {
    let mut table = to.table(name)?;
    let query = format!("SELECT {} FROM connect4.{name}", table.columns().join(", "));
    let (mut rows, mut count) = (pin!(from.query_raw(&query, [0_i64; 0]).await?), 0);
    while let Some(row) = rows.try_next().await? {
        table.add((0..row.len()).map(|column| value(&row, column)).collect::<Result<_, _>>()?)?;
        count += 1;
    }
    Ok(count)
}

fn value(row: &Row, column: usize) -> Result<Value, tokio_postgres::Error> {
    Ok(match *row.columns()[column].type_() {
        Type::BOOL => row.try_get::<_, Option<bool>>(column)?.into(),
        Type::BYTEA => row.try_get::<_, Option<Vec<u8>>>(column)?.into(),
        Type::TEXT => row.try_get::<_, Option<String>>(column)?.into(),
        _ => row.try_get::<_, Option<i64>>(column)?.into(),
    })
}
