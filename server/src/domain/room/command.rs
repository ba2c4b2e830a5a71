//! The ways in which people change a room.

use connect4_protocol::{Offer, OfferKind, Seat};

use super::outcome::Outcome;
use super::{Contest, Moment, Occupant, Person, Refusal, Room, Stage};

/// What a player asks of their room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Command {
    pub(crate) action: Action,
    /// The game it is meant for.
    pub(crate) game: Option<i64>,
    /// How many discs it expects on the board.
    pub(crate) ply: Option<i64>,
    /// Whether the limits on offers apply to its sender.
    pub(crate) is_limited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Move {
        column: i64,
    },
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
    /// Gives seat 2 to `guest`, which starts the game.
    pub(crate) fn admit(&self, guest: Occupant, moment: &Moment) -> Result<Self, Refusal> {
        match self.stage {
            Stage::Closed => Err(Refusal::Closed),
            Stage::Started(_) => Err(Refusal::RoomFull),
            Stage::Waiting if guest.player().is_some_and(|it| self.person_of(it).is_some()) => {
                Err(Refusal::RoomFull)
            }
            Stage::Waiting => {
                let mut contest = Contest::new(guest, 1, Seat::One, self.time_control());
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
        let contest = match (&self.stage, command.action) {
            (Stage::Started(contest), _) => contest,
            (_, Action::Cancel) => return Ok(Some(self.closed())),
            (_, action) if action.answers_an_offer() => return Err(Refusal::NoOffer),
            _ => return Err(Refusal::NotStarted),
        };
        if self.hosting().is_some() && command.action.avoids_a_contest() {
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
        let mut next = contest.clone();
        next.offers.open = self.open_offer(moment);
        let next = self.perform(next, by, command, moment)?;
        Ok((next != *contest).then(|| self.followed_by(next)))
    }

    /// Among strangers, nobody comes back for a rematch, so that offer stands only while its maker is here.
    pub(super) fn open_offer(&self, moment: &Moment) -> Option<Offer> {
        let contest = self.contest()?;
        let needs_its_maker = contest.outcome.is_some() && self.access.is_listed();
        let is_here = |offer: &Offer| {
            let is_maker = |&person: &Person| contest.seat_of(person) == offer.by;
            Person::BOTH.into_iter().filter(is_maker).any(|it| moment.presence.is_connected(it))
        };
        contest.offers.open.filter(|offer| !needs_its_maker || is_here(offer))
    }

    pub(crate) fn closed(&self) -> Self {
        Self { host: self.host.erased(), ..self.at_stage(Stage::Closed) }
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
        Self { version: self.version.saturating_add(1), host: self.host.clone(), stage, ..*self }
    }

    fn outcome(&self) -> Option<Outcome> {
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
            Action::Move { column } => contest.play(seat, column, self.access, moment)?,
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
                return Ok(self.agree(contest, kind, moment));
            }
            Action::Offer(_) if self.is_erased(by.other()) => return Err(Refusal::OpponentIsGone),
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

    fn agree(&self, mut contest: Contest, kind: OfferKind, moment: &Moment) -> Contest {
        match kind {
            OfferKind::Draw => contest.finish(Outcome::Agreed, moment),
            OfferKind::Restart => {
                contest = contest.next_game();
                contest.begin_turn(self.access, moment);
            }
        }
        contest
    }
}
