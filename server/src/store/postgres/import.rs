//! `connect4 copy-store`: a whole SQLite store into an empty PostgreSQL one, in one transaction.

use std::pin::pin;

use tokio_postgres::binary_copy::BinaryCopyInWriter;
use tokio_postgres::types::Type;

use super::link::Connection;
use super::{Settings, schema};
use crate::store::StoreError;
use crate::store::sqlite::{OwnedFile, export};
use crate::time::ServiceTime;

/// Returns how many rooms and games were copied.
pub(crate) async fn import(from: &OwnedFile, to: &Settings) -> Result<(u64, u64), StoreError> {
    let mut connection = Connection::open(to, None).await?;
    schema::migrate(&mut connection.client).await?;
    let transaction = connection.client.transaction().await?;
    transaction.batch_execute("LOCK connect4.rooms, connect4.games").await?;
    let in_use = "SELECT EXISTS (TABLE connect4.rooms) OR EXISTS (TABLE connect4.games)";
    if transaction.query_one(in_use, &[]).await?.try_get(0)? {
        return Err(StoreError::Down(
            "the target holds rooms or games already; copy into an empty database".into(),
        ));
    }

    let sink = transaction.copy_in("COPY connect4.rooms FROM STDIN BINARY").await?;
    let types = [Type::TEXT, Type::INT8, Type::INT8, Type::INT8, Type::BYTEA];
    let mut writer = pin!(BinaryCopyInWriter::new(sink, &types));
    for row in export::rooms(from)?.rows()? {
        let row = row?;
        let (deadline, expires_at) =
            (row.deadline.map(ServiceTime::as_micros), row.expires_at.as_second());
        writer
            .as_mut()
            .write(&[&row.code.as_str(), &row.version, &deadline, &expires_at, &row.record])
            .await?;
    }
    let rooms = writer.finish().await?;

    let sink = transaction.copy_in("COPY connect4.games FROM STDIN BINARY").await?;
    let mut writer =
        pin!(BinaryCopyInWriter::new(sink, &[Type::TEXT, Type::INT8, Type::INT8, Type::BYTEA]));
    for row in export::games(from)?.rows()? {
        let row = row?;
        let (number, ended_at) = (i64::from(row.number), row.ended_at.as_second());
        writer.as_mut().write(&[&row.code.as_str(), &number, &ended_at, &row.record]).await?;
    }
    let games = writer.finish().await?;

    // Running clocks are measured against the source's service time, and leases against the old.
    let now = export::service_time(from)?.as_micros();
    transaction
        .execute("UPDATE connect4.service_clock SET now = $1, beat_at = now()", &[&now])
        .await?;
    transaction.batch_execute("DELETE FROM connect4.nodes; DELETE FROM connect4.presence").await?;
    transaction.commit().await?;
    Ok((rooms, games))
}
