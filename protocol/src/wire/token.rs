use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The secret that proves a seat. Its `Debug` form hides it, so it cannot slip into a log.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Token(Box<str>);

impl Token {
    /// Wraps a secret.
    pub fn new(secret: impl Into<Box<str>>) -> Self {
        Self(secret.into())
    }

    /// The secret itself.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Whether it has the 22 to 128 characters that a secret made by a client must have.
    pub fn is_fit_secret(&self) -> bool {
        (22..=128).contains(&self.0.chars().count())
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(…)")
    }
}
