//! Work of several steps, which a client that hangs up must not leave half done.

use connect4_protocol::ErrorReply;

use crate::live::unavailable;

/// Runs `work` as a task of its own, and waits for it.
pub(super) async fn run<T: Send + 'static>(
    work: impl Future<Output = Result<T, ErrorReply>> + Send + 'static,
) -> Result<T, ErrorReply> {
    tokio::spawn(work).await.map_err(|_| unavailable())?
}
