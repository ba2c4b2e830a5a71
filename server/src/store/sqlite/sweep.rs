//! A walk through a table that deletes old rows, in steps short enough for moves to pass between.

use jiff::Timestamp;
use rusqlite::{Connection, Result};

use super::worker::Worker;
use crate::store::StoreError;

const ROWS_PER_STEP: i64 = 1000;

#[derive(Clone, Copy)]
pub(super) struct Sweep {
    /// Takes a key and a count. Gives the last of that many keys after it, and how many there were.
    pub(super) next_range: &'static str,
    /// Takes the two ends of a range of keys, and the cutoff.
    pub(super) delete: &'static str,
}

impl Sweep {
    /// Says how many rows remain.
    pub(super) async fn run(self, writer: &Worker, cutoff: Timestamp) -> Result<u64, StoreError> {
        let (mut after, mut remaining) = (0, 0);
        while let Some((last, kept)) = writer.run(move |it| self.step(it, after, cutoff)).await? {
            after = last;
            remaining += kept;
        }
        Ok(remaining)
    }

    /// Sweeps the keys just past `after`. Returns the last of them and how many rows stay.
    fn step(
        self,
        connection: &Connection,
        after: i64,
        cutoff: Timestamp,
    ) -> Result<Option<(i64, u64)>> {
        let (last, seen): (Option<i64>, u32) = connection
            .prepare_cached(self.next_range)?
            .query_row([after, ROWS_PER_STEP], |row| row.try_into())?;
        let Some(last) = last else { return Ok(None) };
        let mut delete = connection.prepare_cached(self.delete)?;
        let deleted = delete.execute([after, last, cutoff.as_second()])?;
        Ok(Some((last, u64::from(seen).saturating_sub(deleted as u64))))
    }
}
