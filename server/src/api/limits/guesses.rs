//! The limit on wrong codes and tokens. Repeating one guesses nothing, and a socket gets only a part
//! of its address's allowance, so that it cannot lock its neighbours out.

use std::time::Duration;

use connect4_protocol::request::Wall;
use connect4_protocol::{ErrorCode, ErrorReply, RoomCode, Token};
use parking_lot::Mutex;

use super::{Bucket, Limits, Rate, Source, rate_limited};

/// One use of a code, as it was typed.
#[derive(Clone, Copy)]
pub(crate) struct Guess<'a> {
    limits: &'a Limits,
    source: Source,
    code: &'a str,
    token: Option<&'a Token>,
    /// The socket's own allowance.
    own: Option<&'a Mutex<Bucket>>,
}

impl Limits {
    pub(crate) fn guess<'a>(&'a self, source: Source, code: &'a str) -> Guess<'a> {
        Guess { limits: self, source, code, token: None, own: None }
    }
}

impl<'a> Guess<'a> {
    pub(crate) fn by(self, own: &'a Mutex<Bucket>) -> Self {
        Self { own: Some(own), ..self }
    }

    pub(crate) fn with(self, token: Option<&'a Token>) -> Self {
        Self { token, ..self }
    }

    /// Runs a lookup of the code, unless there have been too many wrong ones. Right codes are
    /// refused then too, or the answer would still tell a guesser which are right.
    pub(crate) async fn look_up<T>(
        self,
        lookup: impl Future<Output = Result<T, ErrorReply>>,
    ) -> Result<T, ErrorReply> {
        self.check()?;
        self.count(lookup.await)
    }

    pub(crate) fn check(self) -> Result<(), ErrorReply> {
        let rate = self.limits.options.wrong_code_rate;
        self.limits.judge(self.source, |usage, now| {
            usage.wrong_codes.check(rate, now).map_err(by_the_address)?;
            let own = self.own.map_or(Ok(()), |own| own.lock().check(part_of(rate), now));
            own.map_err(by_the_socket)
        })
    }

    /// Charges a lookup that found the code or the token wrong.
    pub(crate) fn count<T>(self, outcome: Result<T, ErrorReply>) -> Result<T, ErrorReply> {
        let token = match outcome.as_ref().err().map(|error| error.code) {
            Some(ErrorCode::NoRoom | ErrorCode::NoEvent) => None,
            Some(ErrorCode::BadToken) => Some(self.token.map(Token::expose)),
            _ => return outcome,
        };
        let code = self.code.parse::<RoomCode>().map_err(|_| self.code);
        let rate = self.limits.options.wrong_code_rate;
        self.limits.judge(self.source, |usage, now| {
            usage.tried_codes.once((code, token), || {
                usage.wrong_codes.check(rate, now).map_err(by_the_address)?;
                let own = self.own.map_or(Ok(()), |own| own.lock().take(part_of(rate), now));
                own.map_err(by_the_socket)?;
                usage.wrong_codes.take(rate, now).map_err(by_the_address)
            })
        })?;
        outcome
    }
}

/// A tenth, or else enough for a wall whose rooms have all expired, but never everything.
fn part_of(rate: Rate) -> Rate {
    rate.with_count((rate.count() / 10).max(Wall::MOST_ROOMS as u32 + 1).min(rate.count() - 1))
}

fn by_the_address(wait: Duration) -> ErrorReply {
    rate_limited("Your address has tried too many wrong room codes.", wait)
}

fn by_the_socket(wait: Duration) -> ErrorReply {
    rate_limited("You have tried too many wrong room codes.", wait)
}
