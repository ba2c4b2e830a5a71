//! What the server does beyond rooms. Each feature is given only what it uses, and knows nothing of
//! the others.

pub(crate) mod about;
pub(crate) mod admin;
pub(crate) mod archive;
pub(crate) mod backups;
pub(crate) mod challenges;
pub(crate) mod events;
pub(crate) mod expiry;
pub(crate) mod failover;
pub(crate) mod https;
pub(crate) mod lobby;
pub(crate) mod matchmaking;
pub(crate) mod moderation;
pub(crate) mod notices;
pub(crate) mod pictures;
pub(crate) mod players;
mod queue;
pub(crate) mod ratings;
#[cfg(test)]
mod tests;
pub(crate) mod walls;
