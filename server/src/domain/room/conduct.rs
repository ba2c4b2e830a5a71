//! Whether someone who asked for a stranger then played them.

use std::time::Duration;

use super::outcome::Outcome;
use super::{Access, Action, Command, Contest, Moment, Person, Room};

/// Whoever has waited this long for the opponent's first move may leave without blame.
const FAIR_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conduct {
    Played,
    WalkedOut,
}

impl Room {
    /// Whether this is a quick match in which it is not yet known if both will play.
    pub(crate) fn awaits_conduct(&self) -> bool {
        let is_open = |contest: &Contest| contest.outcome.is_none() && !contest.both_have_moved();
        self.is_seeking() || self.first_quick_game().is_some_and(is_open)
    }

    /// What the room shows of a player so far.
    pub(crate) fn conduct_of(&self, person: Person) -> Option<Conduct> {
        let contest = self.first_quick_game()?;
        let seat = contest.seat_of(person);
        match contest.outcome {
            _ if contest.both_have_moved() => Some(Conduct::Played),
            Some(Outcome::CalledOff { blame }) if blame == Some(seat) => Some(Conduct::WalkedOut),
            Some(Outcome::Resignation(winner)) if winner != seat => Some(Conduct::WalkedOut),
            _ => None,
        }
    }

    /// Whether `person` would leave a willing opponent without a game, by going now.
    pub(crate) fn would_walk_out(&self, person: Person, moment: &Moment) -> bool {
        let contest = self.first_quick_game().filter(|_| self.awaits_conduct());
        contest.is_some_and(|contest| contest.would_walk_out(person, moment))
    }

    /// The room once `person` has stopped searching: closed if it waits, and called off if they
    /// have met a stranger. `None` if the game is being played, or is over.
    pub(crate) fn withdraw(&self, person: Person, moment: &Moment) -> Option<Self> {
        let action = if self.is_seeking() { Action::Cancel } else { Action::Abort };
        let is_first_game = self.contest().is_none_or(|contest| contest.number == 1);
        is_first_game.then(|| self.apply(person, Command::new(action), moment).ok())??
    }

    fn first_quick_game(&self) -> Option<&Contest> {
        self.contest().filter(|contest| self.access == Access::Quick && contest.number == 1)
    }
}

impl Contest {
    pub(super) fn would_walk_out(&self, person: Person, moment: &Moment) -> bool {
        let was_kept_waiting = self.mover() != person && self.elapsed(moment) >= Some(FAIR_WAIT);
        moment.presence.is_connected(person.other()) && !was_kept_waiting
    }
}
