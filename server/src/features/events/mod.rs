//! Events: competitions in which the server pairs the entrants and keeps the standings.
//!
//! Each event that is in use has a runner on this node: a task that holds it in memory, and through
//! which every request passes. No node owns an event, since each change is a compare-and-swap.

mod entrants;
mod owners;
mod parts;
mod remembered;
mod removal;
mod rewind;
mod runner;
mod runners;
mod series;
mod subscribers;
mod unwitnessed;
mod upkeep;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use connect4_protocol::event::{EventGame, EventListing, EventName};
use connect4_protocol::{ErrorCode, ErrorReply, Name, RoomCode, Token};
use futures_util::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;

pub(crate) use self::entrants::Entry;
pub(crate) use self::parts::Parts;
use self::parts::ROOMS_AT_ONCE;
use self::remembered::Remembered;
use self::runners::Runners;
pub(crate) use self::subscribers::{Allowance, Snapshot, Ticket};
use crate::domain::event::{Event, Games, Head, Refusal, Rows, Terms};
use crate::domain::names;
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;
use crate::live::in_time;
use crate::secret;
use crate::store::{Commit, EventRecord, EventWrite};
use crate::supervisor::Supervisor;

const MOST_LISTED: u32 = 50;

pub(crate) struct Events {
    parts: Arc<Parts>,
    runners: Arc<Runners>,
    /// How many events ran or had lately changed at the last count, and those made here since.
    active: AtomicU64,
    remembered: Mutex<Remembered>,
}

/// Who gives an order.
#[derive(Clone, Copy)]
pub(crate) enum Authority {
    /// A secret, read as a token and as a key.
    Organiser {
        token: Option<TokenHash>,
        player: Option<PlayerId>,
    },
    Operator,
}

impl Events {
    pub(crate) fn start(parts: Parts, supervisor: &Supervisor) -> Arc<Self> {
        let parts = Arc::new(parts);
        let runners = Runners::new(Arc::clone(&parts), supervisor.clone());
        let (active, remembered) = (AtomicU64::new(0), Mutex::new(Remembered::new()));
        let events = Arc::new(Self { parts, runners, active, remembered });
        supervisor.spawn("finds events that are due", Arc::clone(&events).keep_finding());
        supervisor.spawn("deletes old events", Arc::clone(&events).keep_expiring());
        events
    }

    pub(crate) fn active(&self) -> u64 {
        self.active.load(Ordering::Relaxed)
    }

    /// Gives the new event's code, and its organiser's token.
    pub(crate) async fn create(
        &self,
        (name, terms): (EventName, Terms),
        player: Option<PlayerId>,
    ) -> Result<(RoomCode, Token), ErrorReply> {
        let ((name, terms), token) = (self.under_policy(name, terms), secret::new_token()?);
        let mut head = Head::new(name, TokenHash::of(&token), terms);
        head.player = player;
        loop {
            if let Some(code) = self.try_to_create(&head).await? {
                return Ok((code, token));
            }
        }
    }

    /// The operator's settings go before an organiser's.
    fn under_policy(&self, name: EventName, mut terms: Terms) -> (EventName, Terms) {
        let policy = self.parts.policy;
        terms.has_chat &= policy.has_chat;
        terms.generates_names |= policy.generates_names;
        let generate = || names::generate_for_event(RandomState::new().hash_one(()) as u16);
        (if policy.generates_names { generate().unwrap_or(name) } else { name }, terms)
    }

    /// `None` if the code that it drew, or the event's place in its series, is taken.
    async fn try_to_create(&self, head: &Head) -> Result<Option<RoomCode>, ErrorReply> {
        let (Parts { store, live, metrics, .. }, code) = (&*self.parts, secret::new_room_code()?);
        let rows = Rows { head: head.clone(), entrants: Vec::new(), pairings: Vec::new() };
        let write = EventWrite::new((code, 1), &rows, Vec::new(), live.clock.date());
        let write = write.waking_at(Event::new(rows.head).starts_itself_at());
        if self.parts.live.ask(store.commit_event(write)).await? == Commit::Conflict {
            return Ok(None);
        }
        self.active.fetch_add(1, Ordering::Relaxed);
        metrics.events_created.inc();
        Ok(Some(code))
    }

    pub(crate) async fn snapshot(&self, code: RoomCode) -> Result<Snapshot, ErrorReply> {
        let shared = self.runners.ask(code, |_, _| Ok(()), |(), publisher| publisher.snapshot());
        shared.await.map(Arc::unwrap_or_clone)
    }

    /// Some of a snapshot's games. Those in play have the moves that their rooms have now.
    pub(crate) async fn games(
        &self,
        games: &Games,
        indexes: std::ops::Range<usize>,
    ) -> Result<Vec<EventGame>, ErrorReply> {
        let game = |index| async move {
            let pairing = &games.pairings[index];
            let room =
                if pairing.ending.is_none() { self.parts.room(pairing.room).await? } else { None };
            Ok(games.view(index, room.map(|it| it.state().moves)))
        };
        in_time(stream::iter(indexes).map(game).buffered(ROOMS_AT_ONCE).try_collect()).await
    }

    /// Starts an event, unless `admit` refuses that.
    pub(crate) async fn start_event(
        &self,
        order: (RoomCode, Authority),
        admit: impl Fn(&Event) -> Result<(), ErrorReply> + Send + 'static,
    ) -> Result<(), ErrorReply> {
        let last_time = self.parts.last_time(&self.head(order).await?).await?;
        let date = self.parts.live.clock.date();
        let start = move |event: &mut Event, now| match admit(event) {
            Ok(()) => event.start((now, date), &last_time).map(Ok),
            refused => Ok(refused),
        };
        self.order(order, start).await?
    }

    /// Says whether there is such an entrant.
    pub(crate) async fn rename(
        &self,
        order: (RoomCode, Authority),
        index: usize,
        name: Name,
    ) -> Result<bool, ErrorReply> {
        let generates_names = self.parts.policy.generates_names;
        let rename = move |event: &mut Event, _| match generates_names {
            true => Err(Refusal::NamesAreGenerated),
            false => event.rename(index, &name),
        };
        self.order(order, rename).await
    }

    pub(crate) async fn head(&self, order: (RoomCode, Authority)) -> Result<Head, ErrorReply> {
        self.change(order, |event, _| event.head().clone()).await
    }

    /// An [`order`](Self::order) that the event cannot refuse.
    pub(crate) async fn change<T: Send + 'static>(
        &self,
        order: (RoomCode, Authority),
        change: impl Fn(&mut Event, ServiceTime) -> T + Send + 'static,
    ) -> Result<T, ErrorReply> {
        self.order(order, move |event, now| Ok(change(event, now))).await
    }

    /// Does what only an event's organiser, or the operator, may do.
    pub(crate) async fn order<T: Send + 'static>(
        &self,
        (code, by): (RoomCode, Authority),
        mut order: impl FnMut(&mut Event, ServiceTime) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, ErrorReply> {
        let checked = move |event: &mut Event, now| match by {
            Authority::Organiser { token, player }
                if !token.is_some_and(|it| event.head().has_token(it))
                    && (player.is_none() || player != event.head().player) =>
            {
                Err(Refusal::NotTheOrganiser)
            }
            Authority::Organiser { .. } | Authority::Operator => order(event, now),
        };
        self.runners.ask(code, checked, |outcome, _| outcome).await
    }

    /// The events that a player has entered and that are not over, the latest to change first.
    pub(crate) async fn of_player(
        &self,
        player: PlayerId,
    ) -> Result<Vec<EventListing>, ErrorReply> {
        self.parts
            .live
            .ask(self.parts.store.events_of(player, false, MOST_LISTED))
            .await
            .map(listings)
    }
}

/// One damaged event must not hide the others.
fn listings(heads: Vec<EventRecord>) -> Vec<EventListing> {
    let listing = |EventRecord { code, record, .. }| {
        let head = Head::decode(&record).ok()?;
        Some(EventListing { event: code, status: head.status(), name: head.name })
    };
    heads.into_iter().filter_map(listing).collect()
}

/// Reads an event's code as a person typed it.
pub(crate) fn parse_event_code(typed: &str) -> Result<RoomCode, ErrorReply> {
    let cause = "There is no such event: its code is 8 letters and digits, or a link.";
    typed.parse().map_err(|_| ErrorReply::new(ErrorCode::NoEvent, cause))
}
