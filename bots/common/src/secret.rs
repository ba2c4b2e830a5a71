//! Keys and tokens. They cannot come from a seed, or a second run would find the first one's seats.

use connect4_protocol::Token;

/// A command calls this first. Secrets need it, and so does every hash table, which would panic.
pub fn check_randomness() -> Result<(), String> {
    let drawn = getrandom::u64().map(drop);
    drawn.map_err(|error| format!("this system has no source of randomness: {error}"))
}

pub fn new_secret() -> Token {
    let random = || getrandom::u64().expect("the command began with `check_randomness`");
    Token::new(format!("{:016x}{:016x}", random(), random()))
}
