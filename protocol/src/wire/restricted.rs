use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A restriction, as a player who is under it sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Restricted {
    /// When it ends, in RFC 3339.
    pub until: String,
    /// Whether its cause is only that their key was first used at a restricted player's address.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub by_address: bool,
}
