//! Reads a status or an offer so that a value from a later server does not cost a client the whole
//! state. These enums have no `Unknown` variant, since the server's rooms hold them too.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::{Offer, Status};

#[derive(Deserialize)]
#[serde(untagged)]
enum Known<T> {
    Yes(T),
    No(IgnoredAny),
}

/// An unknown status reads as `waiting`, in which a client does nothing.
pub(super) fn status<'de, D: Deserializer<'de>>(input: D) -> Result<Status, D::Error> {
    Ok(known(input)?.unwrap_or(Status::Waiting))
}

/// An offer of an unknown kind reads as none, since the client could not answer it.
pub(super) fn offer<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Offer>, D::Error> {
    Ok(known::<Option<Offer>, D>(input)?.flatten())
}

fn known<'de, T: Deserialize<'de>, D: Deserializer<'de>>(input: D) -> Result<Option<T>, D::Error> {
    Ok(match Known::deserialize(input)? {
        Known::Yes(value) => Some(value),
        Known::No(_) => None,
    })
}
