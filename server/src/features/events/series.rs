//! Events that follow one another: making the next, and adding them up.

use std::sync::Arc;

use connect4_protocol::event::{EventName, EventStatus};
use connect4_protocol::{ErrorReply, RoomCode, Token};

use super::{Authority, Events, remembered};
use crate::domain::event::{Event, Head, Refusal, Results, Season, Terms};
use crate::domain::room::TokenHash;
use crate::secret;
use crate::store::SeriesEntry;

const MOST_EVENTS: usize = 200;

/// The events of a series, oldest first, and the work that it took to gather them.
#[derive(Default)]
pub(crate) struct Gathered {
    pub(crate) events: Vec<Results>,
    pub(crate) rows: usize,
    pub(crate) games_read: usize,
}

impl Events {
    /// The series of an event, which may be the only one in it.
    pub(crate) async fn gather(&self, code: RoomCode) -> Result<Gathered, ErrorReply> {
        let mut gathered = Gathered::default();
        for entry in self.parts.series(code).await? {
            let results = self.results(entry, &mut gathered).await?;
            gathered.rows += remembered::rows(results.as_ref());
            gathered.events.extend(results);
        }
        if gathered.events.is_empty() {
            gathered.events.push(self.live_results(code).await?);
        }
        Ok(gathered)
    }

    /// The event to which the code of a series' first leads on.
    pub(crate) async fn current(&self, first: RoomCode) -> Result<Option<RoomCode>, ErrorReply> {
        let series = self.parts.series(first).await?;
        Ok(Season::current(&Vec::from_iter(series.iter().map(|it| (it.code, it.status)))))
    }

    /// The event that follows one with this head, if there is one yet.
    pub(crate) async fn following(&self, head: &Head) -> Result<Option<RoomCode>, ErrorReply> {
        let Some(place) = head.place() else { return Ok(None) };
        let series = self.parts.series(place.first).await?;
        match series.iter().find(|it| it.place > place.number) {
            None if series.len() >= MOST_EVENTS => Err(Refusal::SeriesIsFull(MOST_EVENTS).into()),
            next => Ok(next.map(|it| it.code)),
        }
    }

    /// Makes the event that follows. The store lets one event have each place, so of two who ask at
    /// once both get the same.
    pub(crate) async fn create_next(
        &self,
        order @ (code, _): (RoomCode, Authority),
        (name, terms): (EventName, Terms),
    ) -> Result<RoomCode, ErrorReply> {
        let most = self.parts.most_entrants;
        let make_room = move |event: &mut Event, now| {
            let place = event.place_for_next(code, most, now);
            Ok((event.head().clone(), place))
        };
        let (head, mut place) = self.order(order, make_room).await?;
        if head.has_had_a_next() {
            place = place.above(&self.gather(code).await?.events);
        }
        let (name, terms) = self.under_policy(name, terms);
        let next = head.followed_by(name, terms, place);
        loop {
            if let Some(code) = self.try_to_create(&next).await? {
                return Ok(code);
            }
            if let Some(code) = self.following(&head).await? {
                return Ok(code);
            }
        }
    }

    /// Links an event to the next, and gives the token for that which goes with the caller's secret.
    pub(crate) async fn lead_on(
        &self,
        order: (RoomCode, Authority),
        next: RoomCode,
        secret: &Token,
    ) -> Result<Token, ErrorReply> {
        let token = secret::token_from(secret, next);
        let hash = TokenHash::of(&token);
        self.change(order, move |event, _| event.lead_on_to(next)).await?;
        self.change((next, Authority::Operator), move |event, _| event.accept_token(hash)).await?;
        Ok(token)
    }

    /// `None` for an event that is damaged, or has just been deleted.
    async fn results(
        &self,
        entry: SeriesEntry,
        so_far: &mut Gathered,
    ) -> Result<Option<Results>, ErrorReply> {
        let SeriesEntry { code, version, status, .. } = entry;
        // If its runner fails, reading it tells damage from an outage.
        if status == EventStatus::Running
            && let Ok(results) = self.live_results(code).await
        {
            return Ok(Some(results));
        }
        if let Some(results) = self.remembered.lock().get(code, version) {
            return Ok(results);
        }
        let results = self.parts.stored_results(code).await?;
        so_far.games_read += results.as_ref().map_or(0, |it| it.games);
        // A series that is too large would otherwise push its own start out, and never find anything.
        if so_far.rows + remembered::rows(results.as_ref()) <= remembered::MOST_ROWS {
            self.remembered.lock().put(code, version, results.clone());
        }
        Ok(results)
    }

    async fn live_results(&self, code: RoomCode) -> Result<Results, ErrorReply> {
        let shared = self.runners.ask(code, |_, _| Ok(()), |(), publisher| publisher.results());
        shared.await.map(Arc::unwrap_or_clone)
    }
}
