//! One game of an event, and what it is worth.

use std::sync::Arc;

use connect4_protocol::event as wire;
use connect4_protocol::{Game, GameResult, Reason, RoomCode, Seat};
use serde::{Deserialize, Serialize};

use super::System;
use crate::domain::room::Person;
use crate::domain::setup::Setup;
use crate::domain::time::ServiceTime;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pairing {
    pub(crate) room: RoomCode,
    /// By person. The host begins in seat 1.
    pub(crate) entrants: [usize; 2],
    /// How often the two have been paired before. Only matches and a balanced start count that.
    pub(crate) earlier_meetings: u32,
    /// Absent in an arena.
    pub(crate) round: Option<u32>,
    pub(crate) ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ending {
    /// When the event learned of it. The players' rest runs from then.
    pub(crate) at: ServiceTime,
    /// Absent for a game that was forfeited before it began, or whose room was closed in play.
    pub(super) verdict: Option<Verdict>,
    /// It counts before the verdict.
    pub(super) forfeit: Option<Forfeit>,
    /// By person, the points that the organiser has set. They count before all else.
    pub(super) correction: Option<[u8; 2]>,
}

/// What the event knows of a game's end, and its room does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Forfeit {
    BothAbsent,
    Left { by_host: bool, was_removed: bool },
}

/// How a game ended.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    /// As text, since an event holds all of its games in memory.
    moves: Arc<str>,
    pub(super) winner: Option<Seat>,
    pub(super) reason: Reason,
    /// A record has it further on, since format 1 had none.
    #[serde(skip)]
    pub(super) setup: Setup,
}

impl Pairing {
    pub(crate) fn person_of(&self, entrant: usize) -> Person {
        if self.entrants[0] == entrant { Person::Host } else { Person::Guest }
    }

    pub(crate) fn verdict(&self) -> Option<&Verdict> {
        self.ending.as_ref()?.verdict.as_ref()
    }

    pub(crate) fn result(&self) -> Option<GameResult> {
        let unplayed = |winner| GameResult { winner, reason: Reason::Abandoned, line: Vec::new() };
        let Ending { verdict, forfeit, .. } = self.ending.as_ref()?;
        Some(match verdict.as_ref().filter(|_| *forfeit != Some(Forfeit::BothAbsent)) {
            Some(verdict @ &Verdict { winner, reason, .. }) => {
                GameResult { winner, reason, line: verdict.game().board().winning_cells() }
            }
            None => {
                unplayed(forfeit.and_then(Forfeit::leaver).map(|it| Seat::BOTH[it.other().index()]))
            }
        })
    }

    /// By person. `None` in play, and for a game that is worth nothing.
    pub(crate) fn points(&self) -> Option<[u32; 2]> {
        let Ending { verdict, forfeit, correction, .. } = self.ending.as_ref()?;
        let loser = match (correction, forfeit) {
            (Some(points), _) => return Some(points.map(u32::from)),
            (None, Some(forfeit)) => Some(forfeit.leaver()?),
            (None, None) => verdict.as_ref()?.loser(),
        };
        Some(Person::BOTH.map(|it| loser.map_or(1, |loser| if loser == it { 0 } else { 2 })))
    }

    pub(crate) fn is_corrected(&self) -> bool {
        self.ending.as_ref().is_some_and(|it| it.correction.is_some())
    }

    pub(crate) fn is_tie_break(&self, system: System) -> bool {
        system == System::Knockout && self.earlier_meetings >= 2
    }

    /// Why it was not played out, as clients are told.
    pub(crate) fn forfeit(&self) -> Option<wire::Forfeit> {
        Some(match self.ending.as_ref()?.forfeit {
            Some(Forfeit::BothAbsent) => wire::Forfeit::BothAbsent,
            Some(Forfeit::Left { was_removed: true, .. }) => wire::Forfeit::Removed,
            Some(Forfeit::Left { .. }) => wire::Forfeit::Withdrawn,
            None => self.verdict()?.no_show().and(Some(wire::Forfeit::NoShow))?,
        })
    }

    pub(super) fn uncorrected_forfeit(&self) -> Option<Forfeit> {
        self.ending.as_ref().filter(|it| it.correction.is_none())?.forfeit
    }

    pub(super) fn had_a_room(&self) -> bool {
        self.ending.as_ref().is_none_or(|it| it.verdict.is_some() || it.forfeit.is_none())
    }

    pub(super) fn is_swapped(&self) -> bool {
        self.verdict().is_some_and(|it| it.setup.swapped)
    }

    /// Whether someone came to the game, if its end shows that either way.
    pub(super) fn was_attended_by(&self, person: Person) -> Option<bool> {
        let Ending { verdict, forfeit, correction, .. } = self.ending.as_ref()?;
        let has_moved = || verdict.as_ref().is_some_and(|it| it.has_moved(person));
        match forfeit {
            _ if correction.is_some_and(|points| points[person.index()] > 0) => Some(true),
            None => Some(verdict.as_ref()?.no_show() != Some(person)),
            Some(_) if has_moved() => Some(true),
            Some(forfeit) if forfeit.leaver() == Some(person.other()) => None,
            Some(_) => Some(false),
        }
    }

    pub(super) fn opponent_of(&self, entrant: usize) -> usize {
        self.entrants[self.person_of(entrant).other().index()]
    }
}

impl Verdict {
    pub(crate) fn new(game: &Game, winner: Option<Seat>, reason: Reason) -> Self {
        Self { moves: game.as_str().into(), winner, reason, setup: Setup::of(game) }
    }

    pub(crate) fn game(&self) -> Game {
        self.replay().unwrap_or_default()
    }

    /// `None` only for one that has just been read from a damaged record.
    pub(super) fn replay(&self) -> Option<Game> {
        self.setup.replay(&self.moves)
    }

    /// Whoever did not make their first move in time.
    pub(crate) fn no_show(&self) -> Option<Person> {
        self.loser().filter(|_| self.reason == Reason::Abandoned && !self.game().both_have_moved())
    }

    fn has_moved(&self, person: Person) -> bool {
        let game = self.game();
        game.both_have_moved() || (person == Person::Host && game.ply() > game.opening())
    }

    pub(super) fn loser(&self) -> Option<Person> {
        Some(Person::BOTH[self.winner?.other().index() ^ usize::from(self.setup.swapped)])
    }
}

impl Forfeit {
    pub(super) fn leaver(self) -> Option<Person> {
        let Self::Left { by_host, .. } = self else { return None };
        Some(if by_host { Person::Host } else { Person::Guest })
    }
}
