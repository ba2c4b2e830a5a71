//! Players. A player is whoever holds one of their keys, and their id is the hash of the first.

use std::fmt;
use std::ops::BitXor;
use std::str::FromStr;

use connect4_protocol::{RoomCode, Token};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A player's public name for programs. The key cannot be found from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PlayerId(pub(crate) [u8; 16]);

/// What a player's tokens are made from, or a mask that turns one such into another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seed(pub(crate) [u8; 16]);

/// A key as someone has shown it. Only the store knows where it leads. The secret itself is not
/// kept, even in memory.
#[derive(Clone, Copy)]
pub(crate) struct ShownKey(pub(super) Key);

/// Proof of being a player.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(super) player: PlayerId,
    pub(super) token_seed: Seed,
}

/// Who a socket has said that it is.
#[derive(Clone, Copy)]
pub(crate) struct Identity {
    pub(crate) key: Key,
    pub(crate) is_bot: bool,
}

impl ShownKey {
    /// `None` if the secret is too short or too long.
    pub(crate) fn new(secret: &Token) -> Option<Self> {
        let derive = |purpose| hash(purpose, &[secret.expose().as_bytes()]);
        secret.is_fit_secret().then(|| {
            Self(Key { player: PlayerId(derive("player")), token_seed: Seed(derive("token seed")) })
        })
    }

    /// Stands in for the key with this hash. It leads to the same player, but gives other tokens.
    pub(crate) fn standing_in_for(hash: PlayerId) -> Self {
        Self(Key { player: hash, token_seed: Seed::default() })
    }

    pub(crate) fn hash(&self) -> PlayerId {
        self.0.player
    }
}

impl Key {
    pub(crate) fn player(&self) -> PlayerId {
        self.player
    }

    /// The token of this player's seat in a room. It is the same on all of their devices, so a room
    /// need not keep one for each.
    pub(crate) fn token_for(&self, code: RoomCode) -> Token {
        let bytes = hash("token", &[&self.token_seed.0, code.as_str().as_bytes()]);
        Token::new(format!("{:032x}", u128::from_be_bytes(bytes)))
    }
}

impl Seed {
    pub(crate) fn of(random: u128) -> Self {
        Self(random.to_be_bytes())
    }

    /// A new id for the key with this hash, if the seed is random.
    pub(super) fn player_for(self, key: PlayerId) -> PlayerId {
        PlayerId(hash("successor", &[&self.0, &key.0]))
    }
}

impl BitXor for Seed {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self::of(u128::from_be_bytes(self.0) ^ u128::from_be_bytes(other.0))
    }
}

impl PlayerId {
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl FromStr for PlayerId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32);
        number.map(|it| Self(it.to_be_bytes())).ok_or("A player's id has 32 hexadecimal digits.")
    }
}

/// The first byte is in no UTF-8 text, so no token has the same hash as any of these.
pub(super) fn hash(purpose: &str, parts: &[&[u8]]) -> [u8; 16] {
    let hasher = Sha256::new_with_prefix([0xff]).chain_update(purpose).chain_update([0]);
    let whole = parts.iter().fold(hasher, Digest::chain_update).finalize();
    std::array::from_fn(|index| whole[index])
}
