//! The changes that reach all that is a player's: their keys, events, rooms and games.
//!
//! Each goes in steps that are safe to repeat. Events come before rooms, since they may go on to
//! seat the player in new ones.

use connect4_protocol::ErrorReply;

use super::app::App;
use crate::domain::player::{PlayerId, ShownKey};
use crate::features::players::Fate;
use crate::live::unavailable;

const GATHERINGS: usize = 10;

impl App {
    /// Says whether the player had anything.
    pub(super) async fn erase(&self, player: PlayerId) -> Result<bool, ErrorReply> {
        let mut had_anything = self.dissolve(player, Fate::Erased).await;
        for former in self.players.unmerged_ids_of(player).await? {
            had_anything = self.dissolve(former, Fate::Erased).await.and(had_anything);
        }
        let had_anything = had_anything?;
        self.players.erase_keys(player).await.map(|()| had_anything)
    }

    /// Says whether `other`'s player had anything to give. Its keys move last, so that whatever a
    /// failure leaves behind can still be reached.
    pub(super) async fn merge(&self, other: ShownKey, heir: ShownKey) -> Result<bool, ErrorReply> {
        let from = self.players.resolve(other).await?.player();
        let to = self.players.resolve(heir).await?.player();
        let had_anything = from == to || self.dissolve(from, Fate::GivenTo(to)).await?;
        self.players.link(other, heir).await?;
        self.gather(heir).await.map(|()| had_anything)
    }

    /// Makes `key` the only way to `shown`'s player. Says false if it is another player's.
    pub(super) async fn replace_keys(
        &self,
        shown: ShownKey,
        key: ShownKey,
    ) -> Result<bool, ErrorReply> {
        // A key that is let go leads to its former id again, where nothing may be left.
        self.gather(shown).await?;
        let Some(player) = self.players.replace_keys(shown, key).await? else { return Ok(false) };
        self.end_tokens(player).await.map(|()| true)
    }

    /// For when something was made `player`'s by a key that had just come to lead to `now`. The
    /// change of keys may have passed over it.
    pub(super) async fn catch_up(&self, player: PlayerId, now: PlayerId) -> Result<(), ErrorReply> {
        // Only a replacement leaves the player with a key.
        if self.players.keyring_of(&[player]).await?.is_linked(player) {
            self.end_tokens(player).await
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

    async fn dissolve(&self, player: PlayerId, fate: Fate) -> Result<bool, ErrorReply> {
        let heir = if let Fate::GivenTo(heir) = fate { Some(heir) } else { None };
        let had_organised = self.events.pass_on(player, heir).await;
        let had_entered = self.events.dissolve(player, heir).await;
        let had_more = self.players.dissolve(player, fate).await;
        Ok(had_organised? | had_entered? | had_more?)
    }

    async fn end_tokens(&self, player: PlayerId) -> Result<(), ErrorReply> {
        let in_events = self.events.end_tokens(player).await;
        self.players.end_tokens(player).await.and(in_events)
    }
}
