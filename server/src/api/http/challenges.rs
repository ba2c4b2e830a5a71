//! The routes with which a player declines a challenge, or blocks someone.

use axum::http::StatusCode;

use super::described::Access::Key;
use super::described::{NoContent, Routes};
use super::error::HttpError;
use super::me::Me;
use crate::api::limits::price::bytes;
use crate::domain::moderation::Who;
use crate::domain::player::PlayerId;
use crate::features::challenges::MOST_BLOCKED;
use crate::live::in_time;

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes
        .add(Key, "declineChallenge", "Declines a challenge")
        .delete("/me/challenges/{room}", decline);
    routes.add(Key, "blockPlayer", "Blocks a player").put("/me/blocked/{player}", block);
    routes
        .add(Key, "blockSeat", "Blocks whoever has a seat")
        .put("/rooms/{room}/seats/{seat}/block", block_seat);
    routes.add(Key, "unblockPlayer", "Unblocks a player").delete("/me/blocked/{player}", unblock);
}

/// Any other room gets the same answer, so this is no way to find rooms.
async fn decline(me: Me) -> Result<NoContent, HttpError> {
    me.caller.app.challenges.decline(me.player().await?, me.caller.code()?).await?;
    Ok(NoContent)
}

async fn block(me: Me) -> Result<NoContent, HttpError> {
    block_player(&me, named_player(&me)?).await
}

/// For whoever does not know the player's id, as a spectator does not.
async fn block_seat(me: Me) -> Result<NoContent, HttpError> {
    let caller = &me.caller;
    let who: Who = caller.segment(1).parse().map_err(HttpError::bad_request)?;
    let room = in_time(async { caller.app.live.rooms.open(caller.code()?).await });
    let people = caller.guess().look_up(room).await?.participants();
    let cause = "Nobody in that seat has a key, so there is nobody to block.";
    let other = people.iter().find(|it| it.is(who)).and_then(|it| it.player);
    let other = other.ok_or_else(|| HttpError::new(StatusCode::NOT_FOUND, "no_player", cause))?;
    block_player(&me, other).await
}

async fn block_player(me: &Me, other: PlayerId) -> Result<NoContent, HttpError> {
    let (app, player) = (&me.caller.app, me.player().await?);
    if player == other {
        return Err(HttpError::bad_request("You cannot block yourself."));
    }
    app.limits.store(me.caller.source, bytes::RECORD)?;
    if app.challenges.block(player, other).await? {
        return Ok(NoContent);
    }
    let cause = format!("You can block {MOST_BLOCKED} players at most. Unblock one first.");
    Err(HttpError::new(StatusCode::CONFLICT, "too_many_blocked", cause))
}

async fn unblock(me: Me) -> Result<NoContent, HttpError> {
    me.caller.app.challenges.unblock(me.player().await?, named_player(&me)?).await?;
    Ok(NoContent)
}

fn named_player(me: &Me) -> Result<PlayerId, HttpError> {
    me.caller.segment(0).parse().map_err(HttpError::bad_request)
}
