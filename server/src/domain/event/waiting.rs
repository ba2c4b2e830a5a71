//! What an entrant waits for. `next_round` is the event's `next_round_at`, which is the same for all.

use connect4_protocol::event::{self as wire, Row, Waiting, You};

use super::scores::POINTS_FOR_A_BYE;
use super::{Event, Phase, System, matches};
use crate::domain::time::{ServiceTime, millis};

impl Event {
    pub(crate) fn you(
        &self,
        row: Row,
        waiting: Option<Waiting>,
        (now, next_round): (ServiceTime, Option<ServiceTime>),
    ) -> You {
        let entrant = row.entrant as usize - 1;
        let rests_until = self.rests_until(entrant, next_round);
        let rest = rests_until.filter(|_| waiting == Some(Waiting::Rest)).map(|it| it.since(now));
        let last = self.pairings_of(entrant).rfind(|it| it.ending.is_some() && it.had_a_room());
        let (last_room, own_match) = (last.map(|it| it.room), self.present_match_of(entrant));
        You { row, waiting, rest_ms: rest.map(millis), last_room, own_match }
    }

    pub(crate) fn waiting(
        &self,
        entrant: usize,
        (now, next_round): (ServiceTime, Option<ServiceTime>),
    ) -> Option<Waiting> {
        Some(match self.head.phase {
            _ if self.room_of(entrant).is_some() => return None,
            Phase::Over => return None,
            Phase::Finishing => Waiting::End,
            _ if self.entrants[entrant].is_paused => Waiting::Paused,
            Phase::Waiting => Waiting::Start,
            Phase::Running if !self.has_a_game_left(entrant) => Waiting::End,
            Phase::Running if self.head.is_held() => Waiting::Held,
            Phase::Running if self.rests_until(entrant, next_round) > Some(now) => Waiting::Rest,
            Phase::Running if self.head.terms.system.is_arena() => Waiting::Opponent,
            Phase::Running if self.has_a_bye(entrant) => Waiting::Bye,
            Phase::Running => Waiting::Round,
        })
    }

    fn has_a_game_left(&self, entrant: usize) -> bool {
        let mut later_rounds = self.head.round + 1..=self.head.rounds();
        match (self.head.terms.system, self.latest_match_of(entrant)) {
            _ if self.entrants[entrant].is_out() => false,
            (System::Arena { .. }, _) => true,
            (System::RoundRobin, _) => later_rounds.any(|round| {
                let is_played =
                    |pair: &[usize; 2]| pair.iter().all(|&it| !self.entrants[it].is_out());
                self.round_robin_pairs(round).filter(is_played).any(|it| it.contains(&entrant))
            }),
            (_, Some(latest)) if !latest.is_over => true,
            (_, Some(latest)) if latest.winner.is_some_and(|winner| winner != entrant) => false,
            _ => !later_rounds.is_empty(),
        }
    }

    fn has_a_bye(&self, entrant: usize) -> bool {
        let round = Some(self.head.round);
        let played_in = self.pairings_of(entrant).next_back().and_then(|it| it.round);
        match self.head.terms.system {
            System::Arena { .. } => false,
            System::RoundRobin => self.head.round > 0 && played_in != round,
            System::Swiss { .. } => self.entrants[entrant].career.bye == round,
            System::Knockout => self.head.round == 1 && played_in.is_none(),
        }
    }

    fn present_match_of(&self, entrant: usize) -> Option<wire::Match> {
        match self.head.terms.system {
            System::Swiss { .. } if self.has_a_bye(entrant) => {
                Some(matches::bye(entrant, POINTS_FOR_A_BYE, false))
            }
            System::Knockout if self.has_a_bye(entrant) => Some(matches::bye(entrant, 0, true)),
            _ => {
                let latest = self.latest_match_of(entrant)?;
                (latest.round() == Some(self.head.round)).then(|| latest.view())
            }
        }
    }

    fn rests_until(&self, entrant: usize, next_round: Option<ServiceTime>) -> Option<ServiceTime> {
        if self.head.terms.system.is_arena() {
            return self.rested_at(entrant);
        }
        next_round.or_else(|| self.next_game_at(&self.latest_match_of(entrant)?))
    }
}
