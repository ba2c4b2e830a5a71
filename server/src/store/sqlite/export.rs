//! Reading a whole store, for a copy to another kind.

use rusqlite::{Error, Result, Row, Statement};

use super::OwnedFile;
use super::queries::code_of;
use crate::store::{GameRow, RoomRow, from_unix};
use crate::time::ServiceTime;

pub(crate) struct Table<'a, T> {
    statement: Statement<'a>,
    read: fn(&Row<'_>) -> Result<T>,
}

impl<T> Table<'_, T> {
    pub(crate) fn rows(&mut self) -> Result<impl Iterator<Item = Result<T>>> {
        self.statement.query_map([], self.read)
    }
}

pub(crate) fn rooms(file: &OwnedFile) -> Result<Table<'_, RoomRow>> {
    let statement =
        file.connection.prepare("SELECT code, version, deadline, expires_at, record FROM rooms")?;
    let read = |row: &Row<'_>| {
        Ok(RoomRow {
            code: code_in(row)?,
            version: row.get(1)?,
            deadline: row.get::<_, Option<i64>>(2)?.map(ServiceTime::from_micros),
            expires_at: from_unix(row.get(3)?),
            record: row.get(4)?,
        })
    };
    Ok(Table { statement, read })
}

pub(crate) fn games(file: &OwnedFile) -> Result<Table<'_, GameRow>> {
    let statement = file.connection.prepare("SELECT room, number, ended_at, record FROM games")?;
    let read = |row: &Row<'_>| {
        let ended_at = from_unix(row.get(2)?);
        Ok(GameRow { code: code_in(row)?, number: row.get(1)?, ended_at, record: row.get(3)? })
    };
    Ok(Table { statement, read })
}

pub(crate) fn service_time(file: &OwnedFile) -> Result<ServiceTime> {
    super::queries::service_time(&file.connection)
}

fn code_in(row: &Row<'_>) -> Result<connect4_protocol::RoomCode> {
    let key = row.get(0)?;
    code_of(key).ok_or(Error::IntegralValueOutOfRange(0, key))
}
