//! Finding a host that lets this node in. tokio-postgres would try one at a time, always from the
//! first, and wait for ever on one that takes the connection and then says nothing.

use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{StreamExt, TryFutureExt};
use tokio::net::lookup_host;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_postgres::config::{SslMode, SslNegotiation};
use tokio_postgres::error::SqlState;
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{Client, Config, Connection, Socket};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::settings::{Host, Mode, Settings};
use crate::store::StoreError;

/// For each address, where `connect_timeout` gives none.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a host may be silent before the next one is tried beside it.
const HEAD_START: Duration = Duration::from_secs(2);

type Opened = (Client, Connection<Socket, <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream>);

#[derive(Clone)]
pub(super) struct Dialer {
    settings: Arc<Settings>,
    /// The index of the host that last let this node in.
    last_host: watch::Sender<Option<usize>>,
}

impl Dialer {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { settings: Arc::new(settings.clone()), last_host: watch::Sender::default() }
    }

    pub(super) async fn connect(&self) -> Result<Opened, StoreError> {
        // In a task of its own, so that a live host is found even if this caller gives up first.
        let found = tokio::spawn(self.clone().try_hosts()).await;
        found.map_err(|error| StoreError::down(&error))?.map_err(StoreError::Down)
    }

    /// Ends when the node has left its present host. Connections to that one should then be closed,
    /// or each would have to run into a timeout of its own.
    pub(super) fn host_is_left(&self) -> impl Future<Output = ()> + use<> {
        let last_host = self.last_host.clone();
        let present = *last_host.borrow();
        async move { _ = last_host.subscribe().wait_for(|host| *host != present).await }
    }

    /// How long a host that has taken a login may take over each step of setting the session up.
    pub(super) fn setup_timeout(&self) -> Duration {
        self.connect_timeout().min(CONNECT_TIMEOUT)
    }

    fn connect_timeout(&self) -> Duration {
        *self.settings.login.get_connect_timeout().unwrap_or(&CONNECT_TIMEOUT)
    }

    async fn try_hosts(self) -> Result<Opened, String> {
        let (last_host, hosts) = (*self.last_host.borrow(), &self.settings.hosts);
        // A node that starts does as libpq does. One that has players takes any way back in.
        let is_patient = last_host.is_none() && self.settings.login.get_connect_timeout().is_some();
        let head_start = if is_patient { Duration::MAX } else { HEAD_START };
        let mut order = Vec::from_iter(0..hosts.len());
        order.sort_by_key(|&index| Some(index) != last_host);

        let attempt = |index: usize| {
            let (dialer, host) = (&self, &hosts[index]);
            async move {
                let opened = dialer.try_addresses(host, head_start).await;
                let opened = opened.map_err(|cause| format!("{host}: {cause}"))?;
                if dialer.last_host.send_replace(Some(index)).is_some_and(|last| last != index) {
                    tracing::warn!(%host, "now using another PostgreSQL host");
                }
                Ok(opened)
            }
        };
        first_to_open(order.into_iter().map(attempt).collect(), head_start).await
    }

    async fn try_addresses(&self, host: &Host, head_start: Duration) -> Result<Opened, String> {
        let mode = if host.is_unix_socket() { Mode::Disable } else { self.settings.tls.mode };
        // The files are read for each connection, so that a renewed one needs no restart.
        let (settings, named) = (Arc::clone(&self.settings), host.clone());
        let read =
            spawn_blocking(move || (settings.login_at(&named), settings.tls.connector(mode)));
        let (login, tls) = read.await.map_err(|error| error.to_string())?;
        let tls = tls?;
        let logins = if host.is_unix_socket() || !login.get_hostaddrs().is_empty() {
            vec![login]
        } else {
            let lookup = lookup_host((host.name.as_str(), host.port)).map_err(|it| it.to_string());
            self.in_time(lookup).await?.map(|it| login.clone().hostaddr(it.ip()).clone()).collect()
        };
        let attempt = |login| self.in_time(log_in(login, tls.clone(), mode));
        first_to_open(logins.into_iter().map(attempt).collect(), head_start).await
    }

    async fn in_time<T>(&self, step: impl Future<Output = Result<T, String>>) -> Result<T, String> {
        let outcome = timeout(self.connect_timeout(), step).await;
        outcome.unwrap_or_else(|_| Err("PostgreSQL does not answer".into()))
    }
}

/// `allow` and `prefer` try the other way too, if `pg_hba.conf` has no line for the first. A wrong
/// password or a certificate that fails its check is never a reason to go without TLS.
async fn log_in(mut login: Config, tls: MakeRustlsConnect, mode: Mode) -> Result<Opened, String> {
    let is_direct = login.get_ssl_negotiation() == SslNegotiation::Direct;
    let explain = |error| mode.explain(StoreError::from(error).to_string(), is_direct);
    let first = match mode {
        Mode::Disable | Mode::Allow => SslMode::Disable,
        Mode::Prefer => SslMode::Prefer,
        Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
    };
    let refusal = match login.ssl_mode(first).connect(tls.clone()).await {
        Ok(opened) => return Ok(opened),
        Err(refusal) => refusal,
    };
    let second = match (mode, refusal.code()) {
        (Mode::Allow, Some(_)) => SslMode::Require,
        (Mode::Prefer, Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)) => SslMode::Disable,
        _ => return Err(explain(refusal)),
    };
    let opened = login.ssl_mode(second).connect(tls).await;
    opened.map_err(|other| format!("{}; {}", explain(refusal), explain(other)))
}

/// Starts each attempt when the one before has failed or used up its head start. A slow attempt
/// goes on meanwhile, and may still be the first to succeed.
async fn first_to_open(
    attempts: Vec<impl Future<Output = Result<Opened, String>>>,
    head_start: Duration,
) -> Result<Opened, String> {
    let (mut waiting, mut running) = (attempts.into_iter(), FuturesUnordered::new());
    let mut causes = Vec::new();
    loop {
        running.extend(waiting.next());
        match timeout(head_start, running.next()).await {
            Ok(Some(Ok(opened))) => return Ok(opened),
            Ok(Some(Err(cause))) if !causes.contains(&cause) => causes.push(cause),
            Ok(None) => return Err(causes.join("; ")),
            Ok(Some(Err(_))) | Err(_) => {}
        }
    }
}
