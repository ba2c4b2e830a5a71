//! Which entrants of an event are connected to other nodes.

use async_trait::async_trait;
use connect4_protocol::RoomCode;

use super::Node;
use crate::cluster::{Crowds, LEASE};
use crate::domain::event::Crowd;
use crate::domain::time::{ServiceTime, micros};
use crate::store::StoreError;

/// A row is written only if it differs, and is not worth a flush, since the next call mends it.
const EXCHANGE: &str = "WITH told AS (
        INSERT INTO connect4.crowds SELECT $1::text, $2::bigint, $3::bytea
        WHERE $3 <> '' AND set_config('synchronous_commit', 'off', true) IS NOT NULL
            AND NOT EXISTS (SELECT FROM connect4.crowds WHERE event = $1 AND node = $2 AND entrants = $3)
        ON CONFLICT (event, node) DO UPDATE SET entrants = excluded.entrants
    ), emptied AS (
        DELETE FROM connect4.crowds WHERE event = $1 AND node = $2 AND $3 = ''
            AND set_config('synchronous_commit', 'off', true) IS NOT NULL
    )
    SELECT entrants FROM connect4.crowds WHERE event = $1 AND node <> $2
        AND (SELECT seen_at > $4 AND renewed_at IS NOT NULL FROM connect4.nodes WHERE id = node)";

#[async_trait]
impl Crowds for Node {
    async fn exchange(
        &self,
        event: RoomCode,
        here: &Crowd,
        now: ServiceTime,
    ) -> Result<Crowd, StoreError> {
        let alive_since = now.as_micros() - micros(LEASE);
        let asked = [&event.as_str() as _, &self.id as _, &here.0 as _, &alive_since as _];
        let rows = self.reader.query(EXCHANGE, &asked).await?;
        rows.iter().try_fold(Crowd::default(), |all, row| Ok(all.with(&Crowd(row.try_get(0)?))))
    }
}
