//! Events that follow one another: making the next, and adding them up.

use connect4_protocol::event::{EventName, EventStatus};
use connect4_protocol::{ErrorReply, RoomCode, Token};

use super::{Authority, Events};
use crate::domain::event::{Event, Head, Refusal, Results, Season, Terms};
use crate::domain::room::TokenHash;
use crate::secret;
use crate::store::SeriesEntry;

const MOST_EVENTS: usize = 200;

impl Events {
    /// The series of an event, which may be the only one in it.
    pub(crate) async fn season(&self, code: RoomCode) -> Result<Season, ErrorReply> {
        let mut events = Vec::new();
        for entry in self.parts.series(code).await? {
            events.extend(self.results(entry).await?);
        }
        if events.is_empty() {
            events.push(self.live_results(code).await?);
        }
        Ok(Season::new(events))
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
        let (head, place) = self.order(order, make_room).await?;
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
    async fn results(&self, entry: SeriesEntry) -> Result<Option<Results>, ErrorReply> {
        let SeriesEntry { code, version, status, .. } = entry;
        if status == EventStatus::Running {
            return self.live_results(code).await.map(Some);
        }
        if let Some(results) = self.remembered.lock().get(code, version) {
            return Ok(results);
        }
        let results = self.parts.stored_results(code).await?;
        self.remembered.lock().put(code, version, results.clone());
        Ok(results)
    }

    async fn live_results(&self, code: RoomCode) -> Result<Results, ErrorReply> {
        self.runners.ask(code, |_, _| Ok(()), |(), publisher| publisher.results()).await
    }
}
