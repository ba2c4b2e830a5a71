//! Finding the player behind a key, and changing which keys lead to them.

use connect4_protocol::ErrorReply;

use super::Players;
use crate::domain::keyring::{KeyRow, Keyring};
use crate::domain::player::{Key, PlayerId, Seed, ShownKey};
use crate::live::{in_time, unavailable};
use crate::secret;
use crate::store::Commit;

/// A change is tried again only if someone else changes the same player's keys at that moment.
const ATTEMPTS: usize = 20;

impl Players {
    /// No node remembers the answer, so a change of keys holds everywhere once it is stored.
    pub(crate) async fn resolve(&self, key: ShownKey) -> Result<Key, ErrorReply> {
        Ok(key.by_way_of(self.row_of(key).await?.as_ref()))
    }

    pub(crate) async fn was_replaced(&self, key: ShownKey) -> Result<bool, ErrorReply> {
        Ok(self.row_of(key).await?.is_some_and(|row| row.taken_from.is_some()))
    }

    async fn row_of(&self, key: ShownKey) -> Result<Option<KeyRow>, ErrorReply> {
        in_time(self.live.health.ask_to_read(self.store.key(key.hash()))).await
    }

    pub(crate) async fn keyring_of(&self, players: &[PlayerId]) -> Result<Keyring, ErrorReply> {
        self.ask(self.store.keyring(players.to_vec())).await
    }

    /// The former ids of a player under which something still lies: it was added just as they were
    /// merged, or the merge was cut short.
    pub(crate) async fn unmerged_ids_of(
        &self,
        player: PlayerId,
    ) -> Result<Vec<PlayerId>, ErrorReply> {
        let former = self.keyring_of(&[player]).await?.former_ids_of(player);
        if former.is_empty() {
            Ok(former)
        } else {
            self.ask(self.store.with_anything(former)).await
        }
    }

    /// Leads the keys of `other`'s player to `heir`'s.
    pub(crate) async fn link(&self, other: ShownKey, heir: ShownKey) -> Result<(), ErrorReply> {
        for _ in 0..ATTEMPTS {
            let (ids, old) = self.keyring_around([other, heir]).await?;
            let mut new = old.clone();
            new.merge(other, heir);
            if self.swap(ids, old, new).await? {
                return Ok(());
            }
        }
        Err(unavailable())
    }

    /// Makes `key` the only key of `shown`'s player, and gives that player with the hashes of the
    /// keys that they had. `None` if `key` is another player's.
    pub(crate) async fn replace_keys(
        &self,
        shown: ShownKey,
        key: ShownKey,
    ) -> Result<Option<(PlayerId, Vec<PlayerId>)>, ErrorReply> {
        for _ in 0..ATTEMPTS {
            let (ids, old) = self.keyring_around([shown, key]).await?;
            let [mut player, holder] = [shown, key].map(|it| old.resolve(it).player());
            let unused = self.unused_among(vec![player, holder]).await?;
            if holder != player && !unused.contains(&holder) {
                // A repeat shows a key that has been replaced already, and not used since.
                if !unused.contains(&player) || player == shown.hash() {
                    return Ok(None);
                }
                player = holder;
            }
            let (mut new, ended) = (old.clone(), old.keys_of(player));
            new.replace(player, key, Seed::of(secret::new_bits()?));
            if self.swap(ids, old, new).await? {
                return Ok(Some((player, ended)));
            }
        }
        Err(unavailable())
    }

    /// The last step of an erasure, since until then every key must lead a repeat to the player.
    pub(crate) async fn erase_keys(&self, player: PlayerId) -> Result<(), ErrorReply> {
        for _ in 0..ATTEMPTS {
            let old = self.keyring_of(&[player]).await?;
            let (mut new, unused) = (old.clone(), self.unused_among(old.successors_of(player)));
            new.erase(player, &unused.await?, Seed::of(secret::new_bits()?));
            if self.swap(vec![player], old, new).await? {
                return Ok(());
            }
        }
        Err(unavailable())
    }

    /// Ends every token of the player's seats. Their key leads them back to each. Counts the rooms.
    pub(crate) async fn end_tokens(&self, player: PlayerId) -> Result<usize, ErrorReply> {
        let mut outcome = Ok(0);
        for code in self.ask(self.store.rooms_of(player, false, u32::MAX)).await? {
            let end = self.in_turn(async {
                let Some(room) = self.live.rooms.find_sound(code).await? else { return Ok(()) };
                room.edit(|room, _| room.end_tokens_of(player)).await
            });
            // A room that cannot be changed is no reason to leave the others open.
            match end.await {
                Err(error) if !self.live.health.is_up() => return Err(error),
                ended => outcome = outcome.and_then(|count| ended.map(|()| count + 1)),
            }
        }
        outcome
    }

    /// Those of the players who have nothing, and whom no key was linked to.
    pub(crate) async fn unused_among(
        &self,
        mut players: Vec<PlayerId>,
    ) -> Result<Vec<PlayerId>, ErrorReply> {
        if !players.is_empty() {
            let keyring = self.keyring_of(&players).await?;
            let used = self.ask(self.store.with_anything(players.clone())).await?;
            players.retain(|&it| !used.contains(&it) && !keyring.is_linked(it));
        }
        Ok(players)
    }

    /// The rows of two keys and of their players as they were at one moment, and the ids that gave them.
    async fn keyring_around(
        &self,
        keys: [ShownKey; 2],
    ) -> Result<(Vec<PlayerId>, Keyring), ErrorReply> {
        let mut ids = Vec::from(keys.map(|key| key.hash()));
        for _ in 0..ATTEMPTS {
            let keyring = self.keyring_of(&ids).await?;
            let players = keys.map(|key| keyring.resolve(key).player());
            if players.iter().all(|player| ids.contains(player)) {
                return Ok((ids, keyring));
            }
            ids.extend(players);
        }
        Err(unavailable())
    }

    async fn swap(
        &self,
        ids: Vec<PlayerId>,
        old: Keyring,
        new: Keyring,
    ) -> Result<bool, ErrorReply> {
        Ok(new == old || self.ask(self.store.swap_keyring(ids, old, new)).await? == Commit::Stored)
    }
}
