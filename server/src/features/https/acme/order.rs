//! One order, from the account to the certificate.

use std::error::Error as AnyError;
use std::pin::Pin;
use std::time::Duration;

use axum::body::Bytes;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use instant_acme::{
    Account, AuthorizationStatus, BodyWrapper, BytesResponse, ChallengeType, Error, HttpClient,
    Identifier, Key, NewOrder, Order, OrderStatus, RetryPolicy,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::record::{Issued, ORDER_TIME};
use super::record_store::RecordStore;
use super::request::{Request, Way};
use super::trouble::Trouble;
use crate::features::https::certificate::provider;

const ANSWER_TIME: Duration = Duration::from_secs(20);
const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(ORDER_TIME);

/// The library's own client would bring HTTP/2 and a second way to find root certificates.
struct Http(Client<HttpsConnector<HttpConnector>, BodyWrapper<Bytes>>);

pub(super) fn new_account_key() -> Option<Vec<u8>> {
    Some(Key::generate_pkcs8().ok()?.1.secret_pkcs8_der().into())
}

pub(super) async fn order(
    request: &Request,
    account_key: Vec<u8>,
    way: Way,
    records: &RecordStore,
) -> Result<Issued, Trouble> {
    let account = open_account(&request.directory, account_key.into()).await?;
    let names = [Identifier::Dns(request.domain.clone())];
    let mut order = account.new_order(&NewOrder::new(&names)).await.map_err(Trouble::of_order)?;
    offer_proof(&mut order, way, records).await?;
    match order.poll_ready(&POLLING).await {
        Ok(OrderStatus::Ready) => {}
        Ok(_) | Err(Error::Api(_)) => return Err(why_invalid(&mut order).await?),
        Err(error) => return Err(error.into()),
    }
    let key = order.finalize().await?;
    Ok(Issued { chain: order.poll_certificate(&POLLING).await?, key })
}

/// The authority makes an account for a key that is new to it, and otherwise finds the old one.
async fn open_account(
    directory: &str,
    key: PrivatePkcs8KeyDer<'static>,
) -> Result<Account, Trouble> {
    let roots = || HttpsConnectorBuilder::new().with_provider_and_native_roots(provider());
    let tls = spawn_blocking(roots).await.ok().and_then(Result::ok).ok_or(Trouble::NoRoots)?;
    let connector = tls.https_only().enable_http1().build();
    let http = Http(Client::builder(TokioExecutor::new()).build(connector));
    let key = (Key::from_pkcs8_der(key.clone_key())?, key.into());
    let opening = Account::builder_with_http(Box::new(http)).create_from_key(key, directory.into());
    Ok(opening.await.map_err(Trouble::of_account)?.0)
}

async fn offer_proof(order: &mut Order, way: Way, records: &RecordStore) -> Result<(), Trouble> {
    let mut authorizations = order.authorizations();
    let Some(mut authorization) = authorizations.next().await.transpose()? else { return Ok(()) };
    // The authority may remember an earlier proof.
    if authorization.status != AuthorizationStatus::Pending {
        return Ok(());
    }
    let kind = match way {
        Way::Handshake => ChallengeType::TlsAlpn01,
        Way::PlainHttp => ChallengeType::Http01,
    };
    let mut challenge = authorization.challenge(kind).ok_or(Trouble::NotOffered)?;
    let proof = challenge.key_authorization().as_str().to_owned();
    let stored = records.update(|record| Some(record.with_proof(proof.clone()))).await;
    stored.map_err(|error| Trouble::Other(format!("the store has failed: {error}")))?;
    challenge.set_ready().await.map_err(|error| match error {
        Error::Api(problem) => Trouble::of_challenge(problem),
        error => error.into(),
    })
}

/// An order itself need not say why it has failed, but its challenge does.
async fn why_invalid(order: &mut Order) -> Result<Trouble, Error> {
    let mut problem = order.state().error.clone();
    if let Some(authorization) = order.authorizations().next().await {
        let mut authorization = authorization?;
        let challenges = &authorization.refresh().await?.challenges;
        problem = challenges.iter().find_map(|it| it.error.clone()).or(problem);
    }
    Ok(problem.map_or(Trouble::Other("the authority gave no reason".into()), Trouble::of_challenge))
}

impl HttpClient for Http {
    fn request(
        &self,
        request: hyper::Request<BodyWrapper<Bytes>>,
    ) -> Pin<Box<dyn Future<Output = Result<BytesResponse, Error>> + Send>> {
        let answer = timeout(ANSWER_TIME, self.0.request(request));
        Box::pin(async move {
            let answer: Result<_, Box<dyn AnyError + Send + Sync>> = match answer.await {
                Ok(answer) => answer.map_err(Into::into),
                Err(_) => Err("it does not answer".into()),
            };
            answer.map(BytesResponse::from).map_err(Error::Other)
        })
    }
}
