//! Adds up a match. A game that is played again is no more evidence, so it counts once.

use std::collections::{HashSet, VecDeque};

use connect4_protocol::{Board, Seat};

use super::game::Played;
use super::statistics::Tally;

#[derive(Default)]
pub(crate) struct Count {
    pub(crate) tally: Tally,
    pub(crate) repeats: usize,
    /// A's seat, where the game began, and its moves from there.
    seen: HashSet<(Seat, Board, String)>,
    /// By A's seat, the results that wait for a new game from the other seat. Elo comes from pairs
    /// alone, or an engine that varies in one seat only would be judged by that seat.
    unpaired: [VecDeque<usize>; 2],
}

impl Count {
    /// Says whether the game is new. One that an engine forfeits before its first move always is,
    /// since it is a failure and not a line of play.
    pub(crate) fn add(&mut self, played: &Played) -> bool {
        let own_moves = played.moves.as_str()[played.opening.ply()..].to_owned();
        let is_unplayed = played.forfeited_by().is_some_and(|(side, _)| !played.has_move_by(side));
        if !is_unplayed && !self.seen.insert((played.a_seat, played.opening.board(), own_moves)) {
            self.repeats += 1;
            return false;
        }
        let (result, seat) = (played.half_points(), played.a_seat);
        self.tally.add_game(result);
        match self.unpaired[seat.other().index()].pop_front() {
            Some(other) => self.tally.pairs[result + other] += 1,
            None => self.unpaired[seat.index()].push_back(result),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_counts_once_and_only_both_seats_make_a_pair() {
        let mut count = Count::default();
        let mut add = |opening: &str, moves: &str, a_seat| {
            count.add(&Played::new(opening.parse().unwrap(), moves.parse().unwrap(), a_seat, None))
        };
        assert!(add("", "1212121", Seat::One) && add("", "1212121", Seat::Two));
        assert!(add("", "3434343", Seat::One) && !add("", "1212121", Seat::Two));
        assert!(add("4152", "4152637", Seat::One) && !add("5241", "5241637", Seat::One));
        let Tally { won, tied, lost, pairs } = count.tally;
        assert_eq!(([won, tied, lost], pairs, count.repeats), ([3, 0, 1], [0, 0, 1, 0, 0], 2));
    }
}
