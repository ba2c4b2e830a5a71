//! Gets two players into a private room.

use std::sync::Arc;
use std::time::Duration;

use connect4_bots_common::fault::{Cause, Fault};
use connect4_bots_common::secret::new_secret;
use connect4_protocol::request::{Create, Join};
use connect4_protocol::{ServerMessage, State, TimeControl, Token};

use crate::link::Link;
use crate::shared::Shared;
use crate::socket::Entry;

/// Someone who has just taken a seat.
pub(crate) struct Seated {
    pub(crate) link: Link,
    /// Which of the run's two names they gave.
    pub(crate) name: usize,
    /// The last that the link has read, which is still to be checked.
    pub(crate) state: State,
}

/// The people of a room, by person, and the clock that they asked for.
pub(crate) struct Seating {
    pub(crate) people: [Seated; 2],
    pub(crate) clock: Option<TimeControl>,
}

impl Seated {
    pub(crate) fn new(mut link: Link, name: usize, state: State) -> Result<Self, Fault> {
        link.keep_seat()?;
        Ok(Self { link, name, state })
    }
}

/// One creates a room and the other joins it. The host may have a link to the start page already.
pub(crate) async fn invite(
    shared: &Arc<Shared>,
    table: u32,
    clock: Option<TimeControl>,
    start_page: Option<Link>,
) -> Result<Seating, Fault> {
    let mut create = Create::new();
    create.name = Some(shared.run.names[0].clone());
    (create.clock, create.new_token) = (clock, new_token(shared));
    let entry = Entry { key: new_key(shared), request: create.into() };
    let (link, state) = match start_page {
        Some(link) => go_on(shared, link, entry).await?,
        None => open_in_room(shared, table, entry).await?,
    };
    shared.run.own_room(state.room);
    if shared.options.has_people() {
        shared.lobbies.hide(state.room);
    }
    let mut join = Join::new(state.room.to_string());
    let host = Seated::new(link, 0, state)?;

    (join.name, join.new_token) = (Some(shared.run.names[1].clone()), new_token(shared));
    let entry = Entry { key: new_key(shared), request: join.into() };
    let (link, state) = open_in_room(shared, table + 1, entry).await?;
    Ok(Seating { people: [host, Seated::new(link, 1, state)?], clock })
}

pub(crate) async fn open_in_room(
    shared: &Arc<Shared>,
    node: u32,
    entry: Entry,
) -> Result<(Link, State), Fault> {
    match Link::open(shared, node, entry).await? {
        (link, ServerMessage::State(state)) => Ok((link, state)),
        _ => Err(Fault::new(Cause::Protocol, "the lobby was sent unasked")),
    }
}

/// Enters a room over a link that is in none.
pub(crate) async fn go_on(
    shared: &Shared,
    mut link: Link,
    entry: Entry,
) -> Result<(Link, State), Fault> {
    link.enter(entry);
    let late = |limit| Fault::new(Cause::Timeout, format!("not in a room after {limit:?}"));
    let state = shared.in_time(Duration::ZERO, link.next_state()).await.map_err(late)??;
    Ok((link, state))
}

/// Only people say `hello`, so that a plain run adds no players to the store.
pub(crate) fn new_key(shared: &Shared) -> Option<Token> {
    shared.options.has_people().then(new_secret)
}

/// It makes an entry safe to repeat.
fn new_token(shared: &Shared) -> Option<Token> {
    (shared.options.has_people() || shared.options.resume).then(new_secret)
}
