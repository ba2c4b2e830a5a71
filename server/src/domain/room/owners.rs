//! Whose seats these are, and the changes that concern a person and not the game.

use connect4_protocol::{Name, Status};

use super::offers::Offers;
use super::outcome::Outcome;
use super::{Moment, Occupant, Owner, Person, Refusal, Room, Stage, TokenHash};
use crate::domain::player::{Identity, PlayerId};

impl Room {
    pub(crate) fn player_of(&self, person: Person) -> Option<PlayerId> {
        self.occupant(person)?.player()
    }

    /// A player who has come to hold both seats is taken for the one who is to move.
    pub(crate) fn person_of(&self, player: PlayerId) -> Option<Person> {
        let first = self.in_play().map_or(Person::Host, |contest| contest.mover());
        [first, first.other()].into_iter().find(|&person| self.player_of(person) == Some(player))
    }

    pub(crate) fn is_erased(&self, person: Person) -> bool {
        self.occupant(person).is_some_and(|occupant| occupant.owner == Owner::Erased)
    }

    /// A message may have been on its way while its sender was erased.
    pub(crate) fn check_seat(&self, person: Person) -> Result<(), Refusal> {
        match self.stage {
            Stage::Closed => Err(Refusal::Closed),
            _ if self.is_erased(person) => Err(Refusal::Erased),
            _ => Ok(()),
        }
    }

    pub(crate) fn can_be_given(&self, person: Person) -> bool {
        self.occupant(person).is_some_and(|occupant| occupant.owner == Owner::Nobody)
    }

    /// Whether it waits, is in play or has an open offer.
    pub(crate) fn is_active(&self) -> bool {
        match &self.stage {
            Stage::Waiting => true,
            Stage::Closed => false,
            Stage::Started(contest) => contest.outcome.is_none() || contest.offers.open.is_some(),
        }
    }

    pub(crate) fn may_have_finished_games(&self) -> bool {
        self.status() == Status::Over || self.contest().is_some_and(|contest| contest.number > 1)
    }

    /// The room once a player has come to a seat with `token`, or `None` if that changes nothing.
    /// The seat becomes theirs if it is nobody's, and if it is theirs it takes the token from now on.
    pub(crate) fn greet(
        &self,
        person: Person,
        identity: &Identity,
        token: TokenHash,
    ) -> Option<Self> {
        self.with_occupants(|whose, occupant| {
            let is_known = occupant.has_token(token);
            match &mut occupant.owner {
                _ if whose != person => {}
                Owner::Nobody if is_known => occupant.owner = Owner::of(identity),
                Owner::Player { id, is_bot, tokens } if *id == identity.key.player() => {
                    *is_bot |= identity.is_bot;
                    if !is_known {
                        *tokens = [Some(token), tokens[0]];
                    }
                }
                _ => {}
            }
        })
    }

    pub(crate) fn rename(&self, person: Person, name: &Name) -> Option<Self> {
        self.with_occupants(|whose, occupant| {
            if whose == person && occupant.owner != Owner::Erased {
                occupant.name = name.clone();
            }
        })
    }

    /// The room in which only a key of the player opens their seats.
    pub(crate) fn end_tokens_of(&self, player: PlayerId) -> Option<Self> {
        self.with_occupants(|_, occupant| {
            if let Owner::Player { id, tokens, .. } = &mut occupant.owner
                && *id == player
            {
                (occupant.token, *tokens) = (TokenHash::OF_NOBODY, [None; 2]);
            }
        })
    }

    /// Whether a socket that came to the seat with this token must leave, since its player's keys
    /// have been replaced. Most seats never need the token's hash.
    pub(crate) fn has_ended_token(&self, person: Person, token: impl Fn() -> TokenHash) -> bool {
        self.occupant(person).is_some_and(|it| {
            it.token == TokenHash::OF_NOBODY && it.player().is_some() && !it.has_token(token())
        })
    }

    /// The room with the seats of one player given to another.
    pub(crate) fn hand_over(&self, from: PlayerId, to: PlayerId) -> Option<Self> {
        if let challenge @ Some(_) = self.after_merge(from, to) {
            return challenge;
        }
        let next = self.with_occupants(|_, occupant| {
            if let Owner::Player { id, .. } = &mut occupant.owner
                && *id == from
            {
                *id = to;
            }
        })?;
        let has_both_seats = Person::BOTH.iter().all(|&it| next.player_of(it) == Some(to));
        Some(if has_both_seats { next.unrated() } else { next })
    }

    /// The room with nothing left of `player`, or `None` if it has nothing.
    pub(crate) fn erase(&self, player: PlayerId, moment: &Moment) -> Option<Self> {
        let Some(person) = self.person_of(player) else { return self.without_invitee(player) };
        let mut next = self.without(person, moment);
        if let Some(other) = next.person_of(player) {
            next = Self { version: next.version, ..next.without(other, moment) };
        }
        Some(next)
    }

    /// The room with nothing left of an event's entrant, or `None` if it has nothing.
    pub(crate) fn expel(&self, person: Person, by_choice: bool, moment: &Moment) -> Option<Self> {
        let has_more = !self.is_erased(person) || self.in_play().is_some();
        let next = (has_more && !self.is_closed()).then(|| self.without(person, moment))?;
        // Otherwise an organiser could hand out rated wins, by removing opponents.
        Some(if self.in_play().is_some() && !by_choice { next.unrated() } else { next })
    }

    /// The room once an entrant who has withdrawn has resigned, or `None` if no game is in play.
    /// It stays rated only if they chose to leave a game that was under way: that must be no
    /// escape from a loss, and an organiser must not hand out rated wins.
    pub(crate) fn forfeit(&self, person: Person, by_choice: bool, moment: &Moment) -> Option<Self> {
        let mut contest = self.in_play()?.clone();
        let stays_rated = by_choice && contest.both_have_moved();
        contest.finish(Outcome::Resignation(contest.seat_of(person.other())), moment);
        let next = self.followed_by(contest);
        Some(if stays_rated { next } else { next.unrated() })
    }

    /// A room that waits closes, a game in play is resigned and an offer goes. It is one version,
    /// so that game is never stored under their name.
    fn without(&self, person: Person, moment: &Moment) -> Self {
        let Some(mut contest) = self.contest().cloned() else { return self.closed() };
        if contest.outcome.is_none() {
            contest.finish(Outcome::Resignation(contest.seat_of(person.other())), moment);
        }
        contest.offers = Offers::default();
        if person == Person::Guest {
            contest.guest = contest.guest.erased();
        }
        let mut next = self.followed_by(contest);
        if person == Person::Host {
            next.host = next.host.erased();
        }
        next
    }

    /// The next version, or `None` if `edit` changes nobody.
    fn with_occupants(&self, mut edit: impl FnMut(Person, &mut Occupant)) -> Option<Self> {
        let mut next = self.clone();
        match &mut next.stage {
            Stage::Closed => return None,
            Stage::Waiting => {}
            Stage::Started(contest) => edit(Person::Guest, &mut contest.guest),
        }
        edit(Person::Host, &mut next.host);
        (next != *self).then(|| Self { version: self.version.saturating_add(1), ..next })
    }
}
