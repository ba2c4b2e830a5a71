//! Taking one notice to its push service (RFC 8030 and 8291), on a thread that serves no game.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use axum::body::{Body, to_bytes};
use connect4_protocol::Notice;
use hyper::header::{AUTHORIZATION, RETRY_AFTER};
use hyper::{HeaderMap, Request, StatusCode, Uri};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use parking_lot::Mutex;
use rustls::{ClientConfig, RootCertStore};
use tokio::runtime::{Builder, Handle};
use web_push_native::WebPushBuilder;
use web_push_native::p256::PublicKey;

use super::services::Services;
use super::vapid::Vapid;
use crate::domain::subscription::{DeviceId, Subscription};

pub(super) const PATIENCE: Duration = Duration::from_secs(8);
/// Each service has its own number of requests at once, and each device a share of them. So one
/// that hangs takes nothing from the others.
const REQUESTS_OF_A_SERVICE: usize = 200;
const REQUESTS_OF_A_DEVICE: usize = 4;
const LONGEST_ANSWER_BYTES: usize = 16 << 10;
const LONGEST_REST: Duration = Duration::from_secs(24 * 60 * 60);
/// Bytes 16 to 19 of a message are the size of its records.
const RECORD_SIZE: (std::ops::Range<usize>, u32) = (16..20, 4096);

type Http = Client<HttpsConnector<HttpConnector>, Body>;

pub(super) struct PushClient {
    pub(super) services: Services,
    pub(super) vapid: Vapid,
    /// How many requests each has open.
    open: Mutex<HashMap<Holder, usize>>,
    /// Both are made for the first notice, so a server that sends none pays for neither.
    thread: OnceLock<io::Result<Handle>>,
    http: OnceLock<Option<Http>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Service(usize),
    Device(DeviceId),
}

/// A request that counts as open until this is dropped.
struct Place<'a>(&'a PushClient, [Holder; 2]);

pub(super) struct PushMessage {
    pub(super) to: Subscription,
    pub(super) notice: Notice,
    pub(super) matters_for: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delivery {
    Sent,
    /// The subscription has ended.
    Gone,
    /// Trying again would get the same answer.
    Refused,
    /// With the wait that the service has asked for.
    Failed(Option<Duration>),
    /// It was not tried, since its service or its device has as many requests as it may.
    Crowded,
}

impl PushClient {
    pub(super) fn new(services: Services, vapid: Vapid) -> Self {
        let (open, thread, http) = Default::default();
        Self { services, vapid, open, thread, http }
    }

    pub(super) fn is_crowded(&self, to: &Subscription) -> bool {
        self.route(to).is_some_and(|(holders, _)| !has_a_place(&self.open.lock(), holders))
    }

    /// The list of services may have changed since the device subscribed.
    fn route(&self, to: &Subscription) -> Option<([Holder; 2], Uri)> {
        let endpoint = to.endpoint.parse().ok()?;
        let service = Holder::Service(self.services.find(&endpoint)?);
        Some(([service, Holder::Device(DeviceId::of(&to.endpoint))], endpoint))
    }

    fn take_place(&self, holders: [Holder; 2]) -> Option<Place<'_>> {
        let mut open = self.open.lock();
        has_a_place(&open, holders).then(|| {
            holders.into_iter().for_each(|holder| *open.entry(holder).or_default() += 1);
            Place(self, holders)
        })
    }

    pub(super) async fn deliver(self: &Arc<Self>, message: PushMessage) -> Delivery {
        let Some((holders, endpoint)) = self.route(&message.to) else { return Delivery::Refused };
        let Some(_place) = self.take_place(holders) else { return Delivery::Crowded };
        let Ok(thread) = self.thread.get_or_init(start_thread) else {
            return Delivery::Failed(None);
        };
        let push_client = Arc::clone(self);
        let post = async move {
            tokio::time::timeout(PATIENCE, push_client.post(endpoint, &message)).await
        };
        thread.spawn(post).await.ok().and_then(Result::ok).unwrap_or(Delivery::Failed(None))
    }

    /// The client follows no redirect.
    async fn post(&self, endpoint: Uri, message: &PushMessage) -> Delivery {
        let host = endpoint.host().unwrap_or_default().to_owned();
        let Some((http, request)) =
            self.http.get_or_init(client).as_ref().zip(self.request(endpoint, message))
        else {
            return Delivery::Refused;
        };
        let (head, body) = match http.request(request).await {
            Ok(answer) => answer.into_parts(),
            Err(error) => {
                tracing::debug!(host, ?error, "cannot reach a push service");
                return Delivery::Failed(None);
            }
        };
        // Reading the rest lets the connection be used again. The status stands even if it never ends.
        let rest = to_bytes(Body::new(body), LONGEST_ANSWER_BYTES);
        let _ = tokio::time::timeout(PATIENCE / 8, rest).await;
        match head.status {
            status if status.is_success() => Delivery::Sent,
            StatusCode::NOT_FOUND | StatusCode::GONE => Delivery::Gone,
            status if status.is_server_error() || [408, 429].contains(&status.as_u16()) => {
                Delivery::Failed(asked_rest(&head.headers))
            }
            status => {
                tracing::debug!(host, %status, "a push service has refused a notice");
                Delivery::Refused
            }
        }
    }

    fn request(&self, endpoint: Uri, message: &PushMessage) -> Option<Request<Body>> {
        let PushMessage { to, notice, matters_for } = message;
        let authorization = self.vapid.authorization(&endpoint, &to.site)?;
        let key = PublicKey::from_sec1_bytes(&to.public_key).ok()?;
        let builder =
            WebPushBuilder::new(endpoint, key, to.auth.into()).with_valid_duration(*matters_for);
        let mut request = builder.build(serde_json::to_vec(notice).ok()?).ok()?;
        // The library gives the one record's own size, and RFC 8291 wants a greater.
        request.body_mut().get_mut(RECORD_SIZE.0)?.copy_from_slice(&RECORD_SIZE.1.to_be_bytes());
        // A device that is off gets only the latest of a room. The service must not learn its code.
        let topic = DeviceId::of(&format!("{:?} {:?}", to.auth, notice.room.or(notice.event)));
        let headers = request.headers_mut();
        headers.insert(AUTHORIZATION, authorization.parse().ok()?);
        headers.insert("topic", topic.to_string().parse().ok()?);
        headers.insert("urgency", "high".parse().ok()?);
        Some(request.map(Body::from))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut open = self.0.open.lock();
        for holder in self.1 {
            let rest = open.remove(&holder).filter(|&count| count > 1);
            open.extend(rest.map(|count| (holder, count - 1)));
        }
    }
}

fn has_a_place(open: &HashMap<Holder, usize>, holders: [Holder; 2]) -> bool {
    let mut limits = holders.iter().zip([REQUESTS_OF_A_SERVICE, REQUESTS_OF_A_DEVICE]);
    limits.all(|(holder, most)| open.get(holder).is_none_or(|&count| count < most))
}

fn start_thread() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    let run = move || runtime.block_on(std::future::pending::<()>());
    std::thread::Builder::new().name("push".into()).spawn(run).map(|_| handle)
}

fn client() -> Option<Http> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    if roots.is_empty() {
        tracing::warn!("this machine has no root certificates, so no notice can be sent by HTTPS");
    }
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is quick to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions().ok()?;
    let tls = tls.with_root_certificates(roots).with_no_client_auth();
    let connector =
        HttpsConnectorBuilder::new().with_tls_config(tls).https_or_http().enable_http1().build();
    Some(Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector))
}

/// `Retry-After` is a number of seconds or a date.
fn asked_rest(answer: &HeaderMap) -> Option<Duration> {
    let text = answer.get(RETRY_AFTER)?.to_str().ok()?;
    let until = || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    Some(text.parse().map(Duration::from_secs).ok().or_else(until)?.min(LONGEST_REST))
}
