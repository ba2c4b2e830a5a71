//! Every way in which a room changes.

use connect4_protocol::{Column, Game, Offer, OfferKind, Seat, TimeControl};

use super::{Clock, Contest, Moment, Occupant, Outcome, Person, Refusal, Room};
use crate::time::ServiceTime;

/// What a player asks of their room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Command {
    pub(crate) action: Action,
    /// The game it is meant for.
    pub(crate) game: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Move { column: i64, ply: Option<i64> },
    Resign,
    Draw,
    Restart,
    Claim,
    Decline,
}

impl Room {
    /// Gives seat 2 to `guest`, which starts the game.
    pub(crate) fn admit(&self, guest: Occupant) -> Result<Self, Refusal> {
        match self.contest {
            Some(_) => Err(Refusal::RoomFull),
            None => Ok(self.followed_by(Contest::new(guest, 1, Seat::One, self.time_control))),
        }
    }

    /// The room after a loss on time, if the running clock has reached zero.
    pub(crate) fn flag(&self, now: ServiceTime) -> Option<Self> {
        let mut contest = self.contest.clone().filter(|_| self.is_overdue(now))?;
        contest.finish(Outcome::Time(contest.game.board().turn().other()), now);
        Some(self.followed_by(contest))
    }

    pub(crate) fn is_overdue(&self, now: ServiceTime) -> bool {
        self.deadline().is_some_and(|deadline| deadline <= now)
    }

    /// The room after a command, or `None` if the command is valid but changes nothing.
    pub(crate) fn apply(
        &self,
        by: Person,
        command: Command,
        moment: &Moment,
    ) -> Result<Option<Self>, Refusal> {
        let Some(mut contest) = self.contest.clone() else {
            let declines = command.action == Action::Decline;
            return Err(if declines { Refusal::NoOffer } else { Refusal::NotStarted });
        };
        let (seat, now) = (self.seat_of(by), moment.now);
        let works_after_a_result = matches!(command.action, Action::Restart | Action::Decline);
        if self.is_overdue(now) || (contest.outcome.is_some() && !works_after_a_result) {
            return Err(Refusal::Over);
        }
        contest.guard(command.game, contest.number.into())?;

        match command.action {
            Action::Move { column, ply } => contest.play(seat, column, ply, now)?,
            Action::Resign => contest.finish(Outcome::Resignation(seat.other()), now),
            Action::Draw if contest.propose(OfferKind::Draw, seat) => {
                contest.finish(Outcome::Agreed, now);
            }
            Action::Restart if contest.propose(OfferKind::Restart, seat) => {
                contest = contest.next_game(self.time_control);
            }
            Action::Draw | Action::Restart => {}
            Action::Claim => match self.claim(moment).filter(|&(by, _)| by == seat) {
                None => return Err(Refusal::NothingToClaim),
                Some((_, wait)) if !wait.is_zero() => return Err(Refusal::GraceRemains(wait)),
                Some(_) => contest.finish(Outcome::Abandoned(seat), now),
            },
            Action::Decline => _ = contest.offer.take().ok_or(Refusal::NoOffer)?,
        }
        Ok((self.contest.as_ref() != Some(&contest)).then(|| self.followed_by(contest)))
    }

    /// Whether this is the version in which the game of `before` got its result.
    pub(crate) fn concludes(&self, before: &Self) -> bool {
        self.outcome().is_some() && before.outcome().is_none()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.contest.as_ref()?.outcome
    }

    fn followed_by(&self, mut contest: Contest) -> Self {
        let mut host = self.host.clone();
        let new_outcome = contest.outcome.filter(|_| self.outcome().is_none());
        if let Some(seat) = new_outcome.and_then(Outcome::winner) {
            let winner = if seat == contest.host_seat { &mut host } else { &mut contest.guest };
            winner.wins = winner.wins.saturating_add(1);
        }
        Self { version: self.version.saturating_add(1), host, contest: Some(contest), ..*self }
    }
}

impl Contest {
    fn new(guest: Occupant, number: u32, host_seat: Seat, control: Option<TimeControl>) -> Self {
        let (game, clock) = (Game::default(), control.map(Clock::full));
        Self { guest, number, host_seat, game, clock, offer: None, outcome: None }
    }

    /// Clocks and claims wait for this, so that an invite can stay open for as long as it takes.
    pub(super) fn both_have_moved(&self) -> bool {
        self.game.board().ply() >= 2
    }

    fn guard(&self, expected: Option<i64>, current: i64) -> Result<(), Refusal> {
        if expected.is_none_or(|expected| expected == current) {
            return Ok(());
        }
        Err(Refusal::Stale { game: self.number, ply: self.game.board().ply() })
    }

    fn play(
        &mut self,
        seat: Seat,
        column: i64,
        ply: Option<i64>,
        now: ServiceTime,
    ) -> Result<(), Refusal> {
        self.guard(ply, self.game.board().ply() as i64)?;
        if self.game.board().turn() != seat {
            return Err(Refusal::NotYourTurn);
        }
        let column = Column::new(column).ok_or(Refusal::BadColumn)?;
        self.game.play(column).map_err(|_| Refusal::ColumnFull(column))?;
        self.offer.take_if(|offer| offer.by != seat);

        let timed = self.both_have_moved();
        if let Some(clock) = self.clock.as_mut().filter(|_| timed) {
            clock.press(now);
            clock.start(seat.other(), now);
        }
        if let Some(outcome) = Outcome::on(self.game.board()) {
            self.finish(outcome, now);
        }
        Ok(())
    }

    /// Makes an offer, and says whether the opponent had made the same one.
    fn propose(&mut self, kind: OfferKind, by: Seat) -> bool {
        self.offer.replace(Offer { kind, by }) == Some(Offer { kind, by: by.other() })
    }

    fn finish(&mut self, outcome: Outcome, now: ServiceTime) {
        if let Some(clock) = &mut self.clock {
            clock.stop(now);
        }
        self.offer = None;
        self.outcome = Some(outcome);
    }

    /// A rematch swaps the seats; a reset in mid-game keeps them.
    fn next_game(self, control: Option<TimeControl>) -> Self {
        let seat = if self.outcome.is_some() { self.host_seat.other() } else { self.host_seat };
        Self::new(self.guest, self.number.saturating_add(1), seat, control)
    }
}
