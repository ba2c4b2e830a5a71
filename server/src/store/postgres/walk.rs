//! A walk through a table, a page to a statement, so that no row stays locked for long.

use tokio_postgres::types::ToSql;

use super::link::{Link, Parameters};
use crate::store::StoreError;

/// `step` takes a key, which is a code and a number, and then `values`. It changes the page after
/// that key, and gives the page's last key, or no row at the end of the table.
pub(super) async fn run(
    link: &Link,
    step: &'static str,
    values: Parameters<'_>,
) -> Result<(), StoreError> {
    let (mut code, mut number) = (String::new(), 0_i64);
    loop {
        let after: [&(dyn ToSql + Sync); 2] = [&code, &number];
        let Some(last) = link.query(step, &[&after, values].concat()).await?.pop() else {
            return Ok(());
        };
        (code, number) = (last.try_get(0)?, last.try_get(1)?);
    }
}
