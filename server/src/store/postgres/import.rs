//! `connect4 copy-store`: a whole SQLite store into an empty PostgreSQL one, in one transaction.

use std::collections::HashMap;
use std::pin::pin;

use rusqlite::Statement;
use rusqlite::types::Value;
use tokio_postgres::Transaction;
use tokio_postgres::binary_copy::BinaryCopyInWriter;
use tokio_postgres::types::{ToSql, Type};

use super::{Database, Settings, schema};
use crate::store::StoreError;
use crate::store::sqlite::export;
use crate::store::sqlite::upkeep::Migrated;

/// Returns how many rooms and games were copied.
pub(crate) async fn import(from: &Migrated, to: &Settings) -> Result<(u64, u64), StoreError> {
    let mut connection = Database::reach(to).await?.connect(None).await?;
    schema::migrate(&mut connection.client).await?;
    let transaction = connection.client.transaction().await?;
    // It would go on with its own service time, and its own key for notices.
    schema::check_no_node_runs(&transaction).await?;
    transaction
        .batch_execute("LOCK connect4.rooms, connect4.games, connect4.events, connect4.keys")
        .await?;
    let in_use = "SELECT EXISTS (TABLE connect4.rooms) OR EXISTS (TABLE connect4.games)
        OR EXISTS (TABLE connect4.events) OR EXISTS (TABLE connect4.keys)";
    if transaction.query_one(in_use, &[]).await?.try_get(0)? {
        return Err(StoreError::Down(
            "the target holds rooms or games already; copy into an empty database".into(),
        ));
    }
    // A node that has been started on it has made a key, for which no browser has subscribed.
    transaction.batch_execute("DELETE FROM connect4.secrets").await?;
    let mut copied = HashMap::new();
    for name in export::TABLES {
        copied.insert(name, copy(from.select_all(name)?, name, &transaction).await?);
    }

    // Notices that have been in PostgreSQL before have ids that the sequence would give again.
    let skip_ids = "SELECT setval('connect4.notice_ids', max(id)) FROM connect4.notices
        WHERE id BETWEEN 1 AND 1e12";
    transaction.batch_execute(skip_ids).await?;

    // Running clocks are measured against the source's service time, and leases against the old.
    let beat = from.last_beat()?;
    let (now, calendar) = (beat.time.as_micros(), beat.calendar.as_microsecond());
    let set_clock = "UPDATE connect4.service_clock SET now = $1, calendar = $2, beat_at = now()";
    transaction.execute(set_clock, &[&now, &calendar]).await?;
    transaction.execute("UPDATE connect4.restarts SET at = $1", &[&now]).await?;
    transaction.batch_execute("DELETE FROM connect4.nodes; DELETE FROM connect4.presence").await?;
    transaction.commit().await?;
    Ok((copied["rooms"], copied["games"]))
}

async fn copy(
    mut from: Statement<'_>,
    name: &str,
    to: &Transaction<'_>,
) -> Result<u64, StoreError> {
    let columns = Vec::from_iter(from.column_names()).join(", ");
    let shape = to.prepare(&format!("SELECT {columns} FROM connect4.{name}")).await?;
    let types: Vec<_> = shape.columns().iter().map(|column| column.type_().clone()).collect();
    let sink = to.copy_in(&format!("COPY connect4.{name} ({columns}) FROM STDIN BINARY")).await?;
    let mut writer = pin!(BinaryCopyInWriter::new(sink, &types));
    for row in export::rows(&mut from)? {
        let values = row?.into_iter().zip(&types).map(|(value, kind)| parameter(value, kind));
        writer.as_mut().write_raw(values).await?;
    }
    Ok(writer.finish().await?)
}

fn parameter(value: Value, column: &Type) -> Box<dyn ToSql + Sync> {
    match value {
        Value::Null if *column == Type::BYTEA => Box::new(None::<Vec<u8>>),
        Value::Null if *column == Type::TEXT => Box::new(None::<String>),
        Value::Null => Box::new(None::<i64>),
        Value::Integer(number) if *column == Type::BOOL => Box::new(number != 0),
        Value::Text(name) if *column == Type::BYTEA => Box::new(name.into_bytes()),
        Value::Integer(number) => Box::new(number),
        Value::Real(number) => Box::new(number),
        Value::Text(text) => Box::new(text),
        Value::Blob(bytes) => Box::new(bytes),
    }
}
