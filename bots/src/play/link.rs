//! The way to the server, for a bot that says who it is and comes back when it is cut off.

use std::time::Duration;

use connect4_bots_client::{Client, Endpoint, Error, Method};
use connect4_bots_common::fault::{Cause, Fault};
use connect4_bots_common::secret::new_secret;
use connect4_bots_common::terminal::warn;
use connect4_protocol::request::{Frame, Join};
use connect4_protocol::{ErrorCode, HeldSeat, Joined, Overview, Rules, State, Token};
use serde::Deserialize;
use tokio::time::{Instant, sleep, timeout};

use super::Options;

const CONNECT_TIME: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// Twice this is well within the time that a server gives a player to return.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct Link {
    pub(super) server: Endpoint,
    key: Token,
    /// Whether the key was made for this run, and so has no past.
    pub(super) is_key_new: bool,
}

impl Link {
    pub(super) fn new(options: &Options) -> Result<Self, String> {
        let key = options.key.clone().filter(|key| !key.expose().is_empty());
        if key.as_ref().is_some_and(|key| !key.is_fit_secret()) {
            return Err("--key must have 22 to 128 characters".into());
        }
        let server = options.server().map_err(|error| error.to_string())?;
        let is_key_new = key.is_none();
        Ok(Self { server, key: key.unwrap_or_else(new_secret), is_key_new })
    }

    /// Opens a socket as this bot, on which `greet` then has a few seconds.
    pub(super) async fn connect<T, Greeting: Future<Output = Result<T, Error>>>(
        &self,
        greet: impl FnOnce(Client) -> Greeting,
    ) -> Result<T, Fault> {
        let connecting = async {
            // The host is looked up anew: a server that was restarted in a container may have moved.
            let mut client = Client::connect(&self.server.to_string()).await?;
            client.hello(self.key.clone()).await?;
            Ok(greet(client).await?)
        };
        self.in_time(connecting).await
    }

    /// The seats that the key holds. It waits for a server that is down.
    pub(super) async fn held_seats(&self) -> Result<Vec<HeldSeat>, Fault> {
        if self.is_key_new {
            return Ok(Vec::new());
        }
        // A proxy may pass only sockets on, so only those are worth waiting for.
        persist(None, || self.connect(Client::close)).await?;
        self.in_time(async {
            let (status, body) =
                self.server.request(Method::GET, "/api/me", Some(self.key.expose())).await?;
            let unread = |_| Fault::new(Cause::Protocol, format!("/api/me answers {status}"));
            Ok(serde_json::from_str::<Overview>(&body).map_err(unread)?.rooms)
        })
        .await
    }

    /// The rules of the room or the event at `path`. If there is no telling, entering it will say why.
    pub(super) async fn rules_at(&self, path: &str) -> Option<Rules> {
        #[derive(Deserialize)]
        struct Place {
            #[serde(default)]
            rules: Rules,
        }
        let request = self.server.request(Method::GET, path, None);
        let (status, body) = timeout(CONNECT_TIME, request).await.ok()?.ok()?;
        let place = serde_json::from_str::<Place>(&body).ok().filter(|_| status.is_success())?;
        Some(place.rules)
    }

    async fn in_time<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
        let late = |_| Err(Fault::new(Cause::Timeout, format!("no answer in {CONNECT_TIME:?}")));
        let outcome = timeout(CONNECT_TIME, work).await.unwrap_or_else(late);
        outcome.map_err(|fault| fault.at(&self.server))
    }

    pub(super) async fn enter(&self, entry: impl Into<Frame>) -> Result<(Client, State), Fault> {
        self.connect(|mut client| async {
            let state = client.enter(entry).await?;
            Ok((client, state))
        })
        .await
    }

    /// Takes the seat that `lost` had.
    pub(super) async fn resume(
        &self,
        lost: &Client,
        patience: Option<Duration>,
    ) -> Result<(Client, State), Fault> {
        let Some(Joined { room, token: token @ Some(_), .. }) = lost.joined().cloned() else {
            return Err(Fault::new(Cause::Protocol, "`joined` had no token"));
        };
        let join = Join { token, ..Join::new(room.to_string()) };
        pause(FIRST_PAUSE).await;
        persist(patience, || self.enter(join.clone())).await
    }
}

/// Repeats an attempt until it works, until it is refused for good, or until `patience` is over.
pub(super) async fn persist<T, Attempt: Future<Output = Result<T, Fault>>>(
    patience: Option<Duration>,
    mut attempt: impl FnMut() -> Attempt,
) -> Result<T, Fault> {
    let (began_at, mut wait, mut told) = (Instant::now(), FIRST_PAUSE, None);
    loop {
        let fault = match attempt().await {
            Ok(done) => return Ok(done),
            Err(fault) => fault,
        };
        if is_final(fault.cause) || patience.is_some_and(|it| began_at.elapsed() > it) {
            return Err(fault);
        }
        if patience.is_none() && told.replace(fault.cause) != Some(fault.cause) {
            warn(&format!("{}. Trying again.", fault.detail.trim_end_matches('.')));
        }
        pause(wait).await;
        wait = (wait * 2).min(LONGEST_PAUSE);
    }
}

fn is_final(cause: Cause) -> bool {
    use ErrorCode::{RateLimited, ServerFull, Unavailable};
    matches!(cause, Cause::Refused(code) if !matches!(code, RateLimited | ServerFull | Unavailable))
}

/// Jitter keeps many bots from returning in the same instant.
async fn pause(least: Duration) {
    sleep(least.mul_f64(1.0 + fastrand::f64())).await;
}
