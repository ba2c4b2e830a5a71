//! Which entrants should be told to come back.

use connect4_protocol::NoticeKind;

use super::{Crowd, Event, Phase};
use crate::domain::room::Cause;
use crate::domain::time::ServiceTime;

impl Event {
    /// For the changes that are about to be stored: the start, and each game of someone who is away.
    /// Whoever has missed a game is called no more until they have played one.
    pub(crate) fn causes(&self, connected: &Crowd, now: ServiceTime) -> Vec<Cause> {
        let starts = self.draft.head.as_ref().is_some_and(|old| old.phase == Phase::Waiting)
            && self.head.phase == Phase::Running;
        let new_games = self.draft.pairings.iter().filter(|(_, old)| old.is_none());
        let new_games = new_games.map(|(&index, _)| &self.pairings[index]);
        let paired = new_games.filter(|it| it.ending.is_none()).flat_map(|it| it.entrants);
        let missed_the_last = |entrant: usize| {
            let last = self.pairings_of(entrant).rfind(|it| it.ending.is_some());
            last.is_some_and(|it| it.was_attended_by(it.person_of(entrant)) == Some(false))
        };
        let called = if starts { Vec::from_iter(self.remaining()) } else { paired.collect() };
        let away = called.into_iter().filter(|&it| !connected.has(it) && !missed_the_last(it));
        let players = away.filter_map(|entrant| self.entrants[entrant].player);
        players.map(|player| Cause { player, kind: NoticeKind::Event, due: now }).collect()
    }
}
