use connect4_protocol::{Board, GameResult, Reason, Seat};
use serde::{Deserialize, Serialize};

/// How a game ended. A seat here is the winner's.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Outcome {
    Resignation(Seat),
    Agreed,
    Time(Seat),
    Abandoned(Seat),
    /// It ended before both had moved. `blame` is the seat that would not play, if one did that.
    CalledOff {
        blame: Option<Seat>,
    },
    // The moves show these two, so no record has them.
    #[serde(skip)]
    Four(Seat),
    #[serde(skip)]
    Full,
}

impl Outcome {
    /// The outcome that the discs alone decide.
    pub(super) fn on(board: Board) -> Option<Self> {
        board.is_over().then(|| board.winner().map_or(Self::Full, Self::Four))
    }

    pub(super) fn winner(self) -> Option<Seat> {
        match self {
            Self::Four(seat) | Self::Resignation(seat) => Some(seat),
            Self::Time(seat) | Self::Abandoned(seat) => Some(seat),
            Self::Full | Self::Agreed | Self::CalledOff { .. } => None,
        }
    }

    /// A game that was called off is in no score and no record.
    pub(super) fn counts(self) -> bool {
        !matches!(self, Self::CalledOff { .. })
    }

    pub(super) fn result(self, board: Board) -> GameResult {
        let reason = match self {
            Self::Four(_) => Reason::Four,
            Self::Full => Reason::Full,
            Self::Resignation(_) => Reason::Resign,
            Self::Agreed => Reason::Agreed,
            Self::Time(_) => Reason::Time,
            Self::Abandoned(_) | Self::CalledOff { .. } => Reason::Abandoned,
        };
        GameResult { winner: self.winner(), reason, line: board.winning_cells() }
    }
}
