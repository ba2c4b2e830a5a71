//! What people see of ratings: their own, and the leaderboards. A result moves them in its own commit.

mod pass_on;
mod sweep;

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{
    BoardRating, Career, Careers, ErrorReply, Leader, Leaders, Name, PastRating,
};
use jiff::Timestamp;
use tokio::sync::Semaphore;

use self::sweep::LAST_RANK;
use crate::domain::names;
use crate::domain::player::PlayerId;
use crate::domain::rating::{Kind, Ladder, Rating, StoredRating, rounded};
use crate::live::{Live, in_time};
use crate::store::{Leaderboards, Ratings as _, Store, StoreError};
use crate::supervisor::Supervisor;

const MOST_LEADERS: u32 = 100;
const REQUESTS_AT_ONCE: usize = 4;

pub(crate) struct Ratings {
    store: Arc<dyn Store>,
    live: Live,
    generates_names: bool,
    /// A flood of requests waits here, and not in a queue of the store's.
    permits: Semaphore,
}

impl Ratings {
    /// Ratings that no game moves are kept for as long as games are.
    pub(crate) fn start(
        (store, live): (Arc<dyn Store>, Live),
        generates_names: bool,
        keep: Option<Duration>,
        supervisor: &Supervisor,
    ) -> Self {
        let sweep = sweep::keep_sweeping(store.clone(), live.clock.clone(), keep);
        supervisor.spawn("deletes old ratings and ranks", sweep);
        Self { store, live, generates_names, permits: Semaphore::new(REQUESTS_AT_ONCE) }
    }

    pub(crate) async fn of_player(&self, player: PlayerId) -> Result<Vec<BoardRating>, ErrorReply> {
        let (ratings, date) = (self.ask(self.store.ratings_of(player)).await?, self.date());
        Ok(ratings.iter().map(|(ladder, rating)| shown(*ladder, &rating.now, date)).collect())
    }

    pub(crate) async fn careers(&self, player: PlayerId) -> Result<Careers, ErrorReply> {
        let (all, date) = (self.ask(self.store.ratings_of(player)).await?, self.date());
        let mut ratings = Vec::new();
        for (ladder, StoredRating { now: rating, past }) in &all {
            let (held_back, mut rank) = (rating.held_back(date), None);
            if held_back.is_none() {
                let above =
                    self.store.count_above((player, *ladder, rating), date.as_second(), LAST_RANK);
                rank = Some(self.ask(above).await? + 1).filter(|&rank| rank <= LAST_RANK);
            }
            let history = past.newest_first().rev().map(|it| {
                let at = Timestamp::from_second(it.at_s.into()).unwrap_or_default().to_string();
                PastRating { at, rating: it.rounded.into() }
            });
            let (now, history) = (shown(*ladder, rating, date), history.collect());
            ratings.push(Career { now, rank, held_back, history });
        }
        let listed_as = self.ask(self.store.listing_of(player)).await?;
        Ok(Careers { listed_as: listed_as.map(|name| self.name(player, name)), ratings })
    }

    pub(crate) async fn leaders(&self, ladder: Ladder) -> Result<Leaders, ErrorReply> {
        let rows =
            self.ask(self.store.leaders(ladder, self.date().as_second(), MOST_LEADERS)).await?;
        let leaders = rows.into_iter().zip(1..).map(|(row, rank)| {
            let name = self.name(row.player, row.name);
            Leader { rank, name, rating: rounded(row.points), games: row.games }
        });
        Ok(Leaders { leaders: leaders.collect() })
    }

    pub(crate) async fn list(&self, player: PlayerId, name: Name) -> Result<(), ErrorReply> {
        self.ask(self.store.list(player, &self.name(player, name), self.date().as_second())).await
    }

    /// Says whether they were listed.
    pub(crate) async fn unlist(&self, player: PlayerId) -> Result<bool, ErrorReply> {
        self.ask(self.store.unlist(player)).await
    }

    fn name(&self, player: PlayerId, typed: Name) -> Name {
        if self.generates_names { names::generate(names::seed_of(player), None) } else { typed }
    }

    fn date(&self) -> Timestamp {
        self.live.clock.date()
    }

    async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, ErrorReply> {
        in_time(async {
            let _turn = self.permits.acquire().await;
            self.live.health.ask(request).await
        })
        .await
    }
}

fn shown(ladder: Ladder, rating: &Rating, date: Timestamp) -> BoardRating {
    BoardRating {
        board: ladder.size.to_string(),
        pop_out: ladder.pop_out,
        bot: ladder.kind == Kind::Bots,
        rating: rating.rounded(),
        deviation: rating.rounded_deviation(date),
        provisional: rating.is_provisional(date),
        games: rating.games,
    }
}
