//! Players. A player is whoever holds a key, and all else about them is derived from it by hashing.

use std::fmt;

use connect4_protocol::{RoomCode, Token};
use sha2::{Digest, Sha256};

/// A player's public name for programs. The key cannot be found from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlayerId(pub(crate) [u8; 16]);

/// Proof of being a player. The secret itself is not kept, even in memory.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    player: PlayerId,
    token_seed: [u8; 16],
}

/// Who a socket has said that it is.
#[derive(Clone, Copy)]
pub(crate) struct Identity {
    pub(crate) key: Key,
    pub(crate) is_bot: bool,
}

impl Key {
    /// `None` if the secret is too short or too long.
    pub(crate) fn new(secret: &Token) -> Option<Self> {
        let derive = |purpose| hash(purpose, &[secret.expose().as_bytes()]);
        secret
            .is_fit_secret()
            .then(|| Self { player: PlayerId(derive("player")), token_seed: derive("token seed") })
    }

    pub(crate) fn player(&self) -> PlayerId {
        self.player
    }

    /// The token of this player's seat in a room. It is the same on all of their devices, so a room
    /// need not keep one for each.
    pub(crate) fn token_for(&self, code: RoomCode) -> Token {
        let bytes = hash("token", &[&self.token_seed, code.as_str().as_bytes()]);
        Token::new(format!("{:032x}", u128::from_be_bytes(bytes)))
    }
}

impl PlayerId {
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// The first byte is in no UTF-8 text, so no token has the same hash as any of these.
fn hash(purpose: &str, parts: &[&[u8]]) -> [u8; 16] {
    let hasher = Sha256::new_with_prefix([0xff]).chain_update(purpose).chain_update([0]);
    let whole = parts.iter().fold(hasher, Digest::chain_update).finalize();
    std::array::from_fn(|index| whole[index])
}
