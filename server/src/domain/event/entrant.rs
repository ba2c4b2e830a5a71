//! What is stored of an entrant.

use connect4_protocol::Name;
use connect4_protocol::event::LeftBecause;
use serde::{Deserialize, Serialize};

use crate::domain::player::PlayerId;
use crate::domain::room::{Occupant, Owner, TokenHash};
use crate::domain::time::ServiceTime;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: Name,
    pub(crate) token: TokenHash,
    pub(crate) player: Option<PlayerId>,
    /// The hash of the token that their player's key gives them on any device.
    pub(super) key_token: Option<TokenHash>,
    pub(super) is_bot: bool,
    pub(super) is_paused: bool,
    /// When they entered, or last resumed.
    pub(super) ready_from: ServiceTime,
    pub(super) standing: Standing,
    /// A record has it further on, since format 1 had none.
    #[serde(skip)]
    pub(super) career: Career,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Standing {
    Entered,
    /// Their player has erased themselves. The points stay, and nobody can play as them again.
    Erased,
    /// By the organiser, or by an erasure before the start.
    Removed,
    /// They have withdrawn before the start, and may enter again.
    Left,
    /// Their player has another entrant, and this one had no part in any round.
    Merged,
    /// Their player has another entrant, and this one keeps its row.
    Twin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Career {
    /// Their number in the series, unless it is that of the entrant.
    pub(super) member: Option<u32>,
    /// The round of a Swiss in which they had no opponent.
    pub(super) bye: Option<u32>,
    /// Whether they have left, in whatever way, while the event ran.
    pub(super) is_withdrawn: bool,
    /// Whether that was their own wish.
    pub(super) has_chosen_to_leave: bool,
    /// Whether it was so early in a round robin that their games count for nobody.
    pub(super) is_annulled: bool,
    /// Whether they have been connected while they had points, and no game to show for them.
    pub(super) was_there: bool,
}

impl Entrant {
    /// Whether they have no row in the standings.
    pub(crate) fn is_removed(&self) -> bool {
        matches!(self.standing, Standing::Removed | Standing::Left | Standing::Merged)
    }

    /// Whether their name has been taken away.
    pub(crate) fn has_gone(&self) -> bool {
        self.is_removed() || self.standing == Standing::Erased
    }

    /// Whether they play no more.
    pub(crate) fn is_out(&self) -> bool {
        self.standing != Standing::Entered || self.career.is_withdrawn
    }

    pub(crate) fn has_chosen_to_leave(&self) -> bool {
        self.career.has_chosen_to_leave
    }

    pub(crate) fn has_token(&self, token: TokenHash) -> bool {
        self.token == token || self.key_token == Some(token)
    }

    /// Their number in the series, if they have this index in their event.
    pub(crate) fn member(&self, index: usize) -> u32 {
        self.career.member.unwrap_or(index as u32 + 1)
    }

    /// Why a socket that has entered as them with this token must go, if it must.
    pub(crate) fn dismissal(&self, token: TokenHash) -> Option<LeftBecause> {
        match self.standing {
            Standing::Left => Some(LeftBecause::Withdrawn),
            Standing::Merged | Standing::Twin => Some(LeftBecause::Merged),
            Standing::Entered if self.has_token(token) => None,
            Standing::Entered | Standing::Erased | Standing::Removed => Some(LeftBecause::Removed),
        }
    }

    /// What the seats of their games begin with.
    pub(crate) fn occupant(&self) -> Occupant {
        let (is_bot, tokens) = (self.is_bot, [self.key_token, None]);
        let owner = self.player.map_or(Owner::Nobody, |id| Owner::Player { id, is_bot, tokens });
        let occupant = Occupant { owner, ..Occupant::new(self.name.clone(), self.token) };
        if self.has_gone() { occupant.erased() } else { occupant }
    }

    /// The tokens' hashes stay, to keep a removed player out. They say nothing to anyone who lacks the key.
    pub(super) fn forget(&mut self, standing: Standing) {
        (self.name, self.player) = Default::default();
        (self.is_bot, self.standing) = (false, standing);
    }

    pub(super) fn end_tokens(&mut self) {
        (self.token, self.key_token) = (TokenHash::OF_NOBODY, None);
    }
}
