//! Leases, and what each node knows of the others.

use std::net::{IpAddr, Ipv4Addr};

use async_trait::async_trait;
use futures_util::future::join_all;
use tokio_postgres::Row;

use super::node::{LATE, Node, Peer};
use super::probe;
use crate::cluster::{Census, Item, LEASE, Nodes};
use crate::domain::time::ServiceTime;
use crate::store::StoreError;
use crate::store::postgres::link::{Link, Parameters};
use crate::store::postgres::schema::await_other_release;

#[async_trait]
impl Nodes for Node {
    async fn renew_lease(&self, now: ServiceTime, sockets: usize) -> Result<(), StoreError> {
        // A lease is renewed too often to be worth a flush, and one that is lost is only early.
        // After a failover, `now` can be from a clock that was further on than this one, so it counts
        // for at most three seconds beyond the store's.
        const SQL: &str = "WITH own AS (
                INSERT INTO connect4.nodes
                SELECT $1, least($2, (SELECT now + 3000000 FROM connect4.service_clock)),
                    clock_timestamp(), $3, coalesce($4, inet_client_addr()), $5, $6, $7
                WHERE set_config('synchronous_commit', 'off', true) IS NOT NULL
                ON CONFLICT (id) DO UPDATE SET seen_at = greatest(nodes.seen_at, excluded.seen_at),
                    renewed_at = excluded.renewed_at, sockets = excluded.sockets, seeking = excluded.seeking
            )
            SELECT id, seen_at, host, port, sockets, seeking FROM connect4.nodes";
        // A lease vouches for the node's rows, so after a lapse they must first say whom it dropped.
        let (era, (renewed_in, renewed_at)) = (self.reader.database.era(), *self.renewed_at.lock());
        if now.since(renewed_at) >= LATE || renewed_in != era {
            self.announcer.flush().await?;
        }
        let (address, release) = (self.member.address, &self.member.release);
        let host = Some(address.ip()).filter(|ip| !ip.is_unspecified());
        let (now_us, port) = (now.as_micros(), i32::from(address.port()));
        let (sockets, seeking) = (sockets as i64, self.announcer.seeking() as i64);
        let parameters: Parameters<'_> =
            &[&self.id, &now_us, release, &host, &port, &sockets, &seeking];
        let rows = self.reader.query(SQL, parameters).await?;
        *self.renewed_at.lock() = (era, now);

        let mut peers =
            rows.iter().map(|row| Peer::read(row, now)).collect::<Result<Vec<_>, _>>()?;
        // The rows are as they were before this statement.
        if peers.extract_if(.., |peer| peer.id == self.id).count() == 0 {
            self.announcer.announce_all_again();
        }
        let dead = self.dead_nodes();
        let has_died_or_revived = peers.iter().any(|peer| peer.is_alive == dead.contains(&peer.id));
        *self.peers.lock() = peers;
        if has_died_or_revived {
            let _ = self.to_self.send(Item::Everything).await;
        }
        Ok(())
    }

    fn census(&self, sockets: usize) -> Census {
        let own = Census { sockets, seeking: self.announcer.seeking() };
        self.peers.lock().iter().filter(|peer| peer.is_alive).fold(own, |all, peer| Census {
            sockets: all.sockets + peer.census.sockets,
            seeking: all.seeking + peer.census.seeking,
        })
    }

    async fn time_elsewhere(&self) -> Option<ServiceTime> {
        let addresses: Vec<_> = self.peers.lock().iter().map(|peer| peer.address).collect();
        join_all(addresses.into_iter().map(probe::service_time)).await.into_iter().flatten().max()
    }

    async fn retire(&self) -> Result<(), StoreError> {
        const SQL: &str =
            "UPDATE connect4.nodes SET renewed_at = NULL, sockets = 0, seeking = 0 WHERE id = $1";
        self.announcer.flush().await?;
        self.notifier.send_unsent().await?;
        self.reader.query(SQL, &[&self.id]).await.map(drop)
    }
}

impl Peer {
    fn read(row: &Row, now: ServiceTime) -> Result<Self, StoreError> {
        let count = |name| row.try_get(name).map(|count: i64| count.try_into().unwrap_or(0));
        // Over a Unix socket the database sees no address, and then the node is on its machine.
        let host: Option<IpAddr> = row.try_get("host")?;
        let port: i32 = row.try_get("port")?;
        Ok(Self {
            id: row.try_get("id")?,
            is_alive: now.since(ServiceTime::from_micros(row.try_get("seen_at")?)) < LEASE,
            address: (host.unwrap_or(Ipv4Addr::LOCALHOST.into()), port as u16).into(),
            census: Census { sockets: count("sockets")?, seeking: count("seeking")? },
        })
    }
}

pub(super) async fn await_own_release(link: &Link, release: &str) -> Result<(), StoreError> {
    const OTHERS_RUN: &str = "SELECT EXISTS (SELECT FROM connect4.nodes WHERE release <> $1
        AND renewed_at BETWEEN clock_timestamp() - interval '3 s' AND clock_timestamp())";
    let others_run = || async { Ok(link.query_one(OTHERS_RUN, &[&release]).await?.try_get(0)?) };
    await_other_release(others_run).await
}
