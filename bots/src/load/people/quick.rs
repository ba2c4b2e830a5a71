//! Quick match. The server pairs seekers as it likes, so two who meet find each other here by their
//! room, and go together to whichever table has waited longest.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_protocol::request::{Abort, Cancel, Frame, Leave, Quick};
use connect4_protocol::{RoomCode, Seat, ServerMessage, State, Status, TimeControl};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::lobby;
use crate::fault::{Cause, Fault};
use crate::load::habits::Habits;
use crate::load::link::Link;
use crate::load::replica::Replica;
use crate::load::run::new_secret;
use crate::load::seating::{Seated, Seating, go_on, new_key};
use crate::load::shared::Shared;
use crate::load::socket::Entry;
use crate::load::table::BACKOFF;
use crate::load::witness::Witness;

/// The page asks again this often, which finds someone who waits on another node.
const ASK_EVERY: Duration = Duration::from_secs(4);

pub(in crate::load) struct QuickMatch {
    /// The rooms in which one of two has learnt of the match, and awaits the other.
    half_met: Mutex<HashMap<RoomCode, oneshot::Sender<Seated>>>,
    matched: mpsc::UnboundedSender<Seating>,
    matches: tokio::sync::Mutex<mpsc::UnboundedReceiver<Seating>>,
}

pub(super) struct Seeker {
    pub(super) shared: Arc<Shared>,
    pub(super) quick: Arc<QuickMatch>,
    pub(super) node: u32,
    /// Which of the run's two names they give.
    pub(super) name: usize,
    pub(super) clock: Option<TimeControl>,
    pub(super) habits: Habits,
}

enum Search {
    Ended,
    MetAStranger,
}

impl QuickMatch {
    pub(in crate::load) fn new() -> Self {
        let (matched, matches) = mpsc::unbounded_channel();
        Self { half_met: Mutex::default(), matched, matches: matches.into() }
    }

    pub(super) async fn next_match(&self) -> Option<Seating> {
        self.matches.lock().await.recv().await
    }
}

impl Seeker {
    /// Never gives up before the run ends, since that would leave another seeker and a table waiting.
    pub(super) async fn find_a_game(mut self, mut linger: Duration) {
        while !self.shared.is_over() {
            match self.search(linger).await {
                Ok(Search::Ended) => return,
                Ok(Search::MetAStranger) => linger = self.habits.pause(),
                Err(fault) => {
                    self.shared.fail(fault.at("quick match"));
                    if self.shared.window().start.is_none() {
                        return self.shared.doomed.notify_one();
                    }
                    self.shared.alarms.until(Instant::now() + BACKOFF).await;
                }
            }
        }
    }

    async fn search(&self, linger: Duration) -> Result<Search, Fault> {
        let shared = &self.shared;
        let start_page = lobby::visit(shared, self.node, linger).await?;
        if shared.is_over() {
            return Ok(Search::Ended);
        }
        let mut quick = Quick::new();
        quick.name = Some(shared.run.names[self.name].clone());
        (quick.clock, quick.new_token) = (self.clock, Some(new_secret()));
        let entry = Entry { key: new_key(shared), request: quick.into() };
        let (mut link, state) = go_on(shared, start_page, entry.clone()).await?;

        // Another seeker with this clock is always on the way, but may linger or be on another node.
        let extra = self.habits.longest_pause() + 2 * ASK_EVERY;
        let alone = |limit| Fault::new(Cause::Timeout, format!("not paired within {limit:?}"));
        let waiting = shared.in_time(extra, self.wait(&mut link, state, &entry));
        tokio::select! {
            biased;
            state = waiting => self.meet(Seated::new(link, self.name, state.map_err(alone)??)?).await,
            () = shared.ended() => {
                self.leave(link, Cancel::new().into()).await;
                Ok(Search::Ended)
            }
        }
    }

    /// Gives the first state that has an opponent.
    async fn wait(&self, link: &mut Link, mut state: State, entry: &Entry) -> Result<State, Fault> {
        while state.status == Status::Waiting {
            self.shared.run.own_room(state.room);
            let terms = self.shared.terms(state.room, [self.name; 2], self.clock);
            let empty = Replica::new(self.habits.rng.clone(), Arc::default(), 0);
            Witness::new(terms, empty).check(&state, 0)?;
            state = loop {
                match timeout(ASK_EVERY, link.next_state()).await {
                    Ok(state) => break state?,
                    Err(_) if link.is_open() => link.enter(entry.clone()),
                    Err(_) => {}
                }
            };
        }
        Ok(state)
    }

    async fn meet(&self, own: Seated) -> Result<Search, Fault> {
        let (shared, room) = (&self.shared, own.state.room);
        let names = &shared.run.names;
        let is_known = own.state.players.iter().flatten().all(|it| names.contains(&it.name));
        if !is_known && !shared.run.server.generates_names {
            return Ok(self.part_from_stranger(own).await);
        }
        let (invitation, partner) = oneshot::channel();
        {
            let mut half_met = self.quick.half_met.lock();
            if let Some(first) = half_met.remove(&room) {
                let _ = first.send(own);
                return Ok(Search::Ended);
            }
            half_met.insert(room, invitation);
        }
        let partner = tokio::select! {
            partner = shared.in_time(Duration::ZERO, partner) => partner,
            () = shared.ended() => return Ok(Search::Ended),
        };
        self.quick.half_met.lock().remove(&room);
        let Ok(Ok(partner)) = partner else {
            // Where the server makes names up, only this wait tells a stranger from one of the run.
            if shared.run.server.generates_names {
                return Ok(self.part_from_stranger(own).await);
            }
            let what = format!("only one of the two in room {room} was told of the match");
            return Err(Fault::new(Cause::LostState, what));
        };
        shared.run.own_room(room);
        shared.count(|activity| &mut activity.quick_matches);
        let is_host = own.link.seat() == Some(Seat::One);
        let people = if is_host { [own, partner] } else { [partner, own] };
        let _ = self.quick.matched.send(Seating { people, clock: self.clock });
        Ok(Search::Ended)
    }

    /// Calls the game off before it has begun, which leaves nothing in the stranger's record.
    async fn part_from_stranger(&self, own: Seated) -> Search {
        self.shared.run.disown_room(own.state.room);
        self.shared.count(|activity| &mut activity.strangers);
        self.leave(own.link, Abort::new().into()).await;
        Search::MetAStranger
    }

    /// Waits for an answer, since a reset could overtake the last word. A refusal is one too.
    async fn leave(&self, mut link: Link, last_word: Frame) {
        link.send(last_word);
        link.send(Leave::new().into());
        let left =
            async { while link.next().await.is_ok_and(|it| it.message != ServerMessage::Left) {} };
        let _ = timeout(self.shared.options.timeout, left).await;
    }
}
