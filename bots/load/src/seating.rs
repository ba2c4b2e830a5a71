//! Gets two players into a private room.

use std::sync::Arc;

use connect4_bots_client::wire;
use connect4_bots_common::fault::Fault;
use connect4_bots_common::secret::new_secret;
use connect4_protocol::request::{Create, Join};
use connect4_protocol::{Name, State, TimeControl};

use crate::link::Link;
use crate::shared::Shared;

/// Someone who has just taken a seat.
pub(crate) struct Seated {
    pub(crate) link: Link,
    /// The one that they gave.
    pub(crate) name: Name,
    /// The last that the link has read, which is still to be checked.
    pub(crate) state: State,
}

/// The people of a room, by person, and the clock that they asked for.
pub(crate) struct Seating {
    pub(crate) people: [Seated; 2],
    pub(crate) clock: Option<TimeControl>,
}

/// One creates a room and the other joins it. The host may have a link to the start page already.
pub(crate) async fn invite(
    shared: &Arc<Shared>,
    table: u32,
    clock: Option<TimeControl>,
    start_page: Option<Link>,
) -> Result<Seating, Fault> {
    let [host, guest] = shared.run.names.clone();
    let (rules, new_token) = (wire::rules(shared.options.rules()), Some(new_secret()));
    let create = Create { name: Some(host.clone()), clock, rules, new_token, ..Create::new() };
    let (link, state) = match start_page {
        Some(link) => link.go_on(create.into()).await?,
        None => Link::open_in_room(shared, table, create.into()).await?,
    };
    let (room, host) = (state.room, Seated { link, name: host, state });
    shared.run.note_room(room, true);
    shared.lobbies.hide(room);

    let join = Join {
        name: Some(guest.clone()),
        new_token: Some(new_secret()),
        ..Join::new(room.to_string())
    };
    let (link, state) = Link::open_in_room(shared, table + 1, join.into()).await?;
    Ok(Seating { people: [host, Seated { link, name: guest, state }], clock })
}
