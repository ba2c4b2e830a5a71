//! How much room the store takes, and how much is left.

use std::path::Path;

use tokio::task::spawn_blocking;

use super::Admin;
use crate::store::sqlite::bytes_on_disk;

impl Admin {
    /// The store's bytes, and those that are free beside it. Files can be measured in an outage too.
    pub(crate) async fn disk_use(&self) -> (Option<u64>, Option<u64>) {
        let Some(file) = self.store_file.clone() else {
            return (self.live.ask(self.store.size()).await.ok(), None);
        };
        spawn_blocking(move || measure(&file)).await.unwrap_or_default()
    }
}

fn measure(file: &Path) -> (Option<u64>, Option<u64>) {
    (Some(bytes_on_disk(file)), fs4::available_space(file).ok())
}
