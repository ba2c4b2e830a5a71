//! The changes that reach all that is a player's: their keys, devices, blocks, events, rooms, games,
//! ratings, restrictions and what reports keep of them.
//!
//! Each goes in steps that are safe to repeat. Events come before rooms, since they may go on to
//! seat the player in new ones.

use connect4_protocol::ErrorReply;

use super::app::App;
use super::limits::{Source, price};
use crate::domain::player::{PlayerId, ShownKey};
use crate::features::backups::Erased;
use crate::features::players::Fate;
use crate::live::unavailable;

const GATHERINGS: usize = 10;

impl App {
    /// Says whether the player had anything.
    pub(super) async fn erase(&self, player: PlayerId) -> Result<bool, ErrorReply> {
        let Some(backups) = &self.backups else { return self.erase_in_the_store(player).await };
        // A backup from before a merge has their things under a former id.
        let mut ids = self.players.keyring_of(&[player]).await?.former_ids_of(player);
        ids.push(player);
        let had_anything = self.erase_in_the_store(player).await;
        // After a failure in the last step, a repeat would find nothing and note nothing.
        if !matches!(had_anything, Ok(false)) {
            backups.note_erasure(ids.into_iter().map(Erased::Player).collect()).await;
        }
        had_anything
    }

    /// For a player whom a restore may have brought back.
    pub(super) async fn erase_again(&self, player: PlayerId) -> Result<(), ErrorReply> {
        if self.players.unused_among(vec![player]).await?.is_empty() {
            self.erase_in_the_store(player).await?;
        }
        Ok(())
    }

    async fn erase_in_the_store(&self, player: PlayerId) -> Result<bool, ErrorReply> {
        let mut had_anything = self.dissolve(player, Fate::Erased).await;
        for former in self.players.unmerged_ids_of(player).await? {
            had_anything = self.dissolve(former, Fate::Erased).await.and(had_anything);
        }
        let had_anything = had_anything? > 0;
        self.players.erase_keys(player).await.map(|()| had_anything)
    }

    /// Says whether `other`'s player had anything to give. Its keys move last, so that whatever a
    /// failure leaves behind can still be reached.
    pub(super) async fn merge(
        &self,
        other: ShownKey,
        heir: ShownKey,
        payer: Source,
    ) -> Result<bool, ErrorReply> {
        let from = self.players.resolve(other).await?.player();
        let to = self.players.resolve(heir).await?.player();
        self.moderation.excuse_newcomer(from, to).await?;
        let moved = if from == to { 0 } else { self.dissolve(from, Fate::GivenTo(to)).await? };
        self.charge_for_changes(payer, moved);
        self.players.link(other, heir).await?;
        self.gather(heir).await.map(|()| from == to || moved > 0)
    }

    /// Makes `key` the only way to `shown`'s player. Says false if it is another player's.
    pub(super) async fn replace_keys(
        &self,
        shown: ShownKey,
        key: ShownKey,
        payer: Source,
    ) -> Result<bool, ErrorReply> {
        // What lies under a former id would keep its tokens.
        self.gather(shown).await?;
        let Some((player, ended)) = self.players.replace_keys(shown, key).await? else {
            return Ok(false);
        };
        if let Some(backups) = &self.backups {
            let ended = ended.into_iter().map(|old| Erased::Key(old, key.hash()));
            backups.note_erasure(ended.collect()).await;
        }
        self.charge_for_changes(payer, self.end_tokens(player).await?);
        Ok(true)
    }

    /// For a key that a restore may have brought back.
    pub(super) async fn replace_again(&self, hashes: [PlayerId; 2]) -> Result<(), ErrorReply> {
        let [old, new] = hashes.map(ShownKey::standing_in_for);
        let player = self.players.resolve(old).await?.player();
        if self.players.unused_among(vec![player]).await?.is_empty() {
            // A backup from before a merge has them as two players.
            self.merge(new, old, Source::Exempt).await?;
            // The key goes last, since until then it must lead a repeat to the player.
            self.end_tokens(player).await?;
            self.players.replace_keys(old, new).await?;
        }
        Ok(())
    }

    /// For when something was made `player`'s by a key that had just come to lead to `now`. The
    /// change of keys may have passed over it.
    pub(super) async fn catch_up(&self, player: PlayerId, now: PlayerId) -> Result<(), ErrorReply> {
        // Only a replacement leaves the player with a key.
        if self.players.keyring_of(&[player]).await?.is_linked(player) {
            self.end_tokens(player).await.map(drop)
        } else {
            self.dissolve(player, Fate::GivenTo(now)).await.map(drop)
        }
    }

    /// Gives a player what lies under their former ids. They may be merged again meanwhile.
    async fn gather(&self, key: ShownKey) -> Result<(), ErrorReply> {
        for _ in 0..GATHERINGS {
            let player = self.players.resolve(key).await?.player();
            let unmerged = self.players.unmerged_ids_of(player).await?;
            if unmerged.is_empty() {
                return Ok(());
            }
            for former in unmerged {
                self.dissolve(former, Fate::GivenTo(player)).await?;
            }
        }
        Err(unavailable())
    }

    /// Counts all that the player had.
    async fn dissolve(&self, player: PlayerId, fate: Fate) -> Result<usize, ErrorReply> {
        let heir = if let Fate::GivenTo(heir) = fate { Some(heir) } else { None };
        self.moderation.find_owners().await?;
        let sharing = match heir {
            // Each room looks the heir's rating up as it is handed over.
            Some(heir) => Some(self.ratings.share(player, heir).await?),
            None => self.moderation.forget_addresses_of(player).await.map(|_| None)?,
        };
        let devices = self.notices.pass_on(player, heir).await;
        let organised = self.events.pass_on(player, heir).await;
        let entered = self.events.dissolve(player, heir).await;
        let played = self.players.dissolve(player, fate).await;
        let blocks = self.challenges.pass_on(player, heir).await;
        // A game that has not been handed over yet still needs their ratings.
        let may_be_needed = heir.is_some() && (entered.is_err() || played.is_err());
        let ratings =
            if may_be_needed { Ok(0) } else { self.ratings.pass_on(player, sharing).await };
        // A merge that fails leaves the keys where they were, and must leave them restricted.
        let outcomes = [&devices, &organised, &entered, &played, &blocks, &ratings];
        let stays = heir.is_some() && outcomes.iter().any(|it| it.is_err());
        let reported = if stays { Ok(0) } else { self.moderation.pass_on(player, heir).await };
        Ok(devices? + organised? + entered? + played? + blocks? + ratings? + reported?)
    }

    async fn end_tokens(&self, player: PlayerId) -> Result<usize, ErrorReply> {
        // Whoever had the old key may have subscribed with it.
        let devices = self.notices.pass_on(player, None).await;
        let events = self.events.end_tokens(player).await;
        Ok(self.players.end_tokens(player).await? + events? + devices?)
    }

    /// Unlike an erasure, a merge and a replacement can be made over and over.
    pub(super) fn charge_for_changes(&self, payer: Source, count: usize) {
        let count = u32::try_from(count).unwrap_or(u32::MAX);
        self.limits.charge_for_request(payer, count.saturating_mul(price::Request::REWRITE));
    }
}
