//! Looking up the ratings of a room's players, and taking turns to change them.

use connect4_protocol::ErrorReply;
use futures_util::future::{OptionFuture, try_join};
use jiff::Timestamp;
use tokio::sync::{Mutex, MutexGuard};

use super::Health;
use crate::domain::player::PlayerId;
use crate::domain::room::{Person, Room};
use crate::store::{Ratings, Store};

/// The store lets only one of a player's simultaneous results through. The rest queue here, by the
/// first byte of the player's id, or each would try again once for every other.
pub(super) struct RatingTurns([Mutex<()>; 256]);

impl Default for RatingTurns {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl RatingTurns {
    pub(super) async fn take(&self, room: &Room) -> Vec<MutexGuard<'_, ()>> {
        let players = Person::BOTH.into_iter().filter_map(|it| room.player_of(it));
        let mut queues = Vec::from_iter(players.map(|PlayerId([first, ..])| usize::from(first)));
        queues.sort_unstable();
        queues.dedup();
        let mut turns = Vec::new();
        for queue in queues {
            turns.push(self.0[queue].lock().await);
        }
        turns
    }
}

/// Gives a rated room what the store has for its players, and says whether any of that was news.
pub(super) async fn look_up(
    room: &mut Room,
    (store, health): (&dyn Store, &Health),
    date: Timestamp,
) -> Result<bool, ErrorReply> {
    let Some(ladder) = room.ladder() else { return Ok(false) };
    let [host, guest] = Person::BOTH.map(|person| {
        let read = OptionFuture::from(room.player_of(person).map(|it| store.rating(it, ladder)));
        async { read.await.transpose() }
    });
    let found: [_; 2] = health.ask(try_join(host, guest)).await?.into();
    let mut is_news = false;
    for (person, rating) in Person::BOTH.into_iter().zip(found) {
        is_news |= rating.is_some_and(|rating| room.note_rating(person, rating, date));
    }
    Ok(is_news)
}
