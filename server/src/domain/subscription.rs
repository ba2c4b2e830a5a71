//! A browser's subscription to notices, and its stored form.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::player::PlayerId;
use super::seal::{Unreadable, parse, seal, unseal};

const FORMAT: u8 = 1;

/// Stored as it stands, so its order must not change.
#[derive(Serialize, Deserialize)]
pub(crate) struct Subscription {
    /// Whoever has this can send to the device, so it is never shown or logged.
    pub(crate) endpoint: String,
    pub(crate) public_key: Vec<u8>,
    pub(crate) auth: [u8; 16],
    /// This server as the browser knows it, which a push service is given as its contact.
    pub(crate) site: String,
    pub(crate) label: Option<String>,
}

/// The front of an endpoint's SHA-256, which a page can work out too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DeviceId(pub(crate) [u8; 16]);

impl Subscription {
    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(FORMAT, self)
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        parse(unseal(record, FORMAT)?.1)
    }
}

impl DeviceId {
    pub(crate) fn of(endpoint: &str) -> Self {
        let whole = Sha256::digest(endpoint);
        Self(std::array::from_fn(|index| whole[index]))
    }
}

/// It is written as a player's id is.
impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        PlayerId(self.0).fmt(f)
    }
}

impl FromStr for DeviceId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .map(|PlayerId(id)| Self(id))
            .map_err(|_| "A device's id has 32 hexadecimal digits.")
    }
}
