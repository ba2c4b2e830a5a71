//! A walk through a table that changes rows by their dates. The search is left to a reader, and the
//! writer gets steps that are short enough for other writes to pass between.

use std::ops::RangeBounds;

use rusqlite::{Row, params_from_iter};

use super::Sqlite;
use crate::store::StoreError;

const ROWS_PER_READ: i64 = 1000;
const ROWS_PER_WRITE: usize = 100;

/// A key has two parts. A table whose key has one gives 0 for the second.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    /// Takes a key and a count. Gives that many of the keys after it, in order, each with its date.
    pub(super) read: &'static str,
    /// Takes the first and the last key of a step, and then the caller's values. It must check the
    /// dates again, since the step may span rows that are to stay.
    pub(super) write: &'static str,
}

impl Walk {
    /// Writes wherever there are rows whose dates are not `spared`.
    pub(super) async fn run(
        self,
        store: &Sqlite,
        spared: impl RangeBounds<i64>,
        values: &[i64],
    ) -> Result<(), StoreError> {
        let mut after = [i64::MIN; 2];
        let dated = |row: &Row<'_>| Ok(([row.get(0)?, row.get(1)?], row.get(2)?));
        loop {
            let asked = [after[0], after[1], ROWS_PER_READ];
            let mut rows: Vec<(_, i64)> =
                store.caught_up().await?.rows(self.read, asked, dated).await?;
            let Some(&(last, _)) = rows.last() else { return Ok(()) };
            after = last;
            rows.retain(|(_, date)| !spared.contains(date));
            for step in rows.chunks(ROWS_PER_WRITE) {
                let values = [&step[0].0, &step[step.len() - 1].0, values].concat();
                store.writer.execute(self.write, params_from_iter(values)).await?;
                // A store in memory works on this thread, and would not give way by itself.
                tokio::task::yield_now().await;
            }
        }
    }
}
