//! Events: competitions in which the server pairs the entrants and keeps the standings.
//!
//! Each event that is in use has a runner on this node: a task that holds it in memory, and through
//! which every request passes. No node owns an event, since each change is a compare-and-swap.

mod owners;
mod parts;
mod removal;
mod rewind;
mod runner;
mod runners;
mod subscribers;
mod upkeep;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use connect4_protocol::event::{EventGame, EventListing, EventName};
use connect4_protocol::{ErrorCode, ErrorReply, Game, Name, RoomCode, Rules, Token};
use futures_util::{StreamExt, TryStreamExt, stream};

pub(crate) use self::parts::Parts;
use self::parts::ROOMS_AT_ONCE;
use self::runners::Runners;
pub(crate) use self::subscribers::{Allowance, Snapshot, Ticket};
use crate::domain::event::{
    Applicant, Event, Head, Pairings, Proof, Refusal, Rows, Terms, Verdict,
};
use crate::domain::names;
use crate::domain::player::{Identity, PlayerId};
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;
use crate::live::in_time;

use crate::secret;
use crate::store::{Commit, EventRecord, EventWrite};
use crate::supervisor::Supervisor;
use crate::ws::Outbox;

const MOST_LISTED: u32 = 50;
pub(crate) struct Events {
    parts: Arc<Parts>,
    runners: Arc<Runners>,
    /// How many events ran or had lately changed at the last count, and those made here since.
    active: AtomicU64,
}

/// A socket that asks to enter.
pub(crate) struct Entry {
    pub(crate) token: Token,
    /// Whether the token is said to be an entrant's already.
    pub(crate) is_returning: bool,
    pub(crate) identity: Option<Identity>,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) allowance: Option<Arc<dyn Allowance>>,
}

/// What a new entrant is called, where names are typed and where they are not.
pub(crate) struct Names {
    pub(crate) typed: Name,
    pub(crate) generated: Name,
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
        let events = Arc::new(Self { parts, runners, active: AtomicU64::new(0) });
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
        mut name: EventName,
        mut terms: Terms,
        player: Option<PlayerId>,
    ) -> Result<(RoomCode, Token), ErrorReply> {
        let (Parts { store, live, policy, metrics, .. }, token) =
            (&*self.parts, secret::new_token()?);
        let organiser = TokenHash::of(&token);
        terms.has_chat &= policy.has_chat;
        terms.generates_names |= policy.generates_names;
        if policy.generates_names {
            name =
                names::generate_for_event(RandomState::new().hash_one(()) as u16).unwrap_or(name);
        }
        let mut head = Head::new(name, organiser, terms);
        head.player = player;
        let rows = Rows { head, entrants: Vec::new(), pairings: Vec::new() };
        loop {
            let code = secret::new_room_code()?;
            let write = EventWrite::new((code, 1), &rows, Vec::new(), live.clock.date());
            if self.parts.ask(store.commit_event(write)).await? == Commit::Stored {
                self.active.fetch_add(1, Ordering::Relaxed);
                metrics.events_created.inc();
                return Ok((code, token));
            }
        }
    }

    pub(crate) async fn snapshot(&self, code: RoomCode) -> Result<Snapshot, ErrorReply> {
        self.runners.ask(code, |_, _| Ok(()), |(), publisher| publisher.snapshot()).await
    }

    /// Some of a snapshot's games. Those in play have the moves that their rooms have now.
    pub(crate) async fn games(
        &self,
        (pairings, rules): (&Pairings, Rules),
        indexes: std::ops::Range<usize>,
    ) -> Result<Vec<EventGame>, ErrorReply> {
        let game = |index| async move {
            let pairing = &pairings[index];
            let (room, verdict) = (pairing.room, pairing.verdict());
            let moves = match pairing.ending {
                Some(_) => verdict.map(Verdict::game),
                None => self.parts.room(room).await?.map(|it| it.state().moves),
            };
            let moves = moves.unwrap_or(Game::new(rules));
            let mut entrants = pairing.entrants.map(|index| index as u32 + 1);
            entrants.rotate_left(moves.is_swapped().into());
            Ok(EventGame {
                room,
                entrants,
                moves,
                result: pairing.result(),
                round: pairing.round,
                replay: verdict.map(|_| format!("/r/{room}/1")),
            })
        };
        in_time(stream::iter(indexes).map(game).buffered(ROOMS_AT_ONCE).try_collect()).await
    }

    /// Lets an entrant back in or, with `names`, makes a new one if need be.
    pub(crate) async fn enter(
        &self,
        code: RoomCode,
        entry: &Entry,
        names: Option<Names>,
    ) -> Result<Ticket, ErrorReply> {
        let from_key = entry.identity.map(|it| (it.key.player(), it.key.token_for(code)));
        let applicant = Applicant {
            token: TokenHash::of(&entry.token),
            is_returning: entry.is_returning,
            player: from_key.as_ref().map(|(player, token)| (*player, TokenHash::of(token))),
            is_bot: entry.identity.is_some_and(|identity| identity.is_bot),
        };
        let is_identified = entry.identity.is_some();
        let Parts { most_entrants, policy, .. } = *self.parts;
        let enter = move |event: &mut Event, now| {
            let Some(names) = &names else { return event.welcome_back(&applicant) };
            let is_generated = policy.generates_names || event.head().terms.generates_names;
            let name = if is_generated { &names.generated } else { &names.typed };
            event.enter(&applicant, name, most_entrants, now)
        };
        let (token, outbox) = (entry.token.clone(), Arc::clone(&entry.outbox));
        let allowance = entry.allowance.clone();
        self.runners
            .ask(code, enter, move |(entrant, proof), publisher| {
                let from_key = from_key.filter(|_| proof == Proof::Key).map(|(_, token)| token);
                let entrant = Some((entrant, from_key.unwrap_or(token)));
                let mut ticket = publisher.admit(outbox, entrant, allowance);
                ticket.is_identified = is_identified;
                ticket
            })
            .await
    }

    /// Makes a socket's entrant its player's, if it has said hello since it entered.
    pub(crate) async fn identify(
        &self,
        ticket: &mut Ticket,
        Identity { key, is_bot }: Identity,
    ) -> Result<(), ErrorReply> {
        let Some((_, token)) = ticket.entrant.as_ref().filter(|_| !ticket.is_identified) else {
            return Ok(());
        };
        let player = Some((key.player(), TokenHash::of(&key.token_for(ticket.event))));
        let applicant =
            Applicant { token: TokenHash::of(token), is_returning: true, player, is_bot };
        self.runners
            .ask(ticket.event, move |event, _| event.welcome_back(&applicant), |_, _| ())
            .await?;
        ticket.is_identified = true;
        Ok(())
    }

    pub(crate) async fn follow(
        &self,
        code: RoomCode,
        outbox: Arc<Outbox>,
    ) -> Result<Ticket, ErrorReply> {
        self.runners
            .ask(code, |_, _| Ok(()), |(), publisher| publisher.admit(outbox, None, None))
            .await
    }

    pub(crate) async fn pause(
        &self,
        ticket: Option<&Ticket>,
        is_paused: bool,
    ) -> Result<(), ErrorReply> {
        let (code, entrant, token) = ticket.and_then(Ticket::entrant).ok_or(Refusal::NotEntered)?;
        let pause = move |event: &mut Event, now| {
            // If the store has lost the entry, its number may be someone else's.
            let is_theirs = event.entrants().get(entrant).is_some_and(|it| it.has_token(token));
            if is_theirs { event.pause(entrant, is_paused, now) } else { Err(Refusal::NotEntered) }
        };
        self.runners.ask(code, pause, |(), _| ()).await
    }

    /// Does what only an event's organiser, or the operator, may do.
    pub(crate) async fn order<T: Send + 'static>(
        &self,
        (code, by): (RoomCode, Authority),
        mut order: impl FnMut(&mut Event, ServiceTime) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, ErrorReply> {
        let checked = move |event: &mut Event, now| match by {
            Authority::Organiser { token, player }
                if token != Some(event.head().organiser)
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
        self.parts.ask(self.parts.store.events_of(player, false, MOST_LISTED)).await.map(listings)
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
