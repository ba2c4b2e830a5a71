//! `--mix people`: players who meet, play at their own pace, chat, part and meet others.

mod couple;
mod lobby;
mod quick;

pub(crate) use self::couple::Couple;
pub(crate) use self::lobby::keep_visiting;
pub(crate) use self::quick::QuickMatch;
