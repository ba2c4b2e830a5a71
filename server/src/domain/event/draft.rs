//! Changing an event's rows in a way that can be stored, or taken back.

use super::{Draft, Entrant, Event, Head, Pairing};
use crate::domain::seal::Unreadable::{self, Damaged};

/// The head of an event, and some of its rows under their indexes, in order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows {
    pub(crate) head: Head,
    pub(crate) entrants: Vec<(usize, Entrant)>,
    pub(crate) pairings: Vec<(usize, Pairing)>,
}

impl Event {
    /// What is to be stored, if anything has changed.
    pub(crate) fn changes(&self) -> Option<Rows> {
        let Draft { entrants, pairings, .. } = &self.draft;
        (self.draft != Draft::default()).then(|| Rows {
            head: self.head.clone(),
            entrants: entrants.keys().map(|&it| (it, self.entrants[it].clone())).collect(),
            pairings: pairings.keys().map(|&it| (it, self.pairings[it].clone())).collect(),
        })
    }

    /// For when the changes have been stored.
    pub(crate) fn keep_changes(&mut self) {
        self.draft = Draft::default();
    }

    pub(crate) fn undo_changes(&mut self) {
        let Draft { head, entrants, pairings } = std::mem::take(&mut self.draft);
        for (index, old) in pairings.into_iter().rev() {
            match old {
                Some(old) => self.put_pairing(index, old),
                None => self.pop_pairing(),
            }
        }
        for (index, old) in entrants.into_iter().rev() {
            match old {
                Some(old) => self.put_entrant(index, old),
                None => self.entrants.truncate(index),
            }
        }
        self.scores.resize(self.entrants.len());
        if let Some(head) = head {
            self.head = head;
        }
    }

    /// Takes in rows that have been stored. Doing so twice is harmless.
    pub(crate) fn adopt(&mut self, rows: Rows) -> Result<(), Unreadable> {
        let missing = Damaged("a row is missing");
        for (index, entrant) in rows.entrants {
            if index > self.entrants.len() {
                return Err(missing);
            }
            self.put_entrant(index, entrant);
        }
        let count = self.entrants.len();
        let are_known = |entrants: &[usize]| entrants.iter().all(|&entrant| entrant < count);
        for (index, pairing) in rows.pairings {
            if index > self.pairings.len() || !are_known(&pairing.entrants) {
                return Err(missing);
            }
            self.put_pairing(index, pairing);
        }
        self.head = Some(rows.head).filter(|head| are_known(&head.field)).ok_or(missing)?;
        Ok(())
    }

    pub(super) fn edit_head(&mut self) -> &mut Head {
        self.draft.head.get_or_insert_with(|| self.head.clone());
        &mut self.head
    }

    pub(super) fn edit_entrant(&mut self, index: usize, edit: impl FnOnce(&mut Entrant)) {
        let mut entrant = self.entrants[index].clone();
        edit(&mut entrant);
        if entrant != self.entrants[index] {
            self.set_entrant(index, entrant);
        }
    }

    pub(super) fn set_entrant(&mut self, index: usize, entrant: Entrant) {
        self.draft.entrants.entry(index).or_insert_with(|| self.entrants.get(index).cloned());
        self.put_entrant(index, entrant);
    }

    pub(super) fn set_pairing(&mut self, index: usize, pairing: Pairing) {
        self.draft.pairings.entry(index).or_insert_with(|| self.pairings.get(index).cloned());
        self.put_pairing(index, pairing);
    }

    fn put_entrant(&mut self, index: usize, entrant: Entrant) {
        let career = entrant.career;
        match self.entrants.get_mut(index) {
            Some(old) => *old = entrant,
            None => self.entrants.push(entrant),
        }
        self.scores.resize(self.entrants.len());
        self.scores.follow(index, career, &self.pairings);
    }

    fn put_pairing(&mut self, index: usize, pairing: Pairing) {
        match self.pairings.get(index) {
            Some(old) => self.scores.count(old, -1),
            None => self.scores.add_pairing(index, &pairing),
        }
        self.scores.count(&pairing, 1);
        match pairing.ending {
            None => self.open.insert(index),
            Some(_) => self.open.remove(&index),
        };
        self.pairings.put(index, pairing);
    }

    fn pop_pairing(&mut self) {
        if let Some(pairing) = self.pairings.pop() {
            self.scores.count(&pairing, -1);
            self.scores.remove_last_pairing(&pairing);
            self.open.remove(&self.pairings.len());
        }
    }
}
