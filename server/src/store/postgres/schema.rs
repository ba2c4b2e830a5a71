//! Creating and upgrading the `connect4` schema.

use tokio_postgres::Client;

use crate::store::StoreError;

/// Step `n` takes the schema from version `n` to `n + 1`. Released steps never change.
const MIGRATIONS: &[&str] = &[include_str!("schema_1.sql")];

/// A schema that is refused is not changed.
pub(super) async fn migrate(client: &mut Client) -> Result<(), StoreError> {
    let transaction = client.transaction().await?;
    // Nodes that start together take turns. The key spells "Con4".
    transaction
        .batch_execute(
            "SET LOCAL lock_timeout = '60s'; SELECT pg_advisory_xact_lock(1131376180, 1)",
        )
        .await?;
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

    let version: i64 =
        transaction.query_one("TABLE connect4.connect4_version", &[]).await?.try_get(0)?;
    let known = MIGRATIONS.len() as i64;
    let steps = MIGRATIONS.get(version as usize..).ok_or_else(|| {
        StoreError::Down(format!(
            "it is from a newer connect4 (schema {version}, and this one knows {known})"
        ))
    })?;
    for step in steps {
        transaction.batch_execute(step).await?;
    }
    transaction
        .execute("UPDATE connect4.connect4_version SET version = $1 WHERE version < $1", &[&known])
        .await?;
    Ok(transaction.commit().await?)
}
