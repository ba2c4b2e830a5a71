//! What the server keeps for itself and shares among its nodes, written once for both stores.

use async_trait::async_trait;

use super::queries::each;
use super::select::Parameter::Bytes;
use super::select::Sql::Shared;
use super::{Commit, Queries, StoreError};

#[async_trait]
pub(crate) trait Secrets: Queries {
    async fn secret(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT value FROM connect4.secrets WHERE name = $1";
        let rows = self.look_up(Shared(SQL), &[Bytes(name.into())]).await?;
        Ok(each(&rows, |row| row.get(0))?.pop())
    }

    /// The secret of this name. It becomes `new` if there is none, whichever node asks first.
    async fn secret_or(&self, name: &str, new: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        loop {
            match self.secret(name).await? {
                Some(secret) => return Ok(secret),
                None => self.swap_secret(name, None, new.clone()).await?,
            };
        }
    }

    /// Stores `new` if the secret is still `old`.
    async fn swap_secret(
        &self,
        name: &str,
        old: Option<Vec<u8>>,
        new: Vec<u8>,
    ) -> Result<Commit, StoreError> {
        const ADD: &str =
            "INSERT INTO connect4.secrets VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING name";
        const CHANGE: &str =
            "UPDATE connect4.secrets SET value = $2 WHERE name = $1 AND value = $3 RETURNING name";
        let sql = Shared(if old.is_some() { CHANGE } else { ADD });
        let values = Vec::from_iter([name.into(), new].into_iter().chain(old).map(Bytes));
        Ok(Commit::stored_if(!self.write(sql, &values).await?.is_empty()))
    }
}

impl<S: Queries + ?Sized> Secrets for S {}
