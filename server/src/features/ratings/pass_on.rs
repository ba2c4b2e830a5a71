//! A player's ratings and listing, as they are merged or erased.

use connect4_protocol::ErrorReply;

use super::Ratings;
use crate::domain::player::PlayerId;
use crate::domain::rating::{Ladder, MergeStep, Rating};
use crate::store::{Leaderboards, Ratings as _};

impl Ratings {
    /// Gives `heir` copies, while the player's rooms may still need the originals.
    pub(crate) async fn share(&self, player: PlayerId, heir: PlayerId) -> Result<(), ErrorReply> {
        self.merge(player, heir, |step| matches!(step, MergeStep::Copy { .. })).await
    }

    /// Leaves a player no rating and no listing, once any heir has theirs. Counts them.
    pub(crate) async fn pass_on(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, ErrorReply> {
        let count = self.ask(self.store.ratings_of(player)).await?.len();
        if let Some(heir) = heir {
            self.merge(player, heir, |_| true).await?;
        }
        let was_listed = self.unlist(player).await?;
        if count > 0 {
            self.ask(self.store.delete_ratings(player)).await?;
        }
        Ok(count + usize::from(was_listed))
    }

    /// The heir's own listing stays, if they have one.
    async fn merge(
        &self,
        player: PlayerId,
        heir: PlayerId,
        is_due: fn(&MergeStep) -> bool,
    ) -> Result<(), ErrorReply> {
        let has_ratings = loop {
            let givers = self.ask(self.store.past_ratings_of(player)).await?;
            let heirs = self.ask(self.store.past_ratings_of(heir)).await?;
            let mut is_done = true;
            for (ladder, _) in givers.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::first) {
                let heirs = history(&heirs, *ladder);
                if let Some(step) =
                    MergeStep::next(&history(&givers, *ladder), &heirs).filter(is_due)
                {
                    let games = heirs.last().map_or(0, |it| it.games);
                    self.ask(self.store.merge_rating((player, heir), *ladder, games, &step))
                        .await?;
                    is_done = false;
                }
            }
            if is_done {
                break !givers.is_empty();
            }
        };
        let given = self.ask(self.store.listing_of(player)).await?;
        if (given.is_some() || has_ratings)
            && let Some(name) = self.ask(self.store.listing_of(heir)).await?.or(given)
        {
            self.list(heir, name).await?;
        }
        Ok(())
    }
}

fn history(all: &[(Ladder, Rating)], ladder: Ladder) -> Vec<Rating> {
    all.iter().filter(|it| it.0 == ladder).map(|it| it.1.clone()).collect()
}
