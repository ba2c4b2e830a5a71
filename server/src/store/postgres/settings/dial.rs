//! Finding a host that lets this node in.

use std::net::IpAddr;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::lookup_host;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{Client, Config, Connection, Socket};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{Host, Settings, files};
use crate::store::StoreError;
use crate::store::postgres::tls::{self, Unusable};

/// For each address, where `connect_timeout` gives none.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a host may be silent before the next one is tried beside it.
const HEAD_START: Duration = Duration::from_secs(2);

type Opened = (Client, Connection<Socket, <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream>);

struct Failure {
    cause: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The server is silent, absent, starting or read-only, or its TLS is not one that we speak.
    Unreachable,
    /// A certificate is at fault.
    Certificate,
    /// The server refused the login, perhaps only because of how it was encrypted.
    Login,
}

/// How to go through several hosts or addresses.
#[derive(Clone, Copy)]
struct Pace {
    head_start: Duration,
    stop_at_refusal: bool,
}

impl Settings {
    pub(in crate::store::postgres) async fn connect(&self) -> Result<Opened, StoreError> {
        // In a task of its own, so that a live host is found even if this caller gives up first.
        let settings = self.clone();
        let search = tokio::spawn(async move { settings.try_hosts().await });
        let found = search.await.map_err(|error| StoreError::down(&error))?;
        found.map_err(|failure| StoreError::Down(failure.cause))
    }

    /// Ends when the node has left its present host. Connections to that one should then be closed,
    /// or each would have to run into a timeout of its own.
    pub(in crate::store::postgres) fn host_is_left(&self) -> impl Future<Output = ()> + use<> {
        let last_host = self.last_host.clone();
        let present = *last_host.borrow();
        async move { _ = last_host.subscribe().wait_for(|host| *host != present).await }
    }

    /// How long a host that has taken a login may take over each step of setting the session up.
    pub(in crate::store::postgres) fn setup_timeout(&self) -> Duration {
        self.connect_timeout.map_or(CONNECT_TIMEOUT, |given| given.min(CONNECT_TIMEOUT))
    }

    async fn try_hosts(&self) -> Result<Opened, Failure> {
        let last_host = *self.last_host.borrow();
        // A node that starts does as libpq does. One that has players takes any way back in.
        let pace = match last_host {
            None => Pace {
                head_start: self.connect_timeout.map_or(HEAD_START, |_| Duration::MAX),
                stop_at_refusal: true,
            },
            Some(_) => Pace { head_start: HEAD_START, stop_at_refusal: false },
        };
        let mut order = self.ordered((0..self.hosts.len()).collect());
        order.sort_by_key(|&index| Some(index) != last_host);

        let attempt = |index: usize| async move {
            let host = &self.hosts[index];
            let opened = self.try_addresses(host, pace).await.map_err(|failure| {
                let needs_name = self.hosts.len() > 1 && !self.may_hold_password();
                let name = if needs_name { format!("{host}: ") } else { String::new() };
                Failure { cause: name + &failure.cause, ..failure }
            })?;
            if self.last_host.send_replace(Some(index)).is_some_and(|before| before != index) {
                tracing::warn!(%host, "now using another PostgreSQL host");
            }
            Ok(opened)
        };
        first_to_open(order.into_iter().map(attempt).collect(), pace).await
    }

    async fn try_addresses(&self, host: &Host, pace: Pace) -> Result<Opened, Failure> {
        let addresses = match host.address {
            Some(address) => vec![Some(address)],
            None if host.is_unix_socket() => vec![None],
            None => {
                let lookup = async {
                    let found = lookup_host((host.name.as_str(), host.port)).await;
                    found.map_err(|error| Failure::unreachable(error.to_string()))
                };
                self.ordered(self.in_time(lookup).await?.map(|found| Some(found.ip())).collect())
            }
        };
        let attempt = |address| self.in_time(self.try_address(host, address));
        first_to_open(addresses.into_iter().map(attempt).collect(), pace).await
    }

    /// Logs in as `sslmode` says, which for `allow` and `prefer` can take a second try.
    async fn try_address(&self, host: &Host, address: Option<IpAddr>) -> Result<Opened, Failure> {
        // The files are read for each connection, so that a renewed one needs no restart.
        let (settings, named) = (self.clone(), host.clone());
        let login = spawn_blocking(move || settings.login_at(&named, address)).await;
        let login = login.map_err(|error| Failure::unreachable(error.to_string()))?;
        let (first, second) =
            if host.is_unix_socket() { (SslMode::Disable, None) } else { self.tls.tries() };
        match (self.log_in(login.clone(), first).await, second) {
            (Err(failure), Some(second)) if failure.kind != Kind::Unreachable => {
                let opened = self.log_in(login, second).await;
                if opened.is_ok() && failure.kind == Kind::Certificate {
                    tracing::warn!(failure.cause, "sslmode=prefer has fallen back to plain text");
                }
                opened.map_err(|other| Failure { kind: failure.kind, ..failure.and(other) })
            }
            (outcome, _) => outcome,
        }
    }

    fn login_at(&self, host: &Host, address: Option<IpAddr>) -> Config {
        let mut login = self.login.clone();
        login.host(&host.name).port(host.port);
        if let Some(address) = address {
            login.hostaddr(address);
        }
        if let (None, Some(file)) = (login.get_password(), &self.password_file) {
            let (port, user) = (host.port.to_string(), self.login.get_user().unwrap_or_default());
            let wanted = [host.name_for_passwords(), &port, self.database(), user];
            if let Some(password) = files::password(file, wanted) {
                login.password(password);
            }
        }
        login
    }

    async fn log_in(&self, mut login: Config, mode: SslMode) -> Result<Opened, Failure> {
        let tls = self.tls.clone();
        let connector = spawn_blocking(move || tls.connector(mode)).await;
        let connector = connector.map_err(|error| Failure::unreachable(error.to_string()))??;
        login.ssl_mode(mode).ssl_negotiation(self.tls.negotiation());
        login.connect(connector).await.map_err(|error| {
            let kind = match error.code() {
                Some(&SqlState::CANNOT_CONNECT_NOW) => Kind::Unreachable,
                Some(_) => Kind::Login,
                None if tls::is_about_certificate(&error) => Kind::Certificate,
                None => Kind::Unreachable,
            };
            Failure { cause: self.tls.explain(StoreError::from(error).to_string()), kind }
        })
    }

    async fn in_time<T>(
        &self,
        step: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let outcome = timeout(self.connect_timeout.unwrap_or(CONNECT_TIMEOUT), step).await;
        outcome.unwrap_or_else(|_| Err(Failure::unreachable("PostgreSQL does not answer".into())))
    }

    fn ordered<T>(&self, mut choices: Vec<T>) -> Vec<T> {
        if self.shuffle_hosts {
            choices.sort_by_cached_key(|_| getrandom::u32().ok());
        }
        choices
    }
}

/// Starts each attempt when the one before has failed or used up its head start. A slow attempt
/// goes on meanwhile, and may still be the first to succeed.
async fn first_to_open(
    attempts: Vec<impl Future<Output = Result<Opened, Failure>>>,
    pace: Pace,
) -> Result<Opened, Failure> {
    let (mut waiting, mut running) = (attempts.into_iter(), FuturesUnordered::new());
    let mut failures = Vec::new();
    loop {
        running.extend(waiting.next());
        match timeout(pace.head_start, running.next()).await {
            Ok(Some(Ok(opened))) => return Ok(opened),
            Ok(Some(Err(failure))) => {
                if pace.stop_at_refusal && failure.kind != Kind::Unreachable {
                    waiting = Vec::new().into_iter();
                }
                failures.push(failure);
            }
            Ok(None) => break,
            Err(_head_start_is_over) => {}
        }
    }
    let all = failures.into_iter().reduce(Failure::and);
    Err(all.unwrap_or_else(|| Failure::unreachable("the host has no address".into())))
}

impl Failure {
    fn unreachable(cause: String) -> Self {
        Self { cause, kind: Kind::Unreachable }
    }

    /// Both causes, and the kind of the later one.
    fn and(self, later: Self) -> Self {
        if self.cause.contains(&later.cause) {
            return Self { cause: self.cause, ..later };
        }
        Self { cause: format!("{}; {}", self.cause, later.cause), ..later }
    }
}

impl From<Unusable> for Failure {
    fn from(unusable: Unusable) -> Self {
        match unusable {
            Unusable::ForAnyone(cause) => Self { cause, kind: Kind::Certificate },
            // libpq would have had TLS here, so plain text is no way out.
            Unusable::ForUs(cause) => Self::unreachable(cause),
        }
    }
}
