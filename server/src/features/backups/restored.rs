//! The first start on a store that has been restored.

use std::path::Path;

use connect4_protocol::ErrorReply;

use crate::store::sqlite::upkeep::FileError;
use crate::store::sqlite::upkeep::erasures::{self, Erased};

/// Has `erase` do what the restore has left for the server. Call it before anyone can connect.
pub(crate) async fn repeat_erasures(
    store: &Path,
    erase: impl AsyncFn(Erased) -> Result<(), ErrorReply>,
) -> Result<(), FileError> {
    let (all, mut failed) = (erasures::to_repeat(store)?, Vec::new());
    if all.is_empty() {
        return Ok(());
    }
    for &erasure in &all {
        if let Err(error) = erase(erasure.of).await {
            tracing::error!(%error, "cannot repeat an erasure, and will try at the next start");
            failed.push(erasure);
        }
    }
    let count = all.len() - failed.len();
    tracing::info!("repeated the erasures that the restored backup lacked ({count})");
    Ok(erasures::leave_to_repeat(store, failed)?)
}
