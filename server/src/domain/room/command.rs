//! The ways in which people change a room.

use connect4_protocol::{Offer, OfferKind, Seat};

use super::outcome::Outcome;
use super::{Access, Contest, Moment, Occupant, Person, Refusal, Room, Stage};

/// What a player asks of their room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Command {
    pub(crate) action: Action,
    /// The game it is meant for.
    pub(crate) game: Option<i64>,
    /// How many moves it expects to have been made.
    pub(crate) ply: Option<i64>,
    /// Whether the limits on offers apply to its sender.
    pub(crate) is_limited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Move {
        column: i64,
        pop: bool,
    },
    Swap,
    Abort,
    Resign,
    Claim,
    /// Makes an offer, or accepts the same one from the opponent.
    Offer(OfferKind),
    Accept(OfferKind),
    /// Ends the open offer, if it fits what is given here.
    Decline {
        kind: Option<OfferKind>,
        by: Option<Seat>,
    },
    Cancel,
}

impl Command {
    /// A command with no guards, from a sender under the limits.
    pub(crate) fn new(action: Action) -> Self {
        Self { action, game: None, ply: None, is_limited: true }
    }
}

impl Action {
    fn answers_an_offer(self) -> bool {
        matches!(self, Self::Accept(_) | Self::Decline { .. })
    }

    fn avoids_a_contest(self) -> bool {
        matches!(self, Self::Abort | Self::Offer(_))
    }

    fn works_after_a_result(self) -> bool {
        self.answers_an_offer() || matches!(self, Self::Offer(OfferKind::Restart) | Self::Cancel)
    }
}

impl Room {
    /// Lets `guest` in, which deals the seats and starts the game.
    pub(crate) fn admit(&self, guest: Occupant, moment: &Moment) -> Result<Self, Refusal> {
        match self.stage {
            Stage::Closed => Err(Refusal::Closed),
            Stage::Started(_) => Err(Refusal::RoomFull),
            Stage::Waiting if guest.player().is_some_and(|it| self.person_of(it).is_some()) => {
                Err(Refusal::RoomFull)
            }
            Stage::Waiting if self.invitee.is_some_and(|it| guest.player() != Some(it.player)) => {
                Err(Refusal::Reserved)
            }
            Stage::Waiting => {
                self.check_rated_guest(&guest)?;
                let mut contest = self.first_contest(guest);
                contest.begin_turn(self.access, moment);
                Ok(self.followed_by(contest))
            }
        }
    }

    /// The room after a command, or `None` if the command is valid but changes nothing.
    pub(crate) fn apply(
        &self,
        by: Person,
        command: Command,
        moment: &Moment,
    ) -> Result<Option<Self>, Refusal> {
        self.check_seat(by)?;
        match command.action {
            Action::Swap => self.check_swap(command.game)?,
            Action::Offer(OfferKind::Takeback) if !self.allows_takebacks() => {
                return Err(Refusal::NoTakebacks);
            }
            _ => {}
        }
        let contest = match (&self.stage, command.action) {
            (Stage::Started(contest), _) => contest,
            (_, Action::Cancel) => return Ok(Some(self.closed())),
            (_, action) if action.answers_an_offer() => return Err(Refusal::NoOffer),
            _ => return Err(Refusal::NotStarted),
        };
        if self.hosting().is_some()
            && command.action.avoids_a_contest()
            && !contest.calls_tie(by, command.action)
        {
            return Err(Refusal::NotInAnEvent);
        }
        if command.action == Action::Abort && contest.both_have_moved() {
            return contest.guard(command.game, None).and(Err(Refusal::TooLateToAbort));
        }
        let has_result = contest.outcome.is_some();
        if self.is_overdue(moment) || (has_result && !command.action.works_after_a_result()) {
            return Err(Refusal::Over);
        }
        contest.guard(command.game, command.ply)?;
        if command.action == Action::Offer(OfferKind::Restart)
            && !has_result
            && self.rated.is_some()
        {
            return Err(Refusal::NoRatedRestart);
        }
        let next = self.perform(contest.clone(), by, command, moment)?;
        Ok((next != *contest).then(|| self.followed_by(next)))
    }

    /// Strangers could be pressed to agree, and a program cannot be asked.
    fn allows_takebacks(&self) -> bool {
        let is_between_people = |it: &Contest| !self.host.is_bot() && !it.guest.is_bot();
        self.access == Access::Private
            && self.rated.is_none()
            && self.in_play().is_some_and(is_between_people)
    }

    /// The room without the rematch that `person` has offered a stranger, if they have walked away.
    pub(crate) fn after_going_of(&self, person: Person, moment: &Moment) -> Option<Self> {
        let contest =
            self.contest().filter(|it| self.access == Access::Quick && it.outcome.is_some())?;
        let withdraw = Action::Decline { kind: None, by: Some(contest.seat_of(person)) };
        (!moment.presence.is_connected(person))
            .then(|| self.apply(person, Command::new(withdraw), moment).ok())??
    }

    pub(crate) fn closed(&self) -> Self {
        Self { host: self.host.erased(), ..self.at_stage(Stage::Closed).unrated() }
    }

    /// Whether this is the version in which the game of `before` got a result that counts.
    pub(crate) fn concludes(&self, before: &Self) -> bool {
        before.outcome().is_none() && self.outcome().is_some_and(Outcome::counts)
    }

    pub(super) fn followed_by(&self, mut contest: Contest) -> Self {
        let mut host = self.host.clone();
        let new_outcome = contest.outcome.filter(|_| self.outcome().is_none());
        if let Some(seat) = new_outcome.and_then(Outcome::winner) {
            let winner = if seat == contest.host_seat { &mut host } else { &mut contest.guest };
            winner.wins = winner.wins.saturating_add(1);
        }
        Self { host, ..self.at_stage(Stage::Started(contest)) }
    }

    fn at_stage(&self, stage: Stage) -> Self {
        let (version, host) = (self.version.saturating_add(1), self.host.clone());
        Self { version, host, stage, invitee: None, rated: self.rated.clone(), ..*self }
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.contest()?.outcome
    }

    fn perform(
        &self,
        mut contest: Contest,
        by: Person,
        command: Command,
        moment: &Moment,
    ) -> Result<Contest, Refusal> {
        let seat = contest.seat_of(by);
        match command.action {
            Action::Move { column, pop } => {
                contest.play(seat, (column, pop), self.access, moment)?
            }
            Action::Swap => self.swap(&mut contest, seat, moment)?,
            action if contest.calls_tie(by, action) => contest.finish(Outcome::TieCalled, moment),
            Action::Abort => {
                let blame = contest.would_walk_out(by, moment).then_some(seat);
                contest.finish(Outcome::CalledOff { blame }, moment);
            }
            Action::Resign => contest.finish(Outcome::Resignation(seat.other()), moment),
            Action::Claim => {
                self.check_claim(seat, moment)?;
                contest.finish(Outcome::Abandoned(seat), moment);
            }
            Action::Offer(kind) | Action::Accept(kind) if contest.offers.awaits(seat, kind) => {
                return self.agree(contest, Offer { kind, by: seat.other() }, moment);
            }
            Action::Offer(_) if self.is_erased(by.other()) => return Err(Refusal::OpponentIsGone),
            Action::Offer(OfferKind::Takeback)
                if contest.game.whole().before_last_move_of(seat).is_none() =>
            {
                return Err(Refusal::NothingToTakeBack);
            }
            Action::Offer(kind) => {
                contest.offers.make(Offer { kind, by: seat }, moment.now, command.is_limited)?;
            }
            Action::Accept(_) => return Err(Refusal::NoOffer),
            Action::Decline { kind, by } => {
                let is_meant = |offer: &Offer| {
                    kind.is_none_or(|kind| kind == offer.kind) && by.is_none_or(|by| by == offer.by)
                };
                let offer = contest.offers.open.filter(is_meant).ok_or(Refusal::NoOffer)?;
                contest.offers.end(offer, seat, moment.now);
            }
            Action::Cancel => return Err(Refusal::TooLateToCancel),
        }
        Ok(contest)
    }

    fn agree(
        &self,
        mut contest: Contest,
        offer: Offer,
        moment: &Moment,
    ) -> Result<Contest, Refusal> {
        match offer.kind {
            OfferKind::Takeback => contest.take_back(offer.by, self.access, moment)?,
            OfferKind::Draw => contest.finish(Outcome::Agreed, moment),
            OfferKind::Restart => {
                contest = self.next_contest(contest);
                contest.begin_turn(self.access, moment);
            }
        }
        Ok(contest)
    }
}

impl Contest {
    /// On a full PopOut board, the mover's `draw` needs no answer.
    fn calls_tie(&self, by: Person, action: Action) -> bool {
        action == Action::Offer(OfferKind::Draw)
            && self.mover() == by
            && self.game.whole().can_call_tie()
    }
}
