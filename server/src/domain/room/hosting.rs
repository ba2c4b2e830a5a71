//! The rooms of an event, which begin with both seats taken.

use std::time::Duration;

use connect4_protocol::{Name, RoomCode, Seat, TimeControl};
use jiff::Timestamp;

use super::{
    Access, Attendance, Contest, Moment, Occupant, Owner, Pace, Presence, Room, Rules, Stage,
    TokenHash,
};
use crate::domain::player::PlayerId;
use crate::domain::time::ServiceTime;

/// An event cannot end while a game waits, so its first moves have a limit even where others have none.
const LONGEST_FIRST_MOVE: Duration = Duration::from_secs(10 * 60);

/// What a room knows of its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hosting {
    pub(crate) event: RoomCode,
    pub(crate) has_chat: bool,
    pub(crate) generates_names: bool,
}

/// Whom a seat is reserved for.
pub(crate) struct Reservation {
    pub(crate) name: Name,
    pub(crate) token: TokenHash,
    /// With the hash of the token that their key gives them in the event.
    pub(crate) player: Option<(PlayerId, Option<TokenHash>)>,
    pub(crate) is_bot: bool,
    /// Whether its entrant has been erased or removed.
    pub(crate) is_erased: bool,
}

impl Access {
    /// Whether the lobby shows such a room.
    pub(crate) fn is_listed(self) -> bool {
        matches!(self, Self::Public | Self::Quick)
    }

    pub(super) fn first_move_limit(self, rules: &Rules) -> Option<Duration> {
        rules.first_move.or(matches!(self, Self::Event(_)).then_some(LONGEST_FIRST_MOVE))
    }
}

impl Room {
    /// A game whose first move is due from `now`. The host has seat 1.
    pub(crate) fn reserved(
        hosting: Hosting,
        seats: [Reservation; 2],
        clock: TimeControl,
        rules: Rules,
        (now, opened_at): (ServiceTime, Timestamp),
    ) -> Self {
        let ([host, guest], access) = (seats.map(Occupant::from), Access::Event(hosting));
        let presence = Presence { people: [Attendance::left_at(now); 2], spectators: 0 };
        let moment = Moment { now, time_stands: false, presence, lag: [Duration::ZERO; 2], rules };
        let mut contest = Contest::new(guest, 1, Seat::One, Some(clock));
        contest.begin_turn(access, &moment);
        let stage = Stage::Started(contest);
        Self { stage, ..Self::open(host, access, Pace::Timed(clock), opened_at) }
    }

    pub(crate) fn hosting(&self) -> Option<Hosting> {
        match self.access {
            Access::Event(hosting) => Some(hosting),
            Access::Private | Access::Public | Access::Quick => None,
        }
    }

    /// The operator's rules, made stricter by the room's event.
    pub(crate) fn rules(&self, mut rules: Rules) -> Rules {
        if let Some(hosting) = self.hosting() {
            rules.has_chat &= hosting.has_chat;
            rules.generates_names |= hosting.generates_names;
        }
        rules
    }

    /// When the first move that an event's game waits for became due.
    pub(crate) fn awaits_entrants_since(&self) -> Option<ServiceTime> {
        self.hosting().and(self.in_play()).filter(|contest| !contest.both_have_moved())?;
        self.mover_was_served_at()
    }
}

impl From<Reservation> for Occupant {
    fn from(Reservation { name, token, player, is_bot, is_erased }: Reservation) -> Self {
        let owner = match player {
            Some((id, from_key)) => Owner::Player { id, is_bot, tokens: [from_key, None] },
            None if is_erased => Owner::Erased,
            None => Owner::Nobody,
        };
        Self { owner, ..Self::new(name, token) }
    }
}
