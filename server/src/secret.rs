//! Room codes and tokens, from the operating system's randomness.

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode, Token};

pub(crate) fn new_room_code() -> Result<RoomCode, ErrorReply> {
    random().map(RoomCode::from_random)
}

pub(crate) fn new_token() -> Result<Token, ErrorReply> {
    Ok(Token::new(format!("{:032x}", new_bits()?)))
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
