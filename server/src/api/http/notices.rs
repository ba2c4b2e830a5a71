//! The routes with which a player turns notices on and off for each device.

use axum::Json;
use axum::http::HeaderMap;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use connect4_protocol::Devices;
use connect4_protocol::event::EventName;
use schemars::JsonSchema;
use serde::Deserialize;

use super::body::JsonBody;
use super::described::Access::Key;
use super::described::{NoContent, Routes};
use super::error::HttpError;
use super::me::Me;
use super::preview::origin;
use crate::api::limits::price::bytes;
use crate::domain::subscription::{DeviceId, Subscription};
use crate::live::unavailable;

/// What `PushSubscription.toJSON` gives, and a label.
#[derive(Deserialize, JsonSchema)]
struct PushSubscription {
    endpoint: String,
    keys: Keys,
    label: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "PushKeys")]
struct Keys {
    p256dh: String,
    auth: String,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "PushEndpoint")]
struct Endpoint {
    endpoint: String,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Key, "listDevices", "The devices that get notices").get("/me/push", devices);
    routes.add(Key, "subscribe", "Sends a browser notices").put("/me/push", subscribe);
    routes.add(Key, "unsubscribe", "Stops a browser's notices").delete("/me/push", unsubscribe);
    routes
        .add(Key, "removeDevice", "Stops a device's notices")
        .delete("/me/push/{device}", turn_off);
}

async fn devices(me: Me) -> Result<Json<Devices>, HttpError> {
    Ok(Json(me.caller.app.notices.devices_of(me.player().await?).await?))
}

async fn subscribe(
    me: Me,
    request: HeaderMap,
    body: JsonBody<PushSubscription>,
) -> Result<NoContent, HttpError> {
    let shape = r#"{"endpoint": "…", "keys": {"p256dh": "…", "auth": "…"}}"#;
    let (app, PushSubscription { endpoint, keys, label }) =
        (&me.caller.app, body.read(shape).await?);
    let decode = |text: &str| BASE64.decode(text.trim_end_matches('=')).unwrap_or_default();
    let auth = decode(&keys.auth).try_into();
    let label = label.map(|label| EventName::new(&label)).transpose();
    let label = label.map_err(|why| HttpError::bad_request(format!("`label` {why}.")))?;
    let subscription = Subscription {
        endpoint,
        public_key: decode(&keys.p256dh),
        auth: auth
            .map_err(|_| HttpError::bad_request("`keys.auth` must be 16 bytes in base64url."))?,
        // A contact must be HTTPS, which a proxy may not have told us that it is.
        site: origin(&app.site, &request).replacen("http:", "https:", 1),
        label: label.map(|label| label.as_str().into()),
    };
    app.notices.check(&subscription).map_err(HttpError::bad_request)?;
    let player = me.player().await?;
    if !app.notices.has(player, &subscription).await? {
        app.limits.store(me.caller.source, bytes::DEVICE)?;
        app.charge_for_changes(
            me.caller.source,
            app.notices.subscribe(player, &subscription).await?,
        );
        // A replacement of the key may have passed over it just now.
        if me.player().await? != player {
            app.notices.unsubscribe(player, DeviceId::of(&subscription.endpoint)).await?;
            return Err(unavailable().into());
        }
    }
    Ok(NoContent)
}

async fn unsubscribe(me: Me, body: JsonBody<Endpoint>) -> Result<NoContent, HttpError> {
    let Endpoint { endpoint } = body.read(r#"{"endpoint": "…"}"#).await?;
    me.caller.app.notices.unsubscribe(me.player().await?, DeviceId::of(&endpoint)).await?;
    Ok(NoContent)
}

async fn turn_off(me: Me) -> Result<NoContent, HttpError> {
    let device = me.caller.segment(0).parse().map_err(HttpError::bad_request)?;
    me.caller.app.notices.unsubscribe(me.player().await?, device).await?;
    Ok(NoContent)
}
