//! The games that two entrants play in one round of a Swiss or a knock-out.

use connect4_protocol::TimeControl;
use connect4_protocol::event::{self as wire, DecidedBy};

use super::terms::LONGEST_MATCH;
use super::{Event, Forfeit, Pairing, Phase, System};
use crate::domain::time::ServiceTime;

/// How a match stands. It is never stored, so a correction reaches it.
pub(super) struct Match<'a> {
    pub(super) entrants: [usize; 2],
    pub(super) is_over: bool,
    /// Only a knock-out needs one.
    pub(super) winner: Option<usize>,
    decided_by: Option<DecidedBy>,
    points: [u32; 2],
    games: Vec<&'a Pairing>,
}

impl Event {
    /// The clock with which a pairing's room begins.
    pub(crate) fn clock_of(&self, pairing: &Pairing) -> TimeControl {
        let whole = self.head.terms.clock;
        let half = TimeControl::new(whole.initial_s().div_ceil(2), whole.increment_s().div_ceil(2));
        half.ok().filter(|_| pairing.is_tie_break(self.head.terms.system)).unwrap_or(whole)
    }

    /// The latest first.
    pub(super) fn games_of_round(&self) -> impl Iterator<Item = &Pairing> {
        let latest = (0..self.pairings.len()).rev().map(|index| &self.pairings[index]);
        latest.take_while(|it| it.round == Some(self.head.round))
    }

    pub(super) fn matches_of_round(&self) -> impl Iterator<Item = Match<'_>> {
        let games = self.games_of_round().filter(|_| self.head.terms.system.has_matches());
        games.filter(|it| it.earlier_meetings == 0).map(|it| self.match_between(it.entrants))
    }

    /// An entrant's match in the present round or, failing that, their last.
    pub(super) fn latest_match_of(&self, entrant: usize) -> Option<Match<'_>> {
        let latest = self.pairings_of(entrant).next_back()?;
        let pair = [entrant, latest.opponent_of(entrant)];
        self.head.terms.system.has_matches().then(|| self.match_between(pair))
    }

    /// The next games of the matches that go on, by seat.
    pub(super) fn further_games(&self, now: ServiceTime) -> Vec<[usize; 2]> {
        let is_due = |it: &Match<'_>| self.next_game_at(it).is_some_and(|time| time <= now);
        let latest =
            self.matches_of_round().filter(is_due).filter_map(|it| it.games.last().copied());
        let mut pairs = Vec::from_iter(latest.map(|it| [it.entrants[1], it.entrants[0]]));
        pairs.reverse();
        pairs
    }

    /// `None` during a game, and once the match is over.
    pub(super) fn next_game_at(&self, it: &Match<'_>) -> Option<ServiceTime> {
        let ended_at = it.games.last().filter(|_| !it.is_over)?.ending.as_ref()?.at;
        let is_forfeit = it.entrants.iter().any(|&entrant| self.entrants[entrant].is_out());
        Some(if is_forfeit { ended_at } else { ended_at + self.head.terms.rest() })
    }

    /// Two entrants meet in one round at most.
    pub(super) fn match_between(&self, entrants @ [a, b]: [usize; 2]) -> Match<'_> {
        let games = Vec::from_iter(self.pairings_of(a).filter(|it| it.opponent_of(a) == b));
        let (mut points, mut decision, mut ended) = ([0; 2], None, 0);
        let is_knockout = self.head.terms.system == System::Knockout;
        // A correction can decide a match before its last games, which then do not count here.
        while let Some(game) =
            games.get(ended).filter(|it| it.ending.is_some() && decision.is_none())
        {
            let gained = game.points().unwrap_or_default();
            points = [0, 1].map(|it| points[it] + gained[game.person_of(entrants[it]).index()]);
            ended += 1;
            if is_knockout {
                decision = self.decide(entrants, points, &games[..ended]);
            }
        }
        // A correction after the end can leave the final open, and no more games will come.
        if is_knockout && self.head.phase == Phase::Over && self.head.course.stop.is_none() {
            decision = decision.or_else(|| self.decide_for_good(entrants, points, ended));
        }
        let is_over = decision.is_some() || (!is_knockout && ended == 2);
        let (winner, decided_by) = decision.unzip();
        Match { entrants, is_over, winner, decided_by: decided_by.flatten(), points, games }
    }

    /// Who goes on after these games of a knock-out, and why, if that is known.
    fn decide(
        &self,
        entrants: [usize; 2],
        points: [u32; 2],
        games: &[&Pairing],
    ) -> Option<(usize, Option<DecidedBy>)> {
        let latest = games.last()?;
        if let Some(leaver) = latest.uncorrected_forfeit().and_then(Forfeit::leaver) {
            return Some((latest.entrants[leaver.other().index()], Some(DecidedBy::Forfeit)));
        }
        let last_two = games.last_chunk::<2>().filter(|_| games.len().is_multiple_of(2))?;
        // Everyone else would wait through six more games that nobody plays.
        let is_deserted =
            last_two.iter().all(|it| it.uncorrected_forfeit() == Some(Forfeit::BothAbsent));
        let goes_on = points[0] == points[1] && !is_deserted && games.len() < LONGEST_MATCH;
        if goes_on { None } else { self.decide_for_good(entrants, points, games.len()) }
    }

    /// Who goes on by the points of so many games or, if those are level, by their seed.
    fn decide_for_good(
        &self,
        [a, b]: [usize; 2],
        [of_a, of_b]: [u32; 2],
        games: usize,
    ) -> Option<(usize, Option<DecidedBy>)> {
        if of_a == of_b {
            let higher_seed = self.head.field.iter().copied().find(|&it| it == a || it == b)?;
            return Some((higher_seed, Some(DecidedBy::Seed)));
        }
        Some((if of_a > of_b { a } else { b }, (games > 2).then_some(DecidedBy::TieBreak)))
    }
}

impl Match<'_> {
    pub(super) fn round(&self) -> Option<u32> {
        self.games.first()?.round
    }

    pub(super) fn view(&self) -> wire::Match {
        wire::Match {
            entrants: self.entrants.map(|index| Some(index as u32 + 1)),
            points: self.points,
            winner: self.winner.map(|index| index as u32 + 1),
            games: self.games.len() as u32,
            decided_by: self.decided_by,
            corrected: self.games.iter().any(|it| it.is_corrected()),
            room: self.games.last().filter(|it| it.ending.is_none()).map(|it| it.room),
        }
    }
}

/// A bye, as a match that has no opponent and no games.
pub(super) fn bye(entrant: usize, points: u32, goes_on: bool) -> wire::Match {
    let (entrant, (games, decided_by, corrected, room)) =
        (Some(entrant as u32 + 1), Default::default());
    let winner = entrant.filter(|_| goes_on);
    wire::Match {
        entrants: [entrant, None],
        points: [points, 0],
        winner,
        games,
        decided_by,
        corrected,
        room,
    }
}
