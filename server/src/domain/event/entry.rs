//! Entrants coming, coming back and pausing.

use connect4_protocol::Name;

use super::entrant::Career;
use super::{Entrant, Event, Phase, Refusal, Standing, System};
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;

/// The removed keep their rows, so this many times the limit on entrants bounds the rows too.
const ROWS_PER_PLACE: usize = 4;

/// Someone who asks to enter, or to come back.
#[derive(Clone)]
pub(crate) struct Applicant {
    pub(crate) token: TokenHash,
    /// Whether the token is said to be an entrant's already.
    pub(crate) is_returning: bool,
    /// With the hash of the token that their key gives them in this event.
    pub(crate) player: Option<(PlayerId, TokenHash)>,
    pub(crate) is_bot: bool,
}

/// What an entrant was known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    Token,
    Key,
}

impl Event {
    /// Finds an applicant who has entered before. An entrant who was nobody's becomes their player's.
    pub(crate) fn welcome_back(&mut self, who: &Applicant) -> Result<(usize, Proof), Refusal> {
        let (mut index, mut proof) = self.recognise(who)?;
        if who.is_bot {
            self.check_may_be_rated(who)?;
        }
        let Some((player, key_token)) = who.player else { return Ok((index, proof)) };
        if self.entrants[index].player.is_none() {
            self.edit_entrant(index, |entrant| entrant.player = Some(player));
            self.unite(player);
            (index, proof) = self.recognise(who)?;
        }
        self.edit_entrant(index, |entrant| {
            if entrant.player == Some(player) {
                entrant.is_bot |= who.is_bot;
                // After a merge of players, the token from the earlier key works until the new is needed.
                if proof == Proof::Key || entrant.key_token.is_none() {
                    entrant.key_token = Some(key_token);
                }
            }
        });
        Ok((index, proof))
    }

    /// The token of an entry that was withdrawn or merged is like a new one.
    fn recognise(&self, who: &Applicant) -> Result<(usize, Proof), Refusal> {
        let find = |standing, is_theirs: &dyn Fn(&Entrant) -> bool| {
            self.entrants.iter().position(|it| it.standing == standing && is_theirs(it))
        };
        let was_removed = |token| find(Standing::Removed, &|it| it.has_token(token)).is_some();
        if let Some(index) = find(Standing::Entered, &|it| it.has_token(who.token)) {
            return Ok((index, Proof::Token));
        }
        if was_removed(who.token) {
            return Err(Refusal::Removed);
        }
        if who.is_returning && !self.entrants.iter().any(|it| it.has_token(who.token)) {
            return Err(Refusal::BadToken);
        }
        let (player, key_token) = who.player.ok_or(Refusal::NotEntered)?;
        match find(Standing::Entered, &|it| it.player == Some(player)) {
            Some(index) => Ok((index, Proof::Key)),
            None if was_removed(key_token) => Err(Refusal::Removed),
            None => Err(Refusal::NotEntered),
        }
    }

    /// Makes a new entrant, unless the applicant is one. `member` is their number in an earlier
    /// event of the series.
    pub(crate) fn enter(
        &mut self,
        who: &Applicant,
        (name, member): (&Name, Option<u32>),
        most: usize,
        now: ServiceTime,
    ) -> Result<(usize, Proof), Refusal> {
        match self.welcome_back(who) {
            Err(Refusal::NotEntered) => self.check_has_room(most, now)?,
            outcome => return outcome,
        }
        self.check_may_be_rated(who)?;
        let index = self.entrants.len();
        let as_newcomer =
            self.head.place().map(|it| it.members_before.saturating_add(index as u32 + 1));
        let entrant = Entrant {
            name: self.told_apart(name, index),
            token: who.token,
            player: who.player.map(|(player, _)| player),
            key_token: who.player.map(|(_, token)| token),
            is_bot: who.is_bot,
            is_paused: false,
            ready_from: now,
            standing: Standing::Entered,
            career: Career { member: member.or(as_newcomer), ..Career::default() },
        };
        self.set_entrant(index, entrant);
        Ok((index, Proof::Token))
    }

    /// Someone who has made the entrant at `index` may make another only after a withdrawal.
    pub(crate) fn check_may_enter_again(&self, index: usize) -> Result<(), Refusal> {
        let is_still_there =
            self.entrants.get(index).is_some_and(|it| it.standing != Standing::Left);
        if is_still_there { Err(Refusal::EnteredAlready) } else { Ok(()) }
    }

    /// `most` is the server's limit on entrants, and a format may have a lower one.
    pub(crate) fn check_has_room(&self, most: usize, now: ServiceTime) -> Result<(), Refusal> {
        self.check_is_open(now)?;
        let places = most.min(self.head.terms.system.most_entrants());
        let is_full = self.remaining().count() >= places;
        if is_full || self.entrants.len() >= self.most_rows(most) {
            return Err(Refusal::Full(places));
        }
        Ok(())
    }

    pub(super) fn check_is_open(&self, now: ServiceTime) -> Result<(), Refusal> {
        match (self.head.phase, self.head.terms.system) {
            (Phase::Waiting, _) => Ok(()),
            (Phase::Finishing | Phase::Over, _) => Err(Refusal::HasEnded),
            _ if self.head.time_left(now).is_some_and(|it| it.is_zero()) => Err(Refusal::HasEnded),
            (_, System::Arena { .. }) => Ok(()),
            (_, System::Swiss { rounds }) if 2 * self.head.round < rounds => Ok(()),
            (_, System::Swiss { .. }) => Err(Refusal::IsHalfOver),
            (_, System::RoundRobin | System::Knockout) => Err(Refusal::HasStarted),
        }
    }

    pub(super) fn most_rows(&self, most: usize) -> usize {
        let promised = self.head.links.most_rows.map_or(usize::MAX, |rows| rows as usize);
        promised.min(most.saturating_mul(ROWS_PER_PLACE))
    }

    pub(crate) fn pause(
        &mut self,
        index: usize,
        is_paused: bool,
        now: ServiceTime,
    ) -> Result<(), Refusal> {
        let entrant = self.entrants.get(index).filter(|it| !it.is_removed());
        let was_paused = entrant.ok_or(Refusal::NotEntered)?.is_paused;
        if !self.head.terms.system.is_arena() {
            return Err(Refusal::NoPauses);
        }
        if was_paused != is_paused && self.head.phase != Phase::Over {
            self.edit_entrant(index, |it| (it.is_paused, it.ready_from) = (is_paused, now));
        }
        Ok(())
    }

    /// An entrant can correct their own name until the start.
    pub(crate) fn retype_name(&mut self, index: usize, name: &Name) {
        if self.head.phase == Phase::Waiting {
            // Where names are generated, a typed one is passed over as it is at the first entry.
            let _ = self.rename(index, name);
        }
    }

    /// Says whether there is such an entrant. The games that have begun keep the name that they have.
    pub(crate) fn rename(&mut self, index: usize, name: &Name) -> Result<bool, Refusal> {
        match self.entrants.get(index).filter(|it| !it.is_removed()) {
            None => return Ok(false),
            Some(entrant) if entrant.has_gone() => return Err(Refusal::NameIsErased),
            Some(_) if self.head.terms.generates_names => return Err(Refusal::NamesAreGenerated),
            Some(_) => {}
        }
        let name = self.told_apart(name, index);
        self.edit_entrant(index, |entrant| entrant.name = name);
        Ok(true)
    }

    /// The name for the entrant at `index`, with a number after it if another has it.
    fn told_apart(&self, name: &Name, index: usize) -> Name {
        let is_free = |name: &Name| {
            let is_alike = |it: &Entrant| it.name.as_str().eq_ignore_ascii_case(name.as_str());
            !self.remaining().any(|other| other != index && is_alike(&self.entrants[other]))
        };
        let numbered = |number: usize| {
            let suffix = format!(" {number}");
            let stem: String = name.as_str().chars().take(24 - suffix.len()).collect();
            Name::new(&(stem + &suffix)).unwrap_or_default()
        };
        // A field of bots shares one name, and the entrant's own number is then found at once.
        let numbers = (2..10).chain(index + 1..).filter(|&number| number > 1);
        [name.clone()].into_iter().chain(numbers.map(numbered)).find(is_free).unwrap_or_default()
    }
}
