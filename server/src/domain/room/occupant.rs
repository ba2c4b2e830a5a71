//! A room's two people, and whose seats theirs are.

use connect4_protocol::Name;
use serde::{Deserialize, Serialize};

use super::TokenHash;
use crate::domain::player::{Identity, PlayerId};

/// One of a room's two people. Seats swap with each rematch, and people do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Person {
    Host,
    Guest,
}

/// Stored as it stands, so its order must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occupant {
    pub(in crate::domain) name: Name,
    pub(in crate::domain) token: TokenHash,
    pub(in crate::domain) wins: u32,
    /// A record has it further on, since format 1 had none.
    #[serde(skip)]
    pub(in crate::domain) owner: Owner,
}

/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::domain) enum Owner {
    /// The seat is only its token's so far.
    #[default]
    Nobody,
    Player {
        id: PlayerId,
        is_bot: bool,
        /// Further tokens of the seat, newest first: one from the player's key, and one from the key
        /// that they had before it.
        tokens: [Option<TokenHash>; 2],
    },
    /// Its player has erased themselves, or was removed from its event. Nobody can use it again.
    Erased,
}

/// Whom a challenge is for.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Invitee {
    pub(crate) player: PlayerId,
    /// False if they had blocked the host, to whom the room looks like any other challenge.
    pub(crate) is_told: bool,
}

impl Person {
    pub(crate) const BOTH: [Self; 2] = [Self::Host, Self::Guest];

    pub(crate) fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

impl Owner {
    pub(super) fn of(identity: &Identity) -> Self {
        Self::Player { id: identity.key.player(), is_bot: identity.is_bot, tokens: [None; 2] }
    }
}

impl Occupant {
    pub(crate) fn new(name: Name, token: TokenHash) -> Self {
        Self { name, token, wins: 0, owner: Owner::Nobody }
    }

    pub(crate) fn owned_by(self, identity: Option<&Identity>) -> Self {
        Self { owner: identity.map_or(Owner::Nobody, Owner::of), ..self }
    }

    pub(super) fn player(&self) -> Option<PlayerId> {
        match self.owner {
            Owner::Player { id, .. } => Some(id),
            Owner::Nobody | Owner::Erased => None,
        }
    }

    pub(super) fn is_bot(&self) -> bool {
        matches!(self.owner, Owner::Player { is_bot: true, .. })
    }

    pub(super) fn has_token(&self, token: TokenHash) -> bool {
        self.token == token
            || matches!(self.owner, Owner::Player { tokens, .. } if tokens.contains(&Some(token)))
    }

    pub(in crate::domain) fn erased(&self) -> Self {
        Self { name: Name::default(), token: TokenHash::OF_NOBODY, owner: Owner::Erased, ..*self }
    }
}
