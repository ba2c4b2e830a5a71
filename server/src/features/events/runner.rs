//! The task that runs one event on this node. Each round is: read, decide, commit, publish.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::event::{EventStatus, LeftBecause};
use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::parts::{Parts, ROOMS_AT_ONCE};
use super::rewind;
use super::subscribers::{Publisher, Subscribers};
use super::unwitnessed::Unwitnessed;
use crate::domain::event::{Crowd, Event, Refusal, Rows, Verdict, swiss};
use crate::domain::room::{Person, Room, TokenHash};
use crate::domain::time::ServiceTime;
use crate::live::{in_time, unavailable};
use crate::secret;
use crate::store::{Commit, Era, EventNews, EventWrite, StoreError, Write};

/// A result is settled, and whoever is free is paired, within this time.
const ROUND_WHILE_RUNNING: Duration = Duration::from_millis(200);
const ROUND_OTHERWISE: Duration = Duration::from_millis(500);
const ROUND_WITH_NOBODY_HERE: Duration = Duration::from_secs(2);
/// However many requests come, they share rounds that are at least this far apart.
const SHORTEST_ROUND: Duration = Duration::from_millis(10);
/// A damaged event may stay due, and trying it more often would fill the log.
const REST_AFTER_DAMAGE: Duration = Duration::from_secs(5);
const AUDIT_INTERVAL: Duration = Duration::from_secs(10);
/// How long an event that nobody needs stays in memory.
const LINGER: Duration = Duration::from_secs(30);
const REQUESTS_PER_ROUND: usize = 256;

pub(super) trait Request: Send {
    /// It is called again, on the newer event, if another node's change got there first.
    fn decide(&mut self, event: &mut Event, now: ServiceTime);

    /// Answers, once the last decision has been stored or cannot be.
    fn finish(self: Box<Self>, stored: Result<&mut Publisher<'_>, ErrorReply>);

    fn is_abandoned(&self) -> bool;
}

pub(super) struct Runner {
    parts: Arc<Parts>,
    code: RoomCode,
    /// Between rounds it is exactly what the store had at `version`.
    event: Option<Event>,
    version: u64,
    era: Era,
    /// The event and its version as an earlier era left them, until it has been read afresh.
    former: Option<(Event, u64)>,
    /// The entrants who are connected to other nodes.
    elsewhere: Crowd,
    subscribers: Subscribers,
    /// At most one check of the rooms in play, which gives the pairings whose room is gone.
    audit: JoinSet<Vec<(usize, RoomCode)>>,
    next_audit: Instant,
    unwitnessed: Unwitnessed,
}

impl Runner {
    pub(super) fn new(parts: Arc<Parts>, code: RoomCode) -> Self {
        let (subscribers, next_audit) = (Subscribers::new(code), Instant::now());
        let (event, version, era, former, elsewhere, audit, unwitnessed) = Default::default();
        Self {
            parts,
            code,
            event,
            version,
            era,
            former,
            elsewhere,
            subscribers,
            audit,
            next_audit,
            unwitnessed,
        }
    }

    pub(super) async fn serve_until_idle(
        &mut self,
        waiting: &mut mpsc::Receiver<Box<dyn Request>>,
    ) {
        let (mut next_round, mut needed_at) = (Instant::now(), Instant::now());
        loop {
            let mut requests = Vec::new();
            let _ =
                timeout_at(next_round, waiting.recv_many(&mut requests, REQUESTS_PER_ROUND)).await;
            let began = Instant::now();
            if !requests.is_empty() || !self.subscribers.is_empty() || self.is_due() {
                needed_at = began;
            }
            let outcome = self.round(requests).await;
            if outcome.is_err() || !self.parts.live.clock.is_in_step() {
                self.unwitnessed = Unwitnessed::default();
            }
            let is_gone = outcome.is_err_and(|error| error.code == ErrorCode::NoEvent);
            if is_gone {
                self.subscribers.dismiss_everyone(LeftBecause::Deleted);
                (self.event, self.version) = (None, 0);
            }
            if is_gone || (self.subscribers.is_empty() && began - needed_at > LINGER) {
                return;
            }
            next_round = began
                + match self.event.as_ref().map(|event| event.head().status()) {
                    Some(_) if self.subscribers.is_empty() => ROUND_WITH_NOBODY_HERE,
                    Some(EventStatus::Running) => ROUND_WHILE_RUNNING,
                    Some(_) => ROUND_OTHERWISE,
                    None if self.former.is_some() => ROUND_OTHERWISE,
                    None => REST_AFTER_DAMAGE,
                };
            sleep_until(began + SHORTEST_ROUND).await;
        }
    }

    /// A game in play needs it too, to see who is there when that ends.
    fn is_due(&self) -> bool {
        let Some(event) = &self.event else { return false };
        let is_time = event.head().due().is_some_and(|time| time <= self.parts.live.clock.now());
        is_time || event.open_pairings().next().is_some()
    }

    async fn round(&mut self, mut requests: Vec<Box<dyn Request>>) -> Result<(), ErrorReply> {
        let outcome = in_time(self.change(&mut requests)).await;
        let event = match outcome.and_then(|()| self.event.as_ref().ok_or_else(unavailable)) {
            Ok(event) => event,
            Err(error) => {
                // The commit may still land, and the next read then brings it.
                self.event.iter_mut().for_each(Event::undo_changes);
                requests.into_iter().for_each(|request| request.finish(Err(error.clone())));
                return Err(error);
            }
        };
        let now = (self.parts.live.clock.now(), self.parts.live.clock.date());
        let mut publisher = self.subscribers.publisher((event, self.version), &self.elsewhere, now);
        for request in requests {
            request.finish(Ok(&mut publisher));
            tokio::task::coop::consume_budget().await;
        }
        publisher.publish().await;
        self.audit_if_due();
        Ok(())
    }

    /// Decides on the latest version, again and again until no other node gets there first.
    async fn change(&mut self, requests: &mut Vec<Box<dyn Request>>) -> Result<(), ErrorReply> {
        let parts = Arc::clone(&self.parts);
        let Parts { store, crowds, live, metrics, .. } = &*parts;
        let gone = self.audit.try_join_next().and_then(Result::ok).unwrap_or_default();
        loop {
            let mut results = self.read().await?;
            let here = self.subscribers.crowd();
            let elsewhere = crowds.exchange(self.code, &here, live.clock.now());
            self.elsewhere = live.health.ask(elsewhere).await?;

            let (event, now) = (self.event.as_mut().ok_or_else(unavailable)?, live.clock.now());
            // These come last, so a game that had a result keeps it. If the store has lost a pairing,
            // its number may be another game's.
            let is_same =
                |it: &&(_, _)| event.pairings().get(it.0).is_some_and(|now| now.room == it.1);
            results.extend(gone.iter().filter(is_same).map(|&(index, _)| (index, None)));
            let connected = here.with(&self.elsewhere);
            self.unwitnessed.hold_back(&mut results, (event, &connected), (now, parts.return_time));
            // While the store takes no writes, there is no harm in showing what it has.
            for (index, verdict) in results.into_iter().filter(|_| live.health.is_up()) {
                event.settle(index, verdict, (now, &connected));
            }
            requests.retain(|request| !request.is_abandoned());
            requests.iter_mut().for_each(|request| request.decide(event, now));
            if live.clock.is_in_step() {
                advance(event, now, &connected, &parts).await?;
            }
            if live.health.is_up() {
                event.forget_removed_if_over();
            }
            let Some(rows) = event.changes() else { return Ok(()) };

            let rooms = new_rooms(self.code, event, &rows, &parts);
            let (opened, next) = (rooms.len() as u64, (self.code, self.version + 1));
            let write = EventWrite::new(next, &rows, rooms, live.clock.date());
            let write =
                write.telling(event.causes(&connected, now)).waking_at(event.starts_itself_at());
            if live.health.ask(self.era.fence(store.commit_event(write))).await? == Commit::Conflict
            {
                event.undo_changes();
                continue;
            }
            event.keep_changes();
            self.version += 1;
            live.rooms.count_new(opened);
            metrics.event_games.inc_by(opened);
            if has_players_who_have_gone(event, &rows) {
                self.next_audit = Instant::now();
            }
            return Ok(());
        }
    }

    /// Takes in what the store has beyond this version, and gives the results that wait there.
    async fn read(&mut self) -> Result<Vec<(usize, Option<Verdict>)>, ErrorReply> {
        let mut news = self.news().await?;
        let (results, version) = (std::mem::take(&mut news.results), news.version);
        if version == 0 {
            self.compare_with_former();
            return Err(Refusal::NoEvent.into());
        }
        if version == self.version {
            return Ok(results);
        }
        // A database that was restored has gone back, and is then read afresh.
        let held = self.event.take();
        if std::mem::take(&mut self.version) > version {
            return Err(unavailable());
        }
        let is_whole = held.is_none();
        let adopt = move || {
            let rows = news.rows()?;
            let mut event = held.unwrap_or_else(|| Event::new(rows.head.clone()));
            event.adopt(rows).map(|()| event)
        };
        // Adding up the games of a long event takes a while.
        let adopted = if is_whole {
            spawn_blocking(adopt).await.map_err(|_| unavailable())?
        } else {
            adopt()
        };
        let adopted = adopted.map_err(|why| StoreError::unreadable_event(self.code, why));
        let event = self.parts.live.health.ask(async { adopted }).await?;
        (self.event, self.version) = (Some(event), version);
        self.compare_with_former();
        Ok(results)
    }

    /// What the store has beyond this version or, in a new era, all of the event.
    async fn news(&mut self) -> Result<EventNews, ErrorReply> {
        let Parts { store, live, .. } = &*self.parts;
        loop {
            let era = live.history().present().await?;
            if std::mem::replace(&mut self.era, era) != era
                && let Some(event) = self.event.take()
            {
                self.former = Some((event, std::mem::take(&mut self.version)));
            }
            let news = live.health.ask(store.event_news(self.code, self.version)).await?;
            if live.history().is_present(era) {
                return Ok(news);
            }
        }
    }

    fn compare_with_former(&mut self) {
        let Some((former, version)) = self.former.take() else { return };
        self.subscribers.forget_shown();
        let goes_on = |event| rewind::goes_on((&former, version), (event, self.version));
        if !self.event.as_ref().is_some_and(goes_on) {
            tracing::warn!(
                event = %self.code,
                version,
                "history has changed: the database has lost what this event showed, so its people start over"
            );
            self.subscribers.start_over();
        }
    }

    /// Looks at each game in play. One whose entrant has left is resigned, and one whose room has
    /// been closed or is damaged is void. Whatever fails is left to the next audit.
    fn audit_if_due(&mut self) {
        let is_due = self.audit.is_empty() && self.next_audit <= Instant::now();
        let Some(event) = self.event.as_ref().filter(|_| is_due) else { return };
        let checks = event.open_pairings().map(|(index, pairing)| {
            let entrant = |it: Person| &event.entrants()[pairing.entrants[it.index()]];
            let leaver = Person::BOTH.into_iter().find(|&it| entrant(it).is_out());
            let leaver =
                leaver.map(|it| (it, entrant(it).has_gone(), entrant(it).has_chosen_to_leave()));
            let (parts, room) = (Arc::clone(&self.parts), pairing.room);
            async move {
                match leaver {
                    Some((person, true, by_choice)) => {
                        parts.expel(room, person, by_choice).await.ok()?
                    }
                    Some((person, _, by_choice)) => {
                        parts.forfeit(room, person, by_choice).await.ok()?
                    }
                    None => {}
                }
                parts.room(room).await.ok()?.is_none().then_some((index, room))
            }
        });
        let checks = stream::iter(Vec::from_iter(checks)).buffer_unordered(ROOMS_AT_ONCE);
        self.audit.spawn(checks.filter_map(std::future::ready).collect());
        self.next_audit = Instant::now() + AUDIT_INTERVAL;
    }
}

/// Does whatever is due: it starts the event, pairs or ends it.
async fn advance(
    event: &mut Event,
    now: ServiceTime,
    connected: &Crowd,
    parts: &Parts,
) -> Result<(), ErrorReply> {
    let date = parts.live.clock.date();
    if event.starts_itself_at().is_some_and(|it| it <= date) {
        let last_time = parts.last_time(event.head()).await?;
        event.start((now, date), &last_time)?;
    }
    if event.head().status() != EventStatus::Running {
        return Ok(());
    }
    let mut codes = TokenHash::of(&secret::new_token()?).room_codes();
    let has_room = parts.live.rooms.stored() < parts.most_rooms;
    if let Some(field) = event.advance(now, connected, has_room.then_some(&mut codes as _)) {
        let draw = spawn_blocking(move || swiss::pair(&field)).await.map_err(|_| unavailable())?;
        event.begin_swiss_round(draw, now, &mut codes);
    }
    Ok(())
}

fn new_rooms(code: RoomCode, event: &Event, rows: &Rows, parts: &Parts) -> Vec<Write> {
    let (terms, clock) = (rows.head.terms, &parts.live.clock);
    let (now, date) = (clock.now(), clock.date());
    let new = rows.pairings.iter().map(|(_, it)| it).filter(|pairing| pairing.ending.is_none());
    new.map(|pairing| {
        let seats = pairing.entrants.map(|index| event.entrants()[index].occupant());
        let room = Room::reserved(
            terms.hosting(code),
            seats,
            (event.game_of(pairing), event.clock_of(pairing)),
            parts.policy,
            (now, date),
        )
        .rated_if(terms.is_rated);
        Write::new(pairing.room, None, &room, date)
    })
    .collect()
}

/// Whether one of these entrants has left a game in play, which is to be resigned at once.
fn has_players_who_have_gone(event: &Event, rows: &Rows) -> bool {
    rows.entrants.iter().any(|(index, it)| it.is_out() && event.room_of(*index).is_some())
}
