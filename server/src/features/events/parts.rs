//! All that events may reach, and their dealings with the store and the rooms.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::event::EventStatus;
use connect4_protocol::{ErrorReply, RoomCode};
use tokio::task::spawn_blocking;

use crate::cluster::Crowds;
use crate::domain::event::{Crowd, Event, Finisher, Head, Results};
use crate::domain::room::{Person, Policy};
use crate::live::{Live, LiveRoom, in_time, unavailable};
use crate::metrics::Metrics;
use crate::store::{Series as _, SeriesEntry, Store};

pub(super) const ROOMS_AT_ONCE: usize = 32;

pub(crate) struct Parts {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) crowds: Arc<dyn Crowds>,
    pub(crate) live: Live,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) policy: Policy,
    /// How long someone whom an outage has dropped is waited for.
    pub(crate) return_time: Duration,
    pub(crate) most_entrants: usize,
    /// Nobody is paired while the store has this many rooms.
    pub(crate) most_rooms: u64,
    /// How long an event is kept once it is over.
    pub(crate) keep: Option<Duration>,
}

impl Parts {
    pub(super) async fn room(&self, code: RoomCode) -> Result<Option<Arc<LiveRoom>>, ErrorReply> {
        in_time(self.live.rooms.find_sound(code)).await
    }

    pub(super) async fn expel(
        &self,
        code: RoomCode,
        person: Person,
        by_choice: bool,
    ) -> Result<(), ErrorReply> {
        let Some(room) = self.room(code).await? else { return Ok(()) };
        in_time(room.expel(person, by_choice)).await
    }

    /// Resigns the game in play of an entrant who has withdrawn.
    pub(super) async fn forfeit(
        &self,
        code: RoomCode,
        person: Person,
        by_choice: bool,
    ) -> Result<(), ErrorReply> {
        let Some(room) = self.room(code).await? else { return Ok(()) };
        in_time(room.edit(|room, moment| room.forfeit(person, by_choice, moment))).await
    }

    pub(super) async fn series(&self, code: RoomCode) -> Result<Vec<SeriesEntry>, ErrorReply> {
        self.live.ask(self.store.series_events(code)).await
    }

    /// Reads a whole event, and keeps only its results. `None` if it is gone or damaged.
    pub(super) async fn stored_results(
        &self,
        code: RoomCode,
    ) -> Result<Option<Results>, ErrorReply> {
        let news = self.live.ask(self.store.event_news(code, 0)).await?;
        if news.version == 0 {
            return Ok(None);
        }
        let add_up = move || {
            let rows = news.rows()?;
            let mut event = Event::new(rows.head.clone());
            event.adopt(rows).map(|()| event.results(code, &event.standings(&Crowd::default())))
        };
        let results = spawn_blocking(add_up).await.map_err(|_| unavailable())?;
        let warn =
            |why: &_| tracing::warn!(event = %code, %why, "a series goes without this event");
        Ok(results.inspect_err(warn).ok())
    }

    /// Who was in the last event that was played before this one, by rank, if its start needs that.
    pub(super) async fn last_time(&self, head: &Head) -> Result<Vec<Finisher>, ErrorReply> {
        let Some(place) = head.place().filter(|_| head.is_seeded_by_last_time()) else {
            return Ok(Vec::new());
        };
        let series = self.series(place.first).await?.into_iter().rev();
        for earlier in
            series.filter(|it| it.place < place.number && it.status != EventStatus::Waiting)
        {
            if let Some(results) =
                self.stored_results(earlier.code).await?.filter(|it| it.has_started)
            {
                return Ok(results.finishers);
            }
        }
        Ok(Vec::new())
    }
}
