//! Entrants going: by their own wish or the organiser's, by an erasure, or into another entrant.

use std::cmp::Reverse;

use super::{Entrant, Event, Phase, Refusal, Standing, System};
use crate::domain::player::PlayerId;

impl Event {
    /// An entrant withdraws by their own wish.
    pub(crate) fn leave(&mut self, index: usize) -> Result<(), Refusal> {
        let entrant = self.entrants.get(index).filter(|it| !it.is_removed());
        entrant.ok_or(Refusal::NotEntered)?;
        self.retire_by_choice(index);
        self.withdraw(index);
        Ok(())
    }

    /// Says whether there is such an entrant.
    pub(crate) fn withdraw(&mut self, index: usize) -> bool {
        let Some(entrant) = self.entrants.get(index) else { return false };
        if self.head.phase == Phase::Waiting && !entrant.is_removed() {
            self.edit_entrant(index, |entrant| entrant.forget(Standing::Left));
        }
        self.retire(index);
        true
    }

    /// Says whether there is such an entrant.
    pub(crate) fn remove(&mut self, index: usize) -> bool {
        let exists = index < self.entrants.len();
        if exists {
            self.retire(index);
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
        let heir = heir.filter(|&heir| heir != player);
        let standing =
            if self.head.phase == Phase::Waiting { Standing::Removed } else { Standing::Erased };
        while let Some(index) = self.entrants.iter().position(|it| it.player == Some(player)) {
            if heir.is_some() {
                self.edit_entrant(index, |entrant| entrant.player = heir);
            } else {
                self.retire_by_choice(index);
                self.edit_entrant(index, |entrant| {
                    entrant.forget(standing);
                    entrant.end_tokens();
                });
            }
        }
        heir.into_iter().for_each(|heir| self.unite(heir));
    }

    /// Leaves a player one entrant who plays on: the one with the most games, or else the first.
    pub(super) fn unite(&mut self, player: PlayerId) {
        let is_theirs =
            |it: &Entrant| it.player == Some(player) && it.standing == Standing::Entered;
        let mut own = Vec::from_iter(self.remaining().filter(|&it| is_theirs(&self.entrants[it])));
        own.sort_by_key(|&it| {
            (self.entrants[it].is_out(), Reverse(self.scores[it].pairings.len()))
        });
        if self.head.phase == Phase::Over {
            return;
        }
        for index in own.into_iter().skip(1) {
            let has_a_part = self.pairings_of(index).next().is_some()
                || self.entrants[index].career.bye.is_some()
                || self.head.field.contains(&index);
            self.retire(index);
            self.edit_entrant(index, |entrant| match has_a_part {
                true => entrant.standing = Standing::Twin,
                false => entrant.forget(Standing::Merged),
            });
        }
    }

    fn retire_by_choice(&mut self, index: usize) {
        if !self.entrants[index].is_out() {
            self.retire(index);
            self.edit_entrant(index, |it| it.career.has_chosen_to_leave = it.career.is_withdrawn);
        }
    }

    /// Takes an entrant out of the games to come. It changes no event that waits or is over.
    fn retire(&mut self, index: usize) {
        let head = &self.head;
        if matches!(head.phase, Phase::Waiting | Phase::Over) || self.entrants[index].is_out() {
            return;
        }
        // Each meets each of the others twice, so the number of others is half of their games.
        let is_annulled = head.terms.system == System::RoundRobin
            && head.phase == Phase::Running
            && !head.course.has_first_rules
            && (self.scores[index].attended as usize) + 1 < head.field.len();
        self.edit_entrant(index, |entrant| {
            (entrant.career.is_withdrawn, entrant.career.is_annulled) = (true, is_annulled);
            entrant.is_paused = false;
        });
    }
}
