//! Entrants coming, pausing and going.

use connect4_protocol::Name;

use super::{Entrant, Event, Phase, Refusal, Standing, System, round_robin};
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
        let (index, proof) = self.recognise(who)?;
        if who.is_bot {
            self.check_may_be_rated(who)?;
        }
        if let Some((player, key_token)) = who.player {
            self.edit_entrant(index, |entrant| {
                if entrant.standing == Standing::Entered
                    && *entrant.player.get_or_insert(player) == player
                {
                    entrant.is_bot |= who.is_bot;
                    // After a merge of players, the token from the earlier key works until the new is needed.
                    if proof == Proof::Key || entrant.key_token.is_none() {
                        entrant.key_token = Some(key_token);
                    }
                }
            });
        }
        Ok((index, proof))
    }

    /// A player can have two entrants, so one that remains counts before one that was removed.
    fn recognise(&self, who: &Applicant) -> Result<(usize, Proof), Refusal> {
        let was_removed =
            |token| self.entrants.iter().any(|it| it.is_removed() && it.has_token(token));
        if let Some(index) = self.remaining().find(|&it| self.entrants[it].has_token(who.token)) {
            return Ok((index, Proof::Token));
        }
        if was_removed(who.token) {
            return Err(Refusal::Removed);
        }
        if who.is_returning {
            return Err(Refusal::BadToken);
        }
        let (player, key_token) = who.player.ok_or(Refusal::NotEntered)?;
        match self.entrants.iter().position(|it| it.player == Some(player)) {
            Some(index) => Ok((index, Proof::Key)),
            None if was_removed(key_token) => Err(Refusal::Removed),
            None => Err(Refusal::NotEntered),
        }
    }

    /// Makes a new entrant, unless the applicant is one. An arena takes `most`.
    pub(crate) fn enter(
        &mut self,
        who: &Applicant,
        name: &Name,
        most: usize,
        now: ServiceTime,
    ) -> Result<(usize, Proof), Refusal> {
        match self.welcome_back(who) {
            Err(Refusal::NotEntered) => {}
            outcome => return outcome,
        }
        let most_rows = most.saturating_mul(ROWS_PER_PLACE);
        let most = match (self.head.terms.system, self.head.phase) {
            (_, Phase::Finishing | Phase::Over) => return Err(Refusal::HasEnded),
            (System::RoundRobin, Phase::Running) => return Err(Refusal::HasStarted),
            (System::RoundRobin, Phase::Waiting) => most.min(round_robin::MOST_ENTRANTS),
            _ if self.head.ends_at().is_some_and(|end| end <= now) => {
                return Err(Refusal::HasEnded);
            }
            (System::Arena { .. }, _) => most,
        };
        self.check_may_be_rated(who)?;
        let index = self.entrants.len();
        if self.remaining().count() >= most || index >= most_rows {
            return Err(Refusal::Full(most));
        }
        let entrant = Entrant {
            name: self.told_apart(name),
            token: who.token,
            player: who.player.map(|(player, _)| player),
            key_token: who.player.map(|(_, token)| token),
            is_bot: who.is_bot,
            is_paused: false,
            ready_from: now,
            standing: Standing::Entered,
        };
        self.set_entrant(index, entrant);
        Ok((index, Proof::Token))
    }

    pub(crate) fn pause(
        &mut self,
        index: usize,
        is_paused: bool,
        now: ServiceTime,
    ) -> Result<(), Refusal> {
        let entrant = self.entrants.get(index).filter(|it| !it.is_removed());
        let was_paused = entrant.ok_or(Refusal::NotEntered)?.is_paused;
        if self.head.terms.system == System::RoundRobin {
            return Err(Refusal::NoPauses);
        }
        if was_paused != is_paused && self.head.phase != Phase::Over {
            self.edit_entrant(index, |it| (it.is_paused, it.ready_from) = (is_paused, now));
        }
        Ok(())
    }

    /// Says whether there is such an entrant. Their opponents keep the points that they have.
    pub(crate) fn remove(&mut self, index: usize) -> bool {
        let exists = index < self.entrants.len();
        if exists {
            self.edit_entrant(index, |entrant| entrant.forget(Standing::Removed));
        }
        exists
    }

    /// An event that is over has nobody to keep out, so it drops the hashes of those it removed.
    pub(crate) fn forget_removed_if_over(&mut self) {
        for index in 0..self.entrants.len() {
            if self.head.phase == Phase::Over && self.entrants[index].is_removed() {
                self.edit_entrant(index, Entrant::end_tokens);
            }
        }
    }

    /// Gives a player's entrants to `heir` or, with none, leaves nothing of the player in them.
    /// Before the start there are no points to keep, so the entry goes too.
    pub(crate) fn dissolve(&mut self, player: PlayerId, heir: Option<PlayerId>) {
        let can_pause = self.head.terms.system != System::RoundRobin;
        let standing =
            if self.head.phase == Phase::Waiting { Standing::Removed } else { Standing::Erased };
        while let Some(index) = self.entrants.iter().position(|it| it.player == Some(player)) {
            self.edit_entrant(index, |entrant| match heir.filter(|&heir| heir != player) {
                Some(heir) => entrant.player = Some(heir),
                None => {
                    entrant.forget(standing);
                    entrant.end_tokens();
                    entrant.is_paused = can_pause;
                }
            });
        }
    }

    /// The name, with a number after it if someone has it.
    fn told_apart(&self, name: &Name) -> Name {
        let is_free = |name: &Name| {
            let is_alike = |it: &Entrant| it.name.as_str().eq_ignore_ascii_case(name.as_str());
            !self.entrants.iter().any(|it| is_alike(it) && !it.is_removed())
        };
        let numbered = |number: usize| {
            let suffix = format!(" {number}");
            let stem: String = name.as_str().chars().take(24 - suffix.len()).collect();
            Name::new(&(stem + &suffix)).unwrap_or_default()
        };
        // A field of bots shares one name, and the entrant's own number is then found at once.
        let numbers = (2..10).chain(self.entrants.len() + 1..);
        [name.clone()].into_iter().chain(numbers.map(numbered)).find(is_free).unwrap_or_default()
    }
}

impl Entrant {
    /// The tokens' hashes stay, to keep a removed player out. They say nothing to anyone who lacks the key.
    fn forget(&mut self, standing: Standing) {
        (self.name, self.player) = Default::default();
        (self.is_bot, self.standing) = (false, standing);
    }

    pub(super) fn end_tokens(&mut self) {
        (self.token, self.key_token) = (TokenHash::OF_NOBODY, None);
    }
}
