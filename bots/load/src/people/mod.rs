//! `--mix`: players who meet, play at their own pace, chat, part and meet others.

mod couple;
mod entrant;
mod lobby;
mod matches;
mod quick;
mod visitor;

pub(crate) use self::couple::Couple;
pub(crate) use self::matches::Matches;
pub(crate) use self::visitor::keep_visiting;
