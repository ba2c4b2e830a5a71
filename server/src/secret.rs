//! Room codes and tokens, from the operating system's randomness or from another secret.

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode, Token};
use sha2::{Digest, Sha256};

pub(crate) fn new_room_code() -> Result<RoomCode, ErrorReply> {
    random().map(RoomCode::from_random)
}

pub(crate) fn new_token() -> Result<Token, ErrorReply> {
    Ok(Token::new(format!("{:032x}", new_bits()?)))
}

/// The organiser's token for an event that was asked for with `secret`. A repeat gives the same one.
pub(crate) fn token_from(secret: &Token, event: RoomCode) -> Token {
    let hasher = Sha256::new_with_prefix("organiser ").chain_update(event.as_str());
    let hash = hasher.chain_update(secret.expose()).finalize();
    Token::new(format!("{:032x}", u128::from_be_bytes(std::array::from_fn(|index| hash[index]))))
}

pub(crate) fn new_bits() -> Result<u128, ErrorReply> {
    Ok(u128::from(random()?) << 64 | u128::from(random()?))
}

fn random() -> Result<u64, ErrorReply> {
    getrandom::u64().map_err(|error| {
        tracing::error!(%error, "the system gave no random numbers");
        ErrorReply::new(ErrorCode::Unavailable, "The server has no source of random numbers.")
    })
}
