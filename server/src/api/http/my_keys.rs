//! The routes that change whom a key leads to: a merge, a replacement and an erasure.

use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use connect4_protocol::{ErrorReply, Token};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::body::JsonBody;
use super::described::Access::Key;
use super::described::{Accepted, NoContent, Or, Routes};
use super::error::HttpError;
use super::me::Me;
use crate::api::limits::price::bytes;
use crate::domain::keyring::Keyring;
use crate::domain::player::{PlayerId, ShownKey};
use crate::features::players::{Fate, Progress};

#[derive(Deserialize, JsonSchema)]
struct OtherKey {
    key: Token,
}

/// What has become of a key.
#[derive(Serialize, JsonSchema)]
struct KeyStanding {
    /// Whether a replacement has ended it.
    replaced: bool,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Key, "eraseMe", "Erases the player").delete("/me", erase);
    routes
        .add(Key, "mergePlayer", "Makes another key's player part of this one")
        .post("/me/merge", merge);
    routes
        .add(Key, "getKeyStanding", "Whether the key has been replaced")
        .get("/me/key", key_standing);
    routes
        .add(Key, "replaceKeys", "Replaces all of the player's keys with one")
        .post("/me/key", replace_keys);
}

async fn merge(me: Me, body: JsonBody<OtherKey>) -> Result<Or<NoContent, Accepted>, HttpError> {
    let (app, other, heir) = (Arc::clone(&me.caller.app), read_key(body).await?, me.key);
    let (from, to) = (app.players.resolve(other).await?.player(), me.player().await?);
    if from != to {
        let keyring = app.players.keyring_of(&[from, to]).await?;
        if keyring.keys_of(from).len() + keyring.keys_of(to).len() > Keyring::MOST_KEYS {
            let most = Keyring::MOST_KEYS;
            let cause =
                format!("A player has at most {most} keys. Replace the private link first.");
            return Err(HttpError::new(StatusCode::CONFLICT, "too_many_keys", cause));
        }
        app.limits.store(me.caller.source, bytes::RECORD)?;
    }
    let payer = me.caller.source;
    let work = async move { app.merge(other, heir, payer).await };
    let progress = me.see_to(from, Some(Fate::GivenTo(to)), work).await?;
    me.conclude(from, progress)
}

/// A device that still holds a key which has leaked must stop using it, and never link it again.
async fn key_standing(me: Me) -> Result<Json<KeyStanding>, HttpError> {
    Ok(Json(KeyStanding { replaced: me.caller.app.players.was_replaced(me.key).await? }))
}

async fn replace_keys(
    me: Me,
    body: JsonBody<OtherKey>,
) -> Result<Or<NoContent, Accepted>, HttpError> {
    let (app, key, shown) = (Arc::clone(&me.caller.app), read_key(body).await?, me.key);
    let payer = me.caller.source;
    app.limits.store(payer, bytes::RECORD)?;
    let work = async move { app.replace_keys(shown, key, payer).await };
    match me.see_to(me.player().await?, None, work).await? {
        Progress::Done(true) => Ok(Or::This(NoContent)),
        Progress::GoingOn => Ok(Or::That(Accepted)),
        Progress::Done(false) => {
            let cause = "That key is another player's. Make up a new one, or merge the two first.";
            Err(HttpError::new(StatusCode::CONFLICT, "key_in_use", cause))
        }
    }
}

async fn erase(me: Me) -> Result<Or<NoContent, Accepted>, HttpError> {
    let (app, player) = (Arc::clone(&me.caller.app), me.player().await?);
    let work = async move { app.erase(player).await };
    let progress = me.see_to(player, Some(Fate::Erased), work).await?;
    me.conclude(player, progress)
}

async fn read_key(body: JsonBody<OtherKey>) -> Result<ShownKey, HttpError> {
    let OtherKey { key } = body.read(r#"{"key": "…"}"#).await?;
    ShownKey::new(&key)
        .ok_or_else(|| HttpError::bad_request("`key` must have 22 to 128 characters."))
}

impl Me {
    async fn see_to(
        &self,
        player: PlayerId,
        fate: Option<Fate>,
        work: impl Future<Output = Result<bool, ErrorReply>> + Send + 'static,
    ) -> Result<Progress<bool>, ErrorReply> {
        let turn = Arc::clone(&self.turn);
        let work = async move {
            let _turn = turn;
            work.await
        };
        self.caller.app.players.under_way.see_to(player, fate, work).await
    }

    /// A long history takes longer than a request should. 202 says that the work goes on.
    fn conclude(
        &self,
        player: PlayerId,
        progress: Progress<bool>,
    ) -> Result<Or<NoContent, Accepted>, HttpError> {
        let Progress::Done(had_anything) = progress else { return Ok(Or::That(Accepted)) };
        self.count_guess(player, !had_anything)?;
        Ok(Or::This(NoContent))
    }
}
