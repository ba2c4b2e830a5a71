//! Getting and renewing a certificate by ACME (RFC 8555). All that is known of it is one record in
//! the store, so any node can order, and any other can answer the challenge and show the result.

#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod order;
mod proofs;
mod record;
mod record_store;
mod request;
mod trouble;

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::time::{sleep, timeout};

pub(super) use self::proofs::{Proofs, is_challenge};
use self::record::{ORDER_TIME, Record};
use self::record_store::RecordStore;
pub(crate) use self::request::{Ports, Request};
use self::trouble::Trouble;
use super::certificate::{Current, Life};
use crate::store::{Store, StoreError};

const LOOK_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Renewer {
    request: Request,
    ports: Ports,
    records: RecordStore,
    current: Arc<Current>,
    /// The record as it was last read, and the life of its certificate.
    seen: Record,
    life: Option<Life>,
}

impl Renewer {
    /// Shows the stored certificate, if there is one.
    pub(super) async fn new(
        request: Request,
        ports: Ports,
        store: Arc<dyn Store>,
        current: Arc<Current>,
    ) -> Result<Self, StoreError> {
        let records = RecordStore::new(store, &request);
        let mut renewer =
            Self { request, ports, records, current, seen: Record::default(), life: None };
        renewer.look().await?;
        Ok(renewer)
    }

    pub(super) fn proofs(&self) -> Proofs {
        Proofs::new(self.request.domain.clone(), self.records.clone())
    }

    pub(super) async fn keep_renewing(mut self) {
        loop {
            // A failing store is reported by the heartbeat, and the certificate in memory serves on.
            if let Err(error) = self.renew_if_due().await {
                tracing::debug!(%error, "cannot look after the certificate");
            }
            sleep(LOOK_INTERVAL).await;
        }
    }

    /// Reads the record, and takes up whatever this node or another has done.
    async fn look(&mut self) -> Result<(), StoreError> {
        let record = self.records.read().await?;
        if record.issued != self.seen.issued {
            let certificate = record.issued.as_ref().and_then(|it| it.read().ok());
            self.life = certificate.as_ref().map(|it| it.life);
            certificate.into_iter().for_each(|it| self.current.set(it));
        }
        if (record.tries, &record.trouble) != (self.seen.tries, &self.seen.trouble) {
            self.report(&record);
        }
        self.seen = record;
        Ok(())
    }

    fn report(&self, record: &Record) {
        let domain = &self.request.domain;
        let wait = SignedDuration::from_secs(record.wait_left(now()));
        match &record.trouble {
            Some(trouble) => {
                tracing::error!(
                    "cannot get a certificate for {domain}: {trouble} The next try is in {wait:#}."
                );
            }
            None if record.tries > 0 => tracing::info!(
                "an order of a certificate for {domain} has begun; if it was cut off, the next is in {wait:#}"
            ),
            None => {}
        }
    }

    async fn renew_if_due(&mut self) -> Result<(), StoreError> {
        self.look().await?;
        if !self.seen.is_due(self.life, now()) {
            return Ok(());
        }
        // The try is stored before it is made, so neither a crash nor a second node can repeat it.
        let Some(account_key) = self.seen.account_key.clone().or_else(order::new_account_key)
        else {
            return Ok(());
        };
        let claim = self.seen.clone().begin(account_key.clone(), now());
        if !self.records.update(|it| (it == self.seen).then(|| claim.clone())).await? {
            return Ok(());
        }
        let way = self.ports.way(claim.tries);
        self.seen = claim;
        let Request { domain, directory } = &self.request;
        tracing::info!(
            domain,
            directory,
            "ordering a certificate, with a challenge on port {}",
            way.port()
        );

        let ordering = order::order(&self.request, account_key, way, &self.records);
        let outcome = timeout(ORDER_TIME, ordering).await.unwrap_or(Err(Trouble::Slow));
        let outcome = outcome.and_then(|issued| {
            let certificate = issued.read().map_err(Trouble::Other)?;
            let life = certificate.life;
            self.current.set(certificate);
            Ok((issued, life))
        });
        let end = |record: Record| match &outcome {
            Ok((issued, life)) => record.succeed(issued.clone(), *life, now()),
            Err(trouble) => {
                let explanation = trouble.explain(&self.request, way, self.ports);
                record.fail(explanation, trouble.pace(), now())
            }
        };
        // Authorities give few certificates, so this one must not be lost to a passing outage.
        while self.records.update(|record| Some(end(record))).await.is_err() {
            sleep(LOOK_INTERVAL).await;
        }
        if outcome.is_ok() {
            tracing::info!("the certificate is stored, for restarts and other nodes");
        }
        self.look().await
    }
}

fn now() -> i64 {
    Timestamp::now().as_second()
}
