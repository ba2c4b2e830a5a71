//! A player's ratings and listing, as they are merged or erased.

use connect4_protocol::ErrorReply;

use super::Ratings;
use crate::domain::player::PlayerId;
use crate::domain::rating::Ladder;
use crate::store::{Leaderboards, Ratings as _};

/// A merge whose heir has been given copies.
pub(crate) struct Sharing {
    heir: PlayerId,
    /// Where either had a rating as it began. On any other ladder they share the newcomer's.
    ladders: Vec<Ladder>,
}

impl Ratings {
    /// Gives `heir` copies, while the player's rooms may still need the originals.
    pub(crate) async fn share(
        &self,
        player: PlayerId,
        heir: PlayerId,
    ) -> Result<Sharing, ErrorReply> {
        let mut ladders = Vec::new();
        for whose in [player, heir] {
            ladders.extend(self.ask(self.store.ratings_of(whose)).await?.iter().map(|it| it.0));
        }
        let sharing = Sharing { heir, ladders };
        self.merge(player, &sharing).await?;
        Ok(sharing)
    }

    /// Leaves a player no rating and no listing, once any heir has theirs. Counts them.
    pub(crate) async fn pass_on(
        &self,
        player: PlayerId,
        sharing: Option<Sharing>,
    ) -> Result<usize, ErrorReply> {
        let count = self.ask(self.store.ratings_of(player)).await?.len();
        if let Some(sharing) = sharing {
            self.merge(player, &sharing).await?;
        }
        let was_listed = self.unlist(player).await?;
        if count > 0 {
            self.ask(self.store.delete_ratings(player)).await?;
        }
        Ok(count + usize::from(was_listed))
    }

    /// The heir's own listing stays, if they have one.
    async fn merge(&self, player: PlayerId, sharing: &Sharing) -> Result<(), ErrorReply> {
        let heir = sharing.heir;
        let has_ratings = loop {
            let givers = self.ask(self.store.ratings_of(player)).await?;
            let heirs = self.ask(self.store.ratings_of(heir)).await?;
            let mut is_done = true;
            for (ladder, given) in &givers {
                let own = heirs.iter().find(|it| it.0 == *ladder);
                let own = own.map(|it| it.1.clone()).unwrap_or_default();
                if let Some(merged) =
                    own.merged_with(given, heir, !sharing.ladders.contains(ladder))
                {
                    self.ask(self.store.store_merged((heir, *ladder), own.now.games, merged))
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

#[cfg(test)]
mod tests {
    use connect4_protocol::{RoomCode, Rules};
    use jiff::Timestamp;

    use super::*;
    use crate::domain::rating::{Kind, NewRating, Rating};
    use crate::domain::room::Access;
    use crate::domain::room::tests::Bench;
    use crate::live::tests::Service;
    use crate::store::{Commit, RoomStore, Write};
    use crate::supervisor::Supervisor;

    const GIVER: PlayerId = PlayerId([1; 16]);
    const HEIR: PlayerId = PlayerId([2; 16]);

    /// The games and the rating that the heir is left with, if these results fall inside the merge.
    async fn merged_across(results: &[(PlayerId, u32, i32)]) -> (u32, i32) {
        let Service { live, store } = Service::start().await;
        let ratings = Ratings::start((store.clone(), live), false, None, &Supervisor::default());
        let room = Bench::waiting(Access::Private, None).room;
        let mut write = Write::new(RoomCode::from_random(1), None, &room, Timestamp::now());
        assert_eq!(store.commit(write.clone()).await.unwrap(), Commit::Stored);

        let sharing = ratings.share(GIVER, HEIR).await.unwrap();
        for &(player, games, points) in results {
            let rating = Rating { games, points: points * 1000, ..Rating::default() };
            let ladder = Ladder::new(Rules::default(), Kind::People);
            write.room.version += 1;
            write.ratings = vec![NewRating { player, ladder, rating }];
            assert_eq!(store.commit(write.clone()).await.unwrap(), Commit::Stored);
        }
        ratings.pass_on(GIVER, Some(sharing)).await.unwrap();
        assert!(ratings.of_player(GIVER).await.unwrap().is_empty());
        let left = ratings.of_player(HEIR).await.unwrap().remove(0);
        (left.games, left.rating)
    }

    #[tokio::test]
    async fn a_newcomer_keeps_each_result_that_falls_inside_a_merge() {
        assert_eq!(merged_across(&[(GIVER, 1, 1662)]).await, (1, 1662));
        assert_eq!(merged_across(&[(GIVER, 1, 1662), (HEIR, 1, 1400)]).await, (2, 1562));
        assert_eq!(merged_across(&[(GIVER, 1, 1662), (HEIR, 1, 1662)]).await, (2, 1824));
        let three = [(GIVER, 1, 1662), (HEIR, 1, 1400), (GIVER, 2, 1700)];
        assert_eq!(merged_across(&three).await, (3, 1600));
    }
}
