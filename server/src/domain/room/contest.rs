//! The part of a room that exists once two people are in it.

use std::time::Duration;

use connect4_protocol::{Column, Days, Game, IllegalMove, Move, Seat, SmallGame};

use super::clock::Clock;
use super::offers::Offers;
use super::outcome::Outcome;
use super::turn::Turn;
use super::{Access, Moment, Occupant, Pace, Person, Refusal};
use crate::domain::time::Span;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Contest {
    pub(super) guest: Occupant,
    pub(super) number: u32,
    /// How many of the earlier games had a result.
    pub(super) rematches: u32,
    pub(super) host_seat: Seat,
    pub(super) game: SmallGame,
    pub(super) clock: Option<Clock>,
    pub(super) days: Option<Days>,
    /// Present while anything depends on how long the mover takes.
    pub(super) turn: Option<Turn>,
    pub(super) offers: Offers,
    pub(super) outcome: Option<Outcome>,
}

impl Contest {
    pub(super) fn new(guest: Occupant, host_seat: Seat, game: Game, pace: Pace) -> Self {
        let clock = if let Pace::Timed(control) = pace { Some(Clock::full(control)) } else { None };
        let (game, days, offers) = (game.into(), pace.days(), Offers::default());
        Self {
            guest,
            number: 1,
            rematches: 0,
            host_seat,
            game,
            clock,
            days,
            turn: None,
            offers,
            outcome: None,
        }
    }

    pub(super) fn seat_of(&self, person: Person) -> Seat {
        match person {
            Person::Host => self.host_seat,
            Person::Guest => self.host_seat.other(),
        }
    }

    /// It changes whenever a turn begins.
    pub(super) fn position(&self) -> (u32, usize, Seat) {
        (self.number, self.game.ply(), self.host_seat)
    }

    pub(super) fn to_move(&self) -> Seat {
        self.game.board().turn()
    }

    pub(super) fn mover(&self) -> Person {
        if self.to_move() == self.host_seat { Person::Host } else { Person::Guest }
    }

    /// Clocks and claims wait for this, so that an invite can stay open for as long as it takes.
    pub(super) fn both_have_moved(&self) -> bool {
        self.game.both_have_moved()
    }

    /// The mover's excused time.
    pub(super) fn excused(&self, moment: &Moment) -> Option<Span> {
        moment.presence.of(self.mover()).excused
    }

    /// How long the turn has lasted, apart from our outages.
    pub(super) fn elapsed(&self, moment: &Moment) -> Option<Duration> {
        Some(self.turn?.elapsed(moment.now, self.excused(moment)))
    }

    /// How long the turn may last before the game ends by itself.
    pub(super) fn turn_limit(&self) -> Option<Duration> {
        if self.both_have_moved() {
            let banked = self.clock.map(|clock| clock.banked[self.to_move().index()]);
            self.turn.and(banked.or(self.days.map(Days::duration)))
        } else {
            self.turn?.first_move_limit
        }
    }

    /// Refuses a command that was meant for another game, or for another point in this one.
    pub(super) fn guard(&self, game: Option<i64>, ply: Option<i64>) -> Result<(), Refusal> {
        let played = self.game.ply();
        let is_current = game.is_none_or(|game| game == i64::from(self.number))
            && ply.is_none_or(|ply| ply == played as i64);
        is_current.then_some(()).ok_or(Refusal::Stale { game: self.number, ply: played })
    }

    pub(super) fn play(
        &mut self,
        seat: Seat,
        (column, pop): (i64, bool),
        access: Access,
        moment: &Moment,
    ) -> Result<(), Refusal> {
        if self.to_move() != seat {
            return Err(Refusal::NotYourTurn);
        }
        let mut game = self.game.whole();
        let bad_column = Refusal::BadColumn(game.rules().size().columns());
        let column = Column::new(column).ok_or(bad_column)?;
        let chosen = if pop { Move::Pop(column) } else { Move::Drop(column) };
        game.play(chosen).map_err(|why| match why {
            IllegalMove::GameOver => Refusal::Over,
            IllegalMove::NoSuchColumn(..) => bad_column,
            IllegalMove::ColumnFull(column) => Refusal::ColumnFull(column),
            IllegalMove::NotPopOut => Refusal::NotPopOut,
            IllegalMove::NotOwnDisc(column) => Refusal::NotOwnDisc(column),
        })?;

        let was_timed = self.both_have_moved();
        self.end_turn(moment, moment.lag[self.mover().index()]);
        if let Some(clock) = self.clock.as_mut().filter(|_| was_timed) {
            clock.add_increment(seat);
        }
        self.game = game.into();
        self.offers.after_move_by(seat);
        match game.ending() {
            Some(ending) => self.finish(Outcome::OnTheBoard(ending), moment),
            None => self.begin_turn(access, moment),
        }
        Ok(())
    }

    /// Goes back to before the last move of `seat`. Time that has been spent stays spent.
    pub(super) fn take_back(
        &mut self,
        seat: Seat,
        access: Access,
        moment: &Moment,
    ) -> Result<(), Refusal> {
        let earlier =
            self.game.whole().before_last_move_of(seat).ok_or(Refusal::NothingToTakeBack)?;
        self.end_turn(moment, Duration::ZERO);
        self.game = earlier.into();
        self.offers.open = None;
        self.begin_turn(access, moment);
        Ok(())
    }

    pub(super) fn begin_turn(&mut self, access: Access, moment: &Moment) {
        let is_first_move = !self.both_have_moved();
        let is_among_strangers = matches!(access, Access::Quick | Access::Event(_));
        let has_limit = self.clock.is_some() || self.days.is_some();
        let is_measured = is_among_strangers || (has_limit && !is_first_move);
        self.turn = is_measured.then(|| Turn {
            used: Duration::ZERO,
            counted_from: moment.now,
            began_in_outage: self.excused(moment).is_some_and(|span| moment.now < span.until),
            first_move_limit: access.first_move_limit(&moment.policy).filter(|_| is_first_move),
        });
    }

    pub(super) fn finish(&mut self, outcome: Outcome, moment: &Moment) {
        self.end_turn(moment, Duration::ZERO);
        self.offers = Offers::default();
        self.outcome = Some(outcome);
    }

    /// Charges the mover's clock. The lag is at most the whole turn, so a clock never gains by it.
    fn end_turn(&mut self, moment: &Moment, lag: Duration) {
        let (seat, elapsed) = (self.to_move(), self.elapsed(moment));
        if let (true, Some(clock), Some(elapsed)) =
            (self.both_have_moved(), &mut self.clock, elapsed)
        {
            clock.charge(seat, elapsed.saturating_sub(lag));
        }
        self.turn = None;
    }
}
