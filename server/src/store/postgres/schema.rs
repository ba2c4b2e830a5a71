//! Creating and upgrading the `connect4` schema.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_postgres::{Client, Transaction};

use super::backfill;
use crate::store::StoreError;

/// Step `n` takes the schema from version `n` to `n + 1`. Released steps never change.
const MIGRATIONS: &[&str] = &[
    include_str!("schema_1.sql"),
    include_str!("schema_2.sql"),
    include_str!("schema_3.sql"),
    include_str!("schema_4.sql"),
    include_str!("schema_5.sql"),
    include_str!("schema_6.sql"),
    include_str!("schema_7.sql"),
    include_str!("schema_8.sql"),
];

/// Long enough for a node that has just been killed to be known for dead.
const WAIT_FOR_NODES: Duration = Duration::from_secs(4);

/// A schema that is refused is not changed.
pub(super) async fn migrate(client: &mut Client) -> Result<(), StoreError> {
    let transaction = client.transaction().await?;
    catch_up(&transaction).await?;
    Ok(transaction.commit().await?)
}

/// Gives the version that it has found.
pub(super) async fn catch_up(transaction: &Transaction<'_>) -> Result<i64, StoreError> {
    // Nodes that start together take turns. The key spells "Con4".
    transaction
        .batch_execute(
            "SET LOCAL lock_timeout = '60s'; SELECT pg_advisory_xact_lock(1131376180, 1)",
        )
        .await?;
    let version = survey(transaction).await?;
    check_known(version)?;
    let steps = MIGRATIONS.get(version as usize..).unwrap_or_default();
    if steps.is_empty() {
        return Ok(version);
    }
    if version > 0 {
        await_other_release(|| any_node_runs(transaction)).await?;
    }
    for step in steps {
        transaction.batch_execute(step).await?;
    }
    if version < 2 {
        backfill::fill_games(transaction).await?;
    }
    let known = MIGRATIONS.len() as i64;
    transaction.execute("UPDATE connect4.connect4_version SET version = $1", &[&known]).await?;
    Ok(version)
}

pub(super) async fn check_no_node_runs(transaction: &Transaction<'_>) -> Result<(), StoreError> {
    if comes_to_rest(|| any_node_runs(transaction)).await? {
        return Ok(());
    }
    Err(StoreError::Down("a node is using it; stop them all first".into()))
}

async fn any_node_runs(transaction: &Transaction<'_>) -> Result<bool, StoreError> {
    const SQL: &str = "SELECT EXISTS (TABLE connect4.nodes)
        AND beat_at BETWEEN clock_timestamp() - interval '3 s' AND clock_timestamp()
        FROM connect4.service_clock";
    Ok(transaction.query_one(SQL, &[]).await?.try_get(0)?)
}

pub(super) fn check_known(version: i64) -> Result<(), StoreError> {
    let known = MIGRATIONS.len() as i64;
    if (0..=known).contains(&version) {
        return Ok(());
    }
    Err(StoreError::Newer(format!(
        "it is from a newer connect4 (schema {version}, and this one knows {known})"
    )))
}

/// Two releases never serve together: each would call the other's records unreadable, and answer
/// 404 for the files of the other's pages.
pub(crate) async fn await_other_release<F: Future<Output = Result<bool, StoreError>>>(
    still_runs: impl Fn() -> F,
) -> Result<(), StoreError> {
    if comes_to_rest(still_runs).await? {
        return Ok(());
    }
    Err(StoreError::Down(
        "nodes of another release of connect4 are using it. Stop them all first, and then start \
         this one; games in play will go on"
            .into(),
    ))
}

async fn comes_to_rest<F: Future<Output = Result<bool, StoreError>>>(
    still_runs: impl Fn() -> F,
) -> Result<bool, StoreError> {
    let deadline = Instant::now() + WAIT_FOR_NODES;
    while still_runs().await? {
        if Instant::now() > deadline {
            return Ok(false);
        }
        sleep(Duration::from_millis(100)).await;
    }
    Ok(true)
}

/// Gives the schema's version, and makes an empty schema of version 0 if there is none.
async fn survey(transaction: &Transaction<'_>) -> Result<i64, StoreError> {
    let survey = "SELECT count(*) > 0, count(relname) > 0, coalesce(bool_or(relname = 'connect4_version'), false)
        FROM pg_namespace LEFT JOIN pg_class ON relnamespace = pg_namespace.oid WHERE nspname = 'connect4'";
    let found = transaction.query_one(survey, &[]).await?;
    let (exists, has_tables, is_ours): (bool, bool, bool) =
        (found.try_get(0)?, found.try_get(1)?, found.try_get(2)?);
    if has_tables && !is_ours {
        return Err(StoreError::Down("its schema connect4 is not a connect4 store".into()));
    }
    if !exists {
        transaction.batch_execute("CREATE SCHEMA connect4").await?;
    }
    if !is_ours {
        transaction
            .batch_execute("CREATE TABLE connect4.connect4_version AS SELECT 0::bigint AS version")
            .await?;
    }
    Ok(transaction.query_one("TABLE connect4.connect4_version", &[]).await?.try_get(0)?)
}
