//! A room whose results move its players' ratings.

use std::sync::Arc;

use connect4_protocol::Seat;
use jiff::Timestamp;
use skillratings::Outcomes;

use super::kept_ratings::{Rated, Shown};
use super::outcome::Outcome;
use super::{Occupant, Person, Refusal, Room};
use crate::domain::player::Identity;
use crate::domain::rating::{Kind, Ladder, NewRating, Rating};

impl Room {
    /// A new room, which is rated if that is wanted and all who are in it can be.
    pub(crate) fn rated_if(self, is_wanted: bool) -> Self {
        let rated = Rated { kind: Kind::of(self.host.is_bot()), people: [None, None] };
        let room = Self { rated: is_wanted.then(|| Arc::new(rated)), ..self };
        if room.can_be_rated() { room } else { room.unrated() }
    }

    pub(crate) fn ladder(&self) -> Option<Ladder> {
        Some(Ladder::new(self.rules, self.rated.as_ref()?.kind))
    }

    /// A seat that was rated as a person's stays one.
    pub(crate) fn check_may_hold_seat(&self, identity: &Identity) -> Result<(), Refusal> {
        let is_for_people = self.ladder().is_some_and(|it| it.kind == Kind::People);
        if identity.is_bot && is_for_people { Err(Refusal::RatedForPeople) } else { Ok(()) }
    }

    /// Whether this version must look its players' ratings up, since it has a new game or player.
    pub(crate) fn needs_ratings(&self, before: &Self) -> bool {
        let contestants = |it: &Self| (it.game_number(), Person::BOTH.map(|p| it.player_of(p)));
        let shows_an_old_result = self.outcome().is_some() && before.outcome().is_some();
        !shows_an_old_result && (self.lacks_ratings() || contestants(self) != contestants(before))
    }

    /// An event's room is opened without its ratings. This is a version that will look them up.
    pub(crate) fn asking_for_ratings(&self) -> Option<Self> {
        Some(self.followed_by(self.in_play().filter(|_| self.lacks_ratings())?.clone()))
    }

    /// Notes what the store has for one of its people. Says whether that is news.
    pub(crate) fn note_rating(&mut self, person: Person, rating: Rating, date: Timestamp) -> bool {
        let Some(rated) = &mut self.rated else { return false };
        let entry = &mut Arc::make_mut(rated).people[person.index()];
        let shown = Shown::of(&rating, date);
        entry.replace((rating.clone(), shown)).is_none_or(|(known, _)| known != rating)
    }

    /// Moves the ratings if this is the version that has the result, and gives those to be stored.
    pub(crate) fn settle_ratings(&mut self, before: &Self, date: Timestamp) -> Vec<NewRating> {
        let (Some(ladder), Some(mut rated)) = (self.ladder(), self.rated.as_deref().cloned())
        else {
            return Vec::new();
        };
        let is_due = self.concludes(before) && !self.was_forfeited();
        let moved = Person::BOTH.map(|it| self.rating_after_result(it, date).filter(|_| is_due));
        let mut new = Vec::new();
        for (person, moved) in Person::BOTH.into_iter().zip(moved) {
            let entry = &mut rated.people[person.index()];
            match (self.player_of(person), moved) {
                // An erased player's rating was needed only until now, for their opponent's.
                (None, _) => *entry = None,
                (Some(player), Some((rating, shown))) => {
                    new.push(NewRating { player, ladder, rating: rating.clone() });
                    *entry = Some((rating, shown));
                }
                (Some(_), None) => {}
            }
        }
        self.rated = Some(Arc::new(rated));
        new
    }

    pub(super) fn check_rated_guest(&self, guest: &Occupant) -> Result<(), Refusal> {
        match self.ladder().map(|it| it.kind) {
            None => Ok(()),
            Some(_) if guest.player().is_none() => Err(Refusal::RatedNeedsKey),
            Some(Kind::People) if guest.is_bot() => Err(Refusal::RatedForPeople),
            Some(Kind::Bots) if !guest.is_bot() => Err(Refusal::RatedForBots),
            Some(_) => Ok(()),
        }
    }

    pub(super) fn can_be_rated(&self) -> bool {
        let guest = self.occupant(Person::Guest);
        let suits =
            |it: &Occupant| it.player() != self.host.player() && self.check_rated_guest(it).is_ok();
        self.host.player().is_some() && guest.is_none_or(suits)
    }

    pub(super) fn unrated(self) -> Self {
        Self { rated: None, ..self }
    }

    /// By seat.
    pub(super) fn shown_ratings(&self) -> Option<[Option<Shown>; 2]> {
        let mut shown = self.rated.as_ref()?.people.each_ref().map(|it| Some(it.as_ref()?.1));
        if self.seat_of(Person::Host) == Seat::Two {
            shown.reverse();
        }
        Some(shown)
    }

    fn lacks_ratings(&self) -> bool {
        let lacks = |it| self.player_of(it).is_some() && self.rating_of(it).is_none();
        self.rated.is_some() && Person::BOTH.into_iter().any(lacks)
    }

    /// An entrant who never came has shown nothing of their strength.
    fn was_forfeited(&self) -> bool {
        let was_begun = self.contest().is_some_and(|contest| contest.both_have_moved());
        matches!(self.outcome(), Some(Outcome::Abandoned(_))) && !was_begun
    }

    fn rating_of(&self, person: Person) -> Option<&Rating> {
        Some(&self.rated.as_ref()?.people[person.index()].as_ref()?.0)
    }

    fn rating_after_result(&self, person: Person, date: Timestamp) -> Option<(Rating, Shown)> {
        let outcome = match self.outcome()?.winner() {
            None => Outcomes::DRAW,
            Some(seat) if seat == self.seat_of(person) => Outcomes::WIN,
            Some(_) => Outcomes::LOSS,
        };
        let opponent = (self.rating_of(person.other())?, self.player_of(person.other()));
        let old = self.rating_of(person)?;
        let new = old.after(outcome, opponent, date);
        let shown = Shown { change: Some(new.rounded() - old.rounded()), ..Shown::of(&new, date) };
        Some((new, shown))
    }
}
