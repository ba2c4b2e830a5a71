//! An event from its start to its end.

use connect4_protocol::{Reason, RoomCode};

use super::head::LONGEST_HOLD;
use super::swiss::{self, Draw};
use super::{Crowd, Ending, Event, Forfeit, Pairing, Phase, Stop, System, Verdict};
use crate::domain::room::Person;
use crate::domain::time::ServiceTime;

/// An arena ends early here, since each node that serves it holds its games in memory.
const MOST_GAMES: usize = 250_000;

/// The codes for new rooms.
type Codes<'a> = &'a mut (dyn Iterator<Item = RoomCode> + Send);

impl Event {
    /// Gives a pairing its result, unless it has one. With no verdict, the game is void.
    pub(crate) fn settle(
        &mut self,
        index: usize,
        verdict: Option<Verdict>,
        (now, connected): (ServiceTime, &Crowd),
    ) {
        let Some(pairing) = self.pairings.get(index).filter(|it| it.ending.is_none()).cloned()
        else {
            return;
        };
        let entrant = |person: Person| pairing.entrants[person.index()];
        let no_show = verdict.as_ref().and_then(Verdict::no_show);
        let resigned = verdict.as_ref().filter(|it| it.reason == Reason::Resign);
        let loser = no_show.or(resigned.and_then(Verdict::loser));
        let forfeit = match loser {
            _ if self.finds_both_absent(index, verdict.as_ref(), connected) => {
                Some(Forfeit::BothAbsent)
            }
            Some(loser) if self.entrants[entrant(loser)].is_out() => {
                self.forfeit_of(pairing.entrants)
            }
            _ => None,
        };
        for person in Person::BOTH {
            let is_absent = no_show == Some(person) || forfeit == Some(Forfeit::BothAbsent);
            if is_absent && self.head.terms.system.is_arena() {
                self.edit_entrant(entrant(person), |it| it.is_paused = !it.is_out());
            }
        }
        let ending = Ending { at: now, verdict, forfeit, correction: None };
        self.set_pairing(index, Pairing { ending: Some(ending), ..pairing });
    }

    /// Whether this is a missed first move, and the opponent is not there either.
    pub(crate) fn finds_both_absent(
        &self,
        index: usize,
        verdict: Option<&Verdict>,
        connected: &Crowd,
    ) -> bool {
        let no_show = self.pairings.get(index).zip(verdict.and_then(Verdict::no_show));
        no_show.is_some_and(|(pairing, person)| {
            !connected.has(pairing.entrants[person.other().index()])
        })
    }

    /// Does whatever is due: it pairs, or ends. Without `codes`, pairing waits.
    ///
    /// A round of a Swiss is too much work to do among the sockets. When one is due, this gives the
    /// field for [`swiss::pair`], whose answer goes to [`begin_swiss_round`](Self::begin_swiss_round).
    pub(crate) fn advance(
        &mut self,
        now: ServiceTime,
        crowd: &Crowd,
        codes: Option<Codes<'_>>,
    ) -> Option<Vec<swiss::Player>> {
        let held_since = self.head.course.held_since;
        if let (Phase::Running, None, Some(codes)) = (self.head.phase, held_since, codes)
            && self.has_more_to_pair(now)
        {
            if self.head.terms.system.is_arena() {
                self.open_games(self.arena_pairs(now, crowd), now, codes);
            }
            self.open_games(self.further_games(now), now, codes);
            // A round that is all forfeits is over at once.
            while self.next_round_at().is_some_and(|time| time <= now) {
                let pairs = match self.head.terms.system {
                    System::Swiss { .. } => return Some(self.swiss_field()),
                    System::Knockout => self.knockout_pairs(),
                    _ => self.round_robin_pairs(self.head.round + 1).collect(),
                };
                self.edit_head().round += 1;
                self.open_games(pairs, now, codes);
            }
        }
        if self.head.phase != Phase::Over {
            self.note_who_is_there(crowd);
        }
        match self.head.phase {
            Phase::Waiting | Phase::Over => {}
            Phase::Running if held_since.is_some_and(|it| now.since(it) >= LONGEST_HOLD) => {
                self.stop(Some(Stop::HeldTooLong));
            }
            Phase::Running if self.has_more_to_pair(now) => {}
            Phase::Running | Phase::Finishing => self.stop(None),
        }
        None
    }

    /// With no draw, the event is over.
    pub(crate) fn begin_swiss_round(
        &mut self,
        draw: Option<Draw>,
        now: ServiceTime,
        codes: Codes<'_>,
    ) {
        let Some(Draw { pairs, bye }) = draw else { return self.stop(Some(Stop::NoPairing)) };
        self.edit_head().round += 1;
        if let (Some(entrant), round) = (bye, self.head.round) {
            self.edit_entrant(entrant, |it| it.career.bye = Some(round));
        }
        self.open_games(pairs.into_iter().map(|it| self.by_turns(it)).collect(), now, codes);
    }

    /// `None` while the present round goes on, and when there is no other.
    pub(crate) fn next_round_at(&self) -> Option<ServiceTime> {
        if self.head.round >= self.head.rounds() || !self.round_is_over() {
            return None;
        }
        let played = self.games_of_round().filter(|it| it.had_a_room());
        let last_end = played.filter_map(|it| Some(it.ending.as_ref()?.at)).max();
        Some(last_end.map_or_else(ServiceTime::default, |time| time + self.head.terms.rest()))
    }

    fn swiss_field(&self) -> Vec<swiss::Player> {
        let mut field = Vec::from_iter(self.taking_part());
        field.sort_by_key(|&entrant| self.scores[entrant].order());
        let player = |entrant: usize| swiss::Player {
            entrant,
            points: self.scores[entrant].points(),
            has_had_a_bye: self.entrants[entrant].career.bye.is_some(),
            opponents: self.pairings_of(entrant).map(|it| it.opponent_of(entrant)).collect(),
        };
        field.into_iter().map(player).collect()
    }

    /// A game with someone who has left is forfeited at once, and has no room.
    fn open_games(&mut self, pairs: Vec<[usize; 2]>, now: ServiceTime, codes: Codes<'_>) {
        let round = Some(self.head.round).filter(|&round| round > 0);
        for (pair, room) in pairs.into_iter().zip(codes) {
            let (entrants, earlier_meetings) = self.next_meeting(pair);
            let forfeit = self.forfeit_of(entrants);
            let ending =
                forfeit.map(|_| Ending { at: now, verdict: None, forfeit, correction: None });
            let pairing = Pairing { room, entrants, earlier_meetings, round, ending };
            self.set_pairing(self.pairings.len(), pairing);
        }
    }

    /// What becomes of a game between these two, if either has left.
    fn forfeit_of(&self, entrants: [usize; 2]) -> Option<Forfeit> {
        let [host, guest] = entrants.map(|it| Some(&self.entrants[it]).filter(|it| it.is_out()));
        let left =
            Forfeit::Left { by_host: host.is_some(), was_removed: host.or(guest)?.is_removed() };
        Some(if host.and(guest).is_some() { Forfeit::BothAbsent } else { left })
    }

    /// Tells those who are here with a bye or a walkover from those who never came.
    fn note_who_is_there(&mut self, crowd: &Crowd) {
        for index in (0..self.entrants.len()).filter(|&it| crowd.has(it)) {
            let score = &self.scores[index];
            if score.attended == 0 && score.points() > 0 {
                self.edit_entrant(index, |it| it.career.was_there = true);
            }
        }
    }

    fn has_more_to_pair(&self, now: ServiceTime) -> bool {
        match self.head.time_left(now) {
            Some(left) => !left.is_zero() && self.pairings.len() < MOST_GAMES,
            // The last round is like any other until its games have ended.
            None => self.head.round < self.head.rounds() || !self.round_is_over(),
        }
    }

    fn round_is_over(&self) -> bool {
        self.open.is_empty() && self.matches_of_round().all(|it| it.is_over)
    }
}
