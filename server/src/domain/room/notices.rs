//! What a player who is not in the room should be told of it.

use std::time::Duration;

use connect4_protocol::{Notice, NoticeKind, RoomCode, Status};

use super::{Contest, DAY, Moment, Occupant, Person, Room};
use crate::domain::player::PlayerId;
use crate::domain::time::ServiceTime;

/// A reason to tell a player, from a time on. Whether it still holds is asked then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cause {
    pub(crate) player: PlayerId,
    pub(crate) kind: NoticeKind,
    pub(crate) due: ServiceTime,
}

impl Room {
    /// What this version gives to tell those who may be away.
    pub(crate) fn causes_since(
        &self,
        before: Option<&Self>,
        now: ServiceTime,
        may_be_away: impl Fn(Person) -> bool,
    ) -> Vec<Cause> {
        let Some(before) = before else {
            let challenge = |player| Cause { player, kind: NoticeKind::Challenge, due: now };
            return Vec::from_iter(self.challenged().map(challenge));
        };
        let Some(contest) = self.contest() else { return Vec::new() };
        let begins_turn = contest.outcome.is_none()
            && before.contest().map(Contest::position) != Some(contest.position());
        let news = match before.contest() {
            None => Some((Person::Host, NoticeKind::Joined)),
            Some(_) if begins_turn => Some((contest.mover(), NoticeKind::Turn)),
            Some(old) => contest.newly_asked_since(old).map(|person| (person, NoticeKind::Offer)),
        };
        let news = news.and_then(|(person, kind)| {
            Some(Cause {
                player: self.player_of(person).filter(|_| may_be_away(person))?,
                kind,
                due: now,
            })
        });
        let changes_hands = self.player_of(contest.mover()) != before.player_of(contest.mover());
        let reminder =
            contest.reminder_time().filter(|_| begins_turn || changes_hands).and_then(|due| {
                Some(Cause {
                    player: self.player_of(contest.mover())?,
                    kind: NoticeKind::Deadline,
                    due,
                })
            });
        news.into_iter().chain(reminder).collect()
    }

    /// What to tell `player` now, and who they are here, unless the cause has passed.
    pub(crate) fn notice(
        &self,
        (code, kind): (RoomCode, NoticeKind),
        player: PlayerId,
        moment: &Moment,
    ) -> Option<(Person, Notice)> {
        let person = match kind {
            NoticeKind::Challenge => {
                (self.challenged() == Some(player)).then_some(Person::Guest)?
            }
            _ => self.person_of(player)?,
        };
        let contest = self.contest();
        let to_move = self.in_play().is_some_and(|it| it.mover() == person);
        let offer =
            contest.and_then(|it| it.offers.open).filter(|it| it.by != self.seat_of(person));
        let in_ms =
            contest.and_then(|it| it.move_by(moment)).filter(|_| to_move).map(|it| it.in_ms);
        let holds = match kind {
            NoticeKind::Turn => to_move,
            NoticeKind::Joined => self.status() == Status::Playing,
            NoticeKind::Challenge => true,
            NoticeKind::Offer => offer.is_some(),
            NoticeKind::Deadline => in_ms.is_some(),
            NoticeKind::Event => false,
        };
        let opponent = self.occupant(person.other());
        let notice = Notice {
            room: Some(code),
            event: self.hosting().map(|hosting| hosting.event),
            name: opponent.map(|it| it.name.clone()),
            bot: opponent.is_some_and(Occupant::is_bot),
            offer: offer.filter(|_| kind == NoticeKind::Offer).map(|offer| offer.kind),
            to_move,
            in_ms,
            ..Notice::new(kind)
        };
        holds.then_some((person, notice))
    }

    /// The reminder of the present turn, for a device that subscribes during it.
    pub(crate) fn reminder_for(&self, player: PlayerId) -> Option<ServiceTime> {
        self.in_play().filter(|it| self.player_of(it.mover()) == Some(player))?.reminder_time()
    }

    /// For how long a notice is worth delivering to a device that is off.
    pub(crate) fn notices_matter_for(&self) -> Duration {
        match self.pace.days() {
            Some(days) => days.duration(),
            None if self.pace.is_patient() => 14 * DAY,
            None if self.invitee.is_some() => DAY,
            None => DAY / 24,
        }
    }
}

impl Contest {
    /// Only the first offer since a move counts, or offering and withdrawing could ring a phone all day.
    fn newly_asked_since(&self, old: &Self) -> Option<Person> {
        let offer = self.offers.open.filter(|&offer| old.offers.open != Some(offer))?;
        let is_first = self.offers.history[offer.by.index()].since_last_move == 1;
        Person::BOTH.into_iter().find(|&person| is_first && self.seat_of(person) != offer.by)
    }

    /// A day before the deadline, or when half of the time is left if that is less.
    fn reminder_time(&self) -> Option<ServiceTime> {
        let whole = self.days?.duration();
        Some(self.turn?.reaches(whole - (whole / 2).min(DAY), None))
    }
}
