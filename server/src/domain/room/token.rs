//! What is stored of a token.

use connect4_protocol::{RoomCode, Token};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The first 128 bits of a token's SHA-256: as hard to guess as the token itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TokenHash([u8; 16]);

impl TokenHash {
    /// No token can be found that has this hash.
    pub(crate) const OF_NOBODY: Self = Self([0; 16]);

    pub(crate) fn of(token: &Token) -> Self {
        Self(digest(Sha256::new_with_prefix(token.expose())))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The codes to try, in order, for the room that this token creates. A repeat of the `create`
    /// tries the same ones, so it finds the room, and two at once cannot both make one.
    pub(crate) fn room_codes(self) -> impl Iterator<Item = RoomCode> {
        (0_u32..).map(move |attempt| {
            let hasher = Sha256::new_with_prefix(self.0).chain_update(attempt.to_le_bytes());
            RoomCode::from_random(u64::from_le_bytes(digest(hasher)))
        })
    }
}

fn digest<const BYTES: usize>(hasher: Sha256) -> [u8; BYTES] {
    let whole = hasher.finalize();
    std::array::from_fn(|index| whole[index])
}
