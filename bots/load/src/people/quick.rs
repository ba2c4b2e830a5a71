//! Someone who looks for a quick match.

use std::sync::Arc;
use std::time::Duration;

use connect4_bots_client::wire;
use connect4_bots_common::fault::{Cause, Fault};
use connect4_bots_common::secret::new_secret;
use connect4_protocol::request::{Abort, Cancel, Frame, Leave, Quick};
use connect4_protocol::{ErrorCode, Name, ServerMessage, State, Status, TimeControl};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::lobby;
use super::matches::{Invitation, Matches};
use crate::browser::ASK_EVERY;
use crate::habits::Habits;
use crate::link::Link;
use crate::replica::Replica;
use crate::seating::Seated;
use crate::shared::Shared;
use crate::witness::{Terms, Witness};

pub(super) struct Seeker {
    pub(super) shared: Arc<Shared>,
    pub(super) matches: Arc<Matches>,
    pub(super) node: u32,
    pub(super) name: Name,
    pub(super) clock: Option<TimeControl>,
    pub(super) habits: Habits,
}

enum Search {
    Ended,
    MetAStranger,
}

impl Seeker {
    /// Never gives up before the run ends, since that would leave another seeker and a table waiting.
    pub(super) async fn find_a_game(mut self, mut linger: Duration) {
        while !self.shared.is_over() {
            match self.search(linger).await {
                Ok(Search::Ended) => return,
                Ok(Search::MetAStranger) => linger = self.habits.pause(),
                Err(fault) if self.shared.window().start.is_none() => {
                    return self.shared.fail_set_up(fault.at("quick match"));
                }
                Err(fault) => self.shared.fail_and_rest(fault.at("quick match")).await,
            }
        }
    }

    async fn search(&self, linger: Duration) -> Result<Search, Fault> {
        let shared = &self.shared;
        let start_page = lobby::visit(shared, self.node, linger).await?;
        if shared.is_over() {
            return Ok(Search::Ended);
        }
        let name = Some(self.name.clone());
        let rules = wire::rules(shared.options.rules());
        let quick =
            Quick { name, clock: self.clock, rules, new_token: Some(new_secret()), ..Quick::new() };
        let (mut link, mut state) = start_page.go_on(quick.into()).await?;

        // Another seeker with this clock is always on the way, but may linger or be on another node.
        let extra = self.habits.longest_pause() + 2 * ASK_EVERY;
        let alone = |limit| Fault::new(Cause::Timeout, format!("not paired within {limit:?}"));
        let waiting = shared.in_time(extra, self.wait(&mut link, &mut state));
        tokio::select! {
            biased;
            paired = waiting => {
                paired.map_err(alone)??;
                self.meet(Seated { link, name: self.name.clone(), state }).await
            }
            _ = shared.ended.wait() => {
                let refusal = self.leave(link, Cancel::new().into(), &mut state).await;
                if refusal == Some(Cause::Refused(ErrorCode::TooLate)) {
                    // No game follows, but the clean-up must know whose room it is.
                    self.announce(&state, oneshot::channel().0);
                }
                Ok(Search::Ended)
            }
        }
    }

    /// Keeps `state` up to date until it has an opponent.
    async fn wait(&self, link: &mut Link, state: &mut State) -> Result<(), Fault> {
        while state.status == Status::Waiting {
            self.shared.run.note_room(state.room, true);
            let terms = Terms::new(
                &self.shared.run,
                state.room,
                [self.name.clone(), self.name.clone()],
                self.clock,
            );
            let rules = self.shared.options.rules();
            let empty = Replica::new(rules, self.habits.rng.clone(), Arc::default(), 0);
            Witness::new(terms.into(), empty).check(state, 0, false)?;
            *state = loop {
                match timeout(ASK_EVERY, link.next_state()).await {
                    Ok(state) => break state?,
                    Err(_) => link.ask_again(),
                }
            };
        }
        Ok(())
    }

    async fn meet(&self, own: Seated) -> Result<Search, Fault> {
        let (shared, room) = (&self.shared, own.state.room);
        if !self.knows_both(&own.state) && !shared.run.server.generates_names {
            return Ok(self.part_from_stranger(own).await);
        }
        let (invitation, partner) = oneshot::channel();
        if let Some(first) = self.announce(&own.state, invitation) {
            let _ = first.send(own);
            return Ok(Search::Ended);
        }
        let partner = tokio::select! {
            partner = shared.in_time(Duration::ZERO, partner) => partner,
            _ = shared.ended.wait() => return Ok(Search::Ended),
        };
        self.matches.forget(room);
        let Ok(Ok(partner)) = partner else {
            // Where the server makes names up, only this wait tells a stranger from one of the run.
            if shared.run.server.generates_names {
                return Ok(self.part_from_stranger(own).await);
            }
            let what = format!("only one of the two in room {room} was told of the match");
            return Err(Fault::new(Cause::LostState, what));
        };
        shared.count(|activity| &mut activity.quick_matches);
        self.matches.seat(own, partner, self.clock);
        Ok(Search::Ended)
    }

    fn knows_both(&self, state: &State) -> bool {
        let names = &self.shared.run.names;
        state.players.iter().all(|seat| seat.as_ref().is_some_and(|it| names.contains(&it.name)))
    }

    /// The room is the run's own only once both players are known to be of the run.
    fn announce(&self, state: &State, invitation: Invitation) -> Option<Invitation> {
        let note = |both| self.shared.run.note_room(state.room, both || self.knows_both(state));
        self.matches.announce(state.room, invitation, note)
    }

    /// Calls the game off before it has begun, which leaves nothing in the stranger's record.
    async fn part_from_stranger(&self, mut own: Seated) -> Search {
        self.shared.run.note_room(own.state.room, false);
        self.shared.count(|activity| &mut activity.strangers);
        self.leave(own.link, Abort::new().into(), &mut own.state).await;
        Search::MetAStranger
    }

    /// Waits for an answer, since a reset could overtake the last word. A refusal is one too, and
    /// its cause is given. `state` is kept up to date meanwhile.
    async fn leave(&self, mut link: Link, last_word: Frame, state: &mut State) -> Option<Cause> {
        link.send(last_word);
        link.send(Leave::new().into());
        let answer = async {
            loop {
                match link.next().await.map(|arrival| arrival.message) {
                    Ok(ServerMessage::Left) => return None,
                    Ok(ServerMessage::State(newer)) => *state = newer,
                    Ok(_) => {}
                    Err(fault) => return Some(fault.cause),
                }
            }
        };
        timeout(self.shared.options.timeout, answer).await.ok().flatten()
    }
}
