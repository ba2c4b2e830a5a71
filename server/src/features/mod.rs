//! What the server does beyond rooms. Each feature owns its data and its task, is given only what
//! it uses, and knows nothing of the others.

pub(crate) mod admin;
pub(crate) mod archive;
pub(crate) mod events;
pub(crate) mod expiry;
pub(crate) mod failover;
pub(crate) mod lobby;
pub(crate) mod matchmaking;
pub(crate) mod pictures;
pub(crate) mod players;
pub(crate) mod walls;
