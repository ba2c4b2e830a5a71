//! Keys and tokens. They cannot come from a seed, or a second run would find the first one's seats.

use connect4_protocol::Token;

pub fn new_secret() -> Token {
    let random = || getrandom::u64().expect("the system has a source of randomness");
    Token::new(format!("{:016x}{:016x}", random(), random()))
}
