use connect4_protocol::{Days, TimeControl};

/// How long the players may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    Timed(TimeControl),
    Untimed,
    /// For days or weeks: nobody can claim the game.
    Patient(Option<Days>),
}

impl Pace {
    pub(crate) fn of(clock: Option<TimeControl>) -> Self {
        clock.map_or(Self::Untimed, Self::Timed)
    }

    pub(super) fn is_patient(self) -> bool {
        matches!(self, Self::Patient(_))
    }

    pub(super) fn days(self) -> Option<Days> {
        if let Self::Patient(days) = self { days } else { None }
    }
}
