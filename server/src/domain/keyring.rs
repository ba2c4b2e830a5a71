//! Which keys lead to which player.
//!
//! A key leads to the player whose id is its own hash, unless a row says otherwise. Only a merge
//! and a replacement make rows, so most players have none.

use std::collections::BTreeMap;

use super::player::{Key, PlayerId, Seed, ShownKey};

/// Where one key leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KeyRow {
    pub(crate) hash: PlayerId,
    pub(crate) player: PlayerId,
    /// Turns the key's own seed into its player's, so that all of their keys give the same tokens.
    /// Without one of those keys it tells nothing.
    pub(crate) mask: Seed,
    /// For a key that has been replaced: the player to whom it led. A device that still holds it can
    /// then be told, and a player's first key would lead back to them without its row.
    pub(crate) taken_from: Option<PlayerId>,
}

/// Every row that names one of some ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keyring {
    rows: BTreeMap<PlayerId, KeyRow>,
}

impl ShownKey {
    /// `row` is the one that the store has under its hash.
    pub(crate) fn by_way_of(self, row: Option<&KeyRow>) -> Key {
        let Self(own) = self;
        row.map_or(own, |row| Key { player: row.player, token_seed: own.token_seed ^ row.mask })
    }
}

impl KeyRow {
    /// Leads the key to a player whom nobody else knows, so that it is like an unused one.
    fn retired(hash: PlayerId, taken_from: PlayerId, random: Seed) -> Self {
        Self { hash, player: random.player_for(hash), mask: random, taken_from: Some(taken_from) }
    }
}

impl FromIterator<KeyRow> for Keyring {
    fn from_iter<I: IntoIterator<Item = KeyRow>>(rows: I) -> Self {
        Self { rows: rows.into_iter().map(|row| (row.hash, row)).collect() }
    }
}

impl Keyring {
    /// With a player's first key. A merge is refused beyond it.
    pub(crate) const MOST_KEYS: usize = 100;

    /// In the order of their hashes.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &KeyRow> {
        self.rows.values()
    }

    pub(crate) fn resolve(&self, key: ShownKey) -> Key {
        key.by_way_of(self.rows.get(&key.hash()))
    }

    /// The hashes of the keys that lead to the player.
    pub(crate) fn keys_of(&self, player: PlayerId) -> Vec<PlayerId> {
        let linked = self.rows().filter(|row| row.player == player).map(|row| row.hash);
        linked.chain((!self.rows.contains_key(&player)).then_some(player)).collect()
    }

    /// Whether a key has been made to lead to the player, by a merge or as a replacement.
    pub(crate) fn is_linked(&self, player: PlayerId) -> bool {
        self.rows().any(|row| row.player == player && row.taken_from.is_none())
    }

    /// The ids of the players who were merged into this one.
    pub(crate) fn former_ids_of(&self, player: PlayerId) -> Vec<PlayerId> {
        let rows = self.rows().filter(|row| row.taken_from.unwrap_or(row.player) == player);
        rows.map(|row| row.hash).filter(|&id| id != player).collect()
    }

    /// The players to whom the keys that were taken from this one lead now.
    pub(crate) fn successors_of(&self, player: PlayerId) -> Vec<PlayerId> {
        self.rows().filter(|row| row.taken_from == Some(player)).map(|row| row.player).collect()
    }

    /// Leads every key of one player to another.
    pub(crate) fn merge(&mut self, other: ShownKey, heir: ShownKey) {
        let (other, heir) = (self.resolve(other), self.resolve(heir));
        let (from, to) = (other.player(), heir.player());
        if from == to {
            return;
        }
        let first = KeyRow { hash: from, player: from, mask: Seed::default(), taken_from: None };
        self.rows.entry(from).or_insert(first);
        for row in self.rows.values_mut() {
            if row.player == from {
                (row.player, row.mask) = (to, row.mask ^ other.token_seed ^ heir.token_seed);
            }
            let taken_from = row.taken_from.map(|it| if it == from { to } else { it });
            row.taken_from = taken_from.filter(|&it| it != row.player);
        }
        self.forget_replaced_keys_of(to);
    }

    /// Makes `key` the player's only one, and gives them new tokens.
    pub(crate) fn replace(&mut self, player: PlayerId, key: ShownKey, random: Seed) {
        let hash = key.hash();
        let taken_from = self.rows.get(&hash).and_then(|row| row.taken_from);
        self.forget_replaced_keys_of(player);
        self.retire_keys_of(player, random);
        self.rows.entry(player).or_insert(KeyRow::retired(player, player, random));
        let taken_from = taken_from.filter(|&it| it != player);
        self.rows.insert(hash, KeyRow { hash, player, mask: random, taken_from });
    }

    /// Leaves nothing of a player. A key that they have replaced keeps its row only if it has come
    /// to have a player who is not among `unused`.
    pub(crate) fn erase(&mut self, player: PlayerId, unused: &[PlayerId], random: Seed) {
        self.rows.retain(|_, row| row.player != player || row.taken_from.is_some());
        self.retire_keys_of(player, random);
        self.rows.retain(|_, row| {
            let was_theirs = row.taken_from.take_if(|it| *it == player).is_some();
            !(was_theirs && unused.contains(&row.player))
        });
    }

    fn retire_keys_of(&mut self, player: PlayerId, random: Seed) {
        for row in self.rows.values_mut().filter(|row| row.player == player) {
            *row = KeyRow::retired(row.hash, row.taken_from.unwrap_or(player), random);
        }
    }

    /// Keeps a keyring small. A key that is forgotten goes on leading where it does.
    fn forget_replaced_keys_of(&mut self, player: PlayerId) {
        let rows = self.rows.values_mut();
        let replaced = rows.filter(|row| row.taken_from == Some(player) && row.hash != player);
        replaced.skip(Self::MOST_KEYS).for_each(|row| row.taken_from = None);
    }
}

#[cfg(test)]
mod tests {
    use connect4_protocol::{RoomCode, Token};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const KEYS: usize = 5;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn keys_share_a_player_and_tokens_just_when_they_should(
            steps in prop::collection::vec((0..4_u8, 0..KEYS, 0..KEYS), 1..40)
        ) {
            follow(&steps);
        }
    }

    #[test]
    fn a_keyring_stays_small_however_often_its_key_is_replaced() {
        let key = |number: u128| ShownKey::new(&Token::new(format!("{number:022}"))).unwrap();
        let (player, mut ring) = (key(0).hash(), Keyring::default());
        for number in 1..300 {
            ring.replace(player, key(number), Seed::of(number));
            assert_eq!(ring.rows[&key(number - 1).hash()].taken_from, Some(player));
        }
        assert_eq!(ring.successors_of(player).len(), Keyring::MOST_KEYS + 2);
        assert!((0..299).all(|number| ring.resolve(key(number)).player() != player));
    }

    /// The model is a number for each key, which is the same for those of one player.
    fn follow(steps: &[(u8, usize, usize)]) {
        let key = |index: usize| ShownKey::new(&Token::new(index.to_string().repeat(22))).unwrap();
        let (keys, mut ring): ([_; KEYS], _) = (std::array::from_fn(key), Keyring::default());
        let (mut model, mut numbers): ([_; KEYS], _) = (std::array::from_fn(|it| it), KEYS..);
        for (count, &(kind, a, b)) in (1..).zip(steps) {
            let (before, was) = (keys.map(|it| ring.resolve(it).player()), model);
            let mut let_go = |it| if it == was[a] { numbers.next().unwrap() } else { it };
            match kind {
                0 if was[b] == was[a] || !ring.is_linked(before[b]) => {
                    ring.replace(before[a], keys[b], Seed::of(count));
                    model = was.map(&mut let_go);
                    model[b] = was[a];
                }
                1 => {
                    ring.erase(before[a], &[], Seed::of(count));
                    model = was.map(&mut let_go);
                    let names = |it: &KeyRow| [Some(it.player), it.taken_from];
                    assert!(ring.rows().flat_map(names).all(|it| it != Some(before[a])));
                }
                _ => {
                    ring.merge(keys[b], keys[a]);
                    model = was.map(|it| if it == was[b] { was[a] } else { it });
                }
            }
            let now = keys.map(|it| ring.resolve(it));
            let token = |index: usize| now[index].token_for(RoomCode::from_random(1));
            for (x, y) in (0..KEYS).flat_map(|x| (0..KEYS).map(move |y| (x, y))) {
                assert_eq!(now[x].player() == now[y].player(), model[x] == model[y]);
                assert!(model[x] != model[y] || token(x) == token(y));
                assert!(
                    model[x] != was[y] || now[x].player() == before[y],
                    "a player keeps their id"
                );
            }
        }
    }
}
