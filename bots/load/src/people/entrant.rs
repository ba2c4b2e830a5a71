//! The people of an arena while they have no game.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use connect4_bots_common::fault::{Cause, Fault};
use connect4_bots_common::secret::new_secret;
use connect4_protocol::request::Enter;
use connect4_protocol::{RoomCode, State};
use tokio::sync::oneshot;

use super::matches::Matches;
use crate::arena;
use crate::link::Link;
use crate::seating::Seated;
use crate::shared::Shared;

/// Two who have just met wait 10 s for anyone else, and a third can make that begin again.
const LONGEST_WAIT_FOR_ANOTHER: Duration = Duration::from_secs(30);

pub(super) struct Entrant {
    pub(super) shared: Arc<Shared>,
    pub(super) matches: Arc<Matches>,
    pub(super) node: u32,
}

impl Entrant {
    /// `back` has just finished a game. With nobody back, or after a fault, someone new enters,
    /// since another entrant and a table would otherwise wait for ever.
    pub(super) async fn find_a_game(self, mut back: Option<Seated>) {
        let shared = &self.shared;
        let finding = async {
            while let Err(fault) = self.wait(back.take()).await {
                if shared.window().start.is_none() {
                    return shared.fail_set_up(fault.at("the arena"));
                }
                shared.fail_and_rest(fault.at("the arena")).await;
            }
        };
        tokio::select! {
            biased;
            _ = shared.ended.wait() => {}
            () = finding => {}
        }
    }

    async fn wait(&self, back: Option<Seated>) -> Result<(), Fault> {
        let shared = &self.shared;
        let (mut link, name, last_room) = match back {
            Some(Seated { link, name, state }) => (link, name, Some(state.room)),
            None => {
                let name = shared.run.name(shared.entrants.fetch_add(1, Relaxed) + 1);
                let mut enter = Enter::new(shared.arena.wait().await.code.to_string());
                (enter.name, enter.new_token) = (Some(name.clone()), Some(new_secret()));
                (Link::open(shared, self.node, enter.into()).await?.0, name, None)
            }
        };
        let extra = arena::rest(&shared.options) + LONGEST_WAIT_FOR_ANOTHER;
        let alone = |limit| Fault::new(Cause::Timeout, format!("not paired within {limit:?}"));
        let state =
            shared.in_time(extra, next_game(&mut link, last_room)).await.map_err(alone)??;
        self.meet(Seated { link, name, state }).await
    }

    async fn meet(&self, own: Seated) -> Result<(), Fault> {
        let (shared, room) = (&self.shared, own.state.room);
        let (invitation, partner) = oneshot::channel();
        if let Some(first) = self.matches.announce(room, invitation, |_| ()) {
            let _ = first.send(own);
            return Ok(());
        }
        let partner = shared.in_time(Duration::ZERO, partner).await;
        self.matches.forget(room);
        let Ok(Ok(partner)) = partner else {
            let what = format!("only one of the two in room {room} was taken to their game");
            return Err(Fault::new(Cause::LostState, what));
        };
        shared.count(|activity| &mut activity.event_games);
        self.matches.seat(own, partner, arena::clock(&shared.options));
        Ok(())
    }
}

async fn next_game(link: &mut Link, last_room: Option<RoomCode>) -> Result<State, Fault> {
    loop {
        let state = link.next_state().await?;
        if Some(state.room) != last_room {
            return Ok(state);
        }
    }
}
