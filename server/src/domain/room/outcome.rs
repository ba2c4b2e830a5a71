use connect4_protocol::{Board, Ending, GameResult, Reason, Seat};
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
    /// The mover would rather not pop from a full board.
    TieCalled,
    /// The moves show it, so no record has it.
    #[serde(skip)]
    OnTheBoard(Ending),
}

impl Outcome {
    pub(super) fn winner(self) -> Option<Seat> {
        match self {
            Self::OnTheBoard(Ending::Four(seat)) | Self::Resignation(seat) => Some(seat),
            Self::Time(seat) | Self::Abandoned(seat) => Some(seat),
            Self::OnTheBoard(_) | Self::TieCalled | Self::Agreed | Self::CalledOff { .. } => None,
        }
    }

    /// A game that was called off is in no score and no record.
    pub(super) fn counts(self) -> bool {
        !matches!(self, Self::CalledOff { .. })
    }

    pub(super) fn result(self, board: Board) -> GameResult {
        let reason = match self {
            Self::OnTheBoard(ending) => ending.into(),
            Self::TieCalled => Reason::Full,
            Self::Resignation(_) => Reason::Resign,
            Self::Agreed => Reason::Agreed,
            Self::Time(_) => Reason::Time,
            Self::Abandoned(_) | Self::CalledOff { .. } => Reason::Abandoned,
        };
        GameResult { winner: self.winner(), reason, line: board.winning_cells() }
    }
}
