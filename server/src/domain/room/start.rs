//! How each game begins: who sits where, with which discs, and the swap.

use connect4_protocol::{First, Game, Seat, Start};

use super::offers::Offers;
use super::{Contest, Moment, Occupant, Refusal, Room};

impl Room {
    pub(super) fn first_contest(&self, guest: Occupant) -> Contest {
        // Neither player knows the other's token, so neither can load this coin.
        let toss = (self.host.token.as_bytes()[0] ^ guest.token.as_bytes()[0]) % 2;
        let host_seat = match self.first {
            First::Host => Seat::One,
            First::Guest => Seat::Two,
            First::Random => Seat::BOTH[usize::from(toss)],
        };
        Contest::new(guest, host_seat, self.game_after(0), self.pace)
    }

    /// In a rematch the other player begins, whoever has swapped. A reset in mid-game begins the
    /// same game again.
    pub(super) fn next_contest(&self, last: Contest) -> Contest {
        let is_rematch = last.outcome.is_some();
        let changes_seat = is_rematch != last.game.whole().is_swapped();
        let host_seat = if changes_seat { last.host_seat.other() } else { last.host_seat };
        let rematches = last.rematches.saturating_add(is_rematch.into());
        let fresh = Contest::new(last.guest, host_seat, self.game_after(rematches), self.pace);
        Contest { number: last.number.saturating_add(1), rematches, ..fresh }
    }

    /// A balanced opening is played from both sides. The microsecond at which the room was opened
    /// picks the first.
    fn game_after(&self, rematches: u32) -> Game {
        let first = self.opened_at.as_microsecond().unsigned_abs();
        Game::begin(self.rules, first + u64::from(rematches / 2))
    }

    /// The refusals of a swap that hold whether the game is in play or not.
    pub(super) fn check_swap(&self, game: Option<i64>) -> Result<(), Refusal> {
        if self.rules.start() != Start::Swap {
            return Err(Refusal::NoSwapRule);
        }
        match self.contest().filter(|it| it.game.ply() > 0 && !it.game.whole().can_swap()) {
            Some(contest) => contest.guard(game, None).and(Err(Refusal::TooLateToSwap)),
            None => Ok(()),
        }
    }

    pub(super) fn swap(
        &self,
        contest: &mut Contest,
        seat: Seat,
        moment: &Moment,
    ) -> Result<(), Refusal> {
        if contest.to_move() != seat {
            return Err(Refusal::NotYourTurn);
        }
        contest.game = contest.game.whole().after_swap().ok_or(Refusal::NothingToSwap)?.into();
        contest.host_seat = contest.host_seat.other();
        // After a takeback the two clocks can differ, and each goes with its owner.
        contest.clock.iter_mut().for_each(|clock| clock.banked.reverse());
        contest.offers = Offers::default();
        contest.begin_turn(self.access, moment);
        Ok(())
    }
}
