//! An event's games as clients see them.

use connect4_protocol::Game;
use connect4_protocol::event::EventGame;

use super::{Event, Pairings, Terms, Verdict};

/// A copy that costs next to nothing, so that the games can be listed away from the event.
#[derive(Clone)]
pub(crate) struct Games {
    pub(crate) pairings: Pairings,
    terms: Terms,
    /// The entrants whose games count for nobody.
    annulled: Vec<usize>,
}

impl Event {
    pub(crate) fn games(&self) -> Games {
        let annulled = self.head.field.iter().filter(|&&it| self.entrants[it].career.is_annulled);
        let (pairings, terms) = (self.pairings.clone(), self.head.terms);
        Games { pairings, terms, annulled: annulled.copied().collect() }
    }
}

impl Games {
    /// `in_play` is what the room of a game with no result has so far.
    pub(crate) fn view(&self, index: usize, in_play: Option<Game>) -> EventGame {
        let pairing = &self.pairings[index];
        let (room, verdict) = (pairing.room, pairing.verdict());
        let moves = verdict.map(Verdict::game).or(in_play).unwrap_or(Game::new(self.terms.rules));
        let annulled = pairing.entrants.iter().any(|it| self.annulled.contains(it));
        let corrected = pairing.is_corrected();
        let points = if annulled { Some([0; 2]) } else { pairing.points().filter(|_| corrected) };
        let by_seat = |[host, guest]: [u32; 2]| {
            if moves.is_swapped() { [guest, host] } else { [host, guest] }
        };
        EventGame {
            room,
            entrants: by_seat(pairing.entrants.map(|index| index as u32 + 1)),
            points: points.map(by_seat),
            moves,
            result: pairing.result(),
            round: pairing.round,
            forfeit: pairing.forfeit(),
            corrected,
            annulled,
            tie_break: pairing.is_tie_break(self.terms.system),
            replay: verdict.map(|_| format!("/r/{room}/1")),
        }
    }
}
