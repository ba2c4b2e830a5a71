//! What the organiser has chosen.

use std::time::Duration;

use connect4_protocol::event::{Format, Naming};
use connect4_protocol::{RoomCode, Rules, TimeControl};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::domain::room::Hosting;

/// A match, and three more if it stays level.
pub(super) const LONGEST_MATCH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) system: System,
    pub(crate) clock: TimeControl,
    pub(crate) rest_s: u32,
    pub(crate) has_chat: bool,
    pub(crate) generates_names: bool,
    /// A record has these further on, since the first formats had none.
    #[serde(skip)]
    pub(crate) rules: Rules,
    #[serde(skip)]
    pub(crate) is_rated: bool,
    #[serde(skip)]
    pub(crate) starts_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum System {
    RoundRobin,
    Arena { duration_s: u32 },
    Swiss { rounds: u32 },
    Knockout,
}

impl Terms {
    pub(crate) fn hosting(&self, event: RoomCode) -> Hosting {
        Hosting { event, has_chat: self.has_chat, generates_names: self.generates_names }
    }

    /// The most games that one more entrant adds, where it is they who pay for them. An arena's are
    /// paid for one by one, and a round robin's by whoever starts it, if anybody has to.
    pub(crate) fn games_fixed_by_entry(&self) -> u32 {
        match self.system {
            System::Swiss { rounds } => rounds,
            System::Knockout => LONGEST_MATCH as u32,
            System::RoundRobin if self.starts_at.is_some() => {
                self.system.most_entrants() as u32 - 1
            }
            System::RoundRobin | System::Arena { .. } => 0,
        }
    }

    pub(crate) fn naming(&self) -> Naming {
        if self.generates_names { Naming::Generated } else { Naming::Typed }
    }

    pub(super) fn rest(&self) -> Duration {
        Duration::from_secs(self.rest_s.into())
    }
}

impl System {
    pub(crate) fn format(self) -> Format {
        match self {
            Self::RoundRobin => Format::RoundRobin,
            Self::Arena { .. } => Format::Arena,
            Self::Swiss { .. } => Format::Swiss,
            Self::Knockout => Format::Knockout,
        }
    }

    pub(crate) fn is_arena(self) -> bool {
        matches!(self, Self::Arena { .. })
    }

    /// Whether two who meet in a round play more than one game in it.
    pub(super) fn has_matches(self) -> bool {
        matches!(self, Self::Swiss { .. } | Self::Knockout)
    }

    pub(super) fn most_entrants(self) -> usize {
        match self {
            Self::RoundRobin => 32,
            Self::Swiss { .. } | Self::Knockout => 1024,
            Self::Arena { .. } => usize::MAX,
        }
    }
}
