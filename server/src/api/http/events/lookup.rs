//! Looking up the event in a request's path, and its series.

use tokio::task::spawn_blocking;

use crate::api::http::caller::Caller;
use crate::api::http::error::HttpError;
use crate::api::limits::price;
use crate::domain::event::Season;
use crate::features::events::{Snapshot, parse_event_code};
use crate::live::unavailable;

impl Caller {
    pub(super) async fn snapshot(&self) -> Result<Snapshot, HttpError> {
        let lookup = async { self.app.events.snapshot(parse_event_code(self.segment(0))?).await };
        Ok(self.guess().look_up(lookup).await?)
    }

    /// Gives what `read` makes of the series of the event in the path. A long one takes a while to
    /// add up, so that is paid for, and done on another thread.
    pub(super) async fn season<T: Send + 'static>(
        &self,
        read: impl FnOnce(Season) -> Option<T> + Send + 'static,
    ) -> Result<T, HttpError> {
        let _turn = self.app.limits.take_turn(self.source).await?;
        let lookup = async { self.app.events.gather(parse_event_code(self.segment(0))?).await };
        let gathered = self.guess().look_up(lookup).await?;
        self.app.limits.charge_for_request(
            self.source,
            price::Request::of_season(gathered.rows, gathered.games_read),
        );
        let outcome = spawn_blocking(move || read(Season::new(gathered.events))).await;
        Ok(outcome.ok().flatten().ok_or_else(unavailable)?)
    }
}
