//! Finding out whether a pooler takes a connection's session away between its transactions.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::timeout;

use super::connection::Connection;
use super::dial::Dialer;
use crate::store::StoreError;

/// A notification from a database that has just answered takes far less than this.
const PATIENCE: Duration = Duration::from_secs(5);

/// Notifies from one connection and listens on another. It sets and prepares nothing, since the
/// pool's other clients would inherit that.
pub(super) async fn check(dialer: &Dialer) -> Result<(), StoreError> {
    let channel = getrandom::u64().map_err(|error| StoreError::down(&error))?;
    let (sender, mut heard) = mpsc::channel(1);
    let listener = Connection::log_in(dialer, Some(sender)).await?;
    let listens_in = listener.ask(&format!("LISTEN c4_{channel}; SELECT pg_backend_pid()")).await?;
    let notifier = Connection::log_in(dialer, None).await?;
    let notified_in =
        notifier.ask(&format!("NOTIFY c4_{channel}; SELECT pg_backend_pid()")).await?;
    // Most poolers hand the same session out again, which spares the wait.
    if listens_in != notified_in && timeout(PATIENCE, heard.recv()).await.is_ok() {
        return Ok(());
    }
    let _ = listener.ask(&format!("UNLISTEN c4_{channel}")).await;
    Err(StoreError::Down(
        "it is behind a pooler in transaction or statement mode, through which nodes cannot hear \
         each other. Use the database's direct address, or a pooler in session mode \
         (pool_mode = session)"
            .into(),
    ))
}
