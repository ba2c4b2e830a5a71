//! The start page, which follows the list of public rooms.

use std::sync::Arc;
use std::time::Duration;

use connect4_bots_common::fault::Fault;
use connect4_protocol::ServerMessage;
use connect4_protocol::request::Lobby;
use tokio::time::sleep;

use crate::link::Link;
use crate::shared::Shared;

/// Reads the lobby for `length`, or to the end of the run. The link can then go on to a room.
pub(super) async fn visit(
    shared: &Arc<Shared>,
    node: u32,
    length: Duration,
) -> Result<Link, Fault> {
    let (mut link, first) = Link::open(shared, node, Lobby {}.into()).await?;
    check(shared, &first)?;
    let reading = async {
        loop {
            check(shared, &link.next().await?.message)?;
        }
    };
    tokio::select! {
        failed = reading => return failed,
        () = sleep(length) => {}
        _ = shared.ended.wait() => {}
    }
    Ok(link)
}

fn check(shared: &Shared, message: &ServerMessage) -> Result<(), Fault> {
    let ServerMessage::Lobby { rooms } = message else { return Ok(()) };
    shared.count(|activity| &mut activity.lobby_lists);
    shared.lobbies.check(rooms)
}
