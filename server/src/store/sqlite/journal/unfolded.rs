//! The changes that are in the journal and not yet in SQLite. Folding reads them from here, and so
//! does whoever asks for a room.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crate::domain::rating::Rating;
use crate::store::sqlite::change::{Change, Chat, Row};
use crate::store::sqlite::rating_row::RatingKey;

/// A change, with the number of its batch.
type Numbered = (u64, Arc<Change>);

/// How far SQLite has come, by the numbers of batches: see the table `journal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Progress {
    pub(super) folded: u64,
    pub(super) indexed: u64,
}

/// Whose moves a fold takes. It always takes all other changes, which are few.
pub(crate) enum Moves {
    Of(Vec<i64>),
    All,
}

pub(crate) struct Unfolded {
    /// Each room's latest move, unless a later version is among `others`.
    moves: HashMap<i64, Numbered>,
    /// Oldest first.
    others: VecDeque<Numbered>,
    /// The last batch that was written, or may have been.
    last: u64,
    progress: Progress,
}

/// What one fold is to store, in order.
pub(super) struct Fold {
    pub(super) changes: Vec<Arc<Change>>,
    /// Absent if it stays as it is.
    pub(super) progress: Option<Progress>,
}

impl Moves {
    pub(crate) const NONE: Self = Self::Of(Vec::new());
}

impl Unfolded {
    pub(super) fn after(progress: Progress) -> Self {
        Self { moves: HashMap::new(), others: VecDeque::new(), last: progress.folded, progress }
    }

    pub(super) fn last(&self) -> u64 {
        self.last
    }

    pub(super) fn folded(&self) -> u64 {
        self.progress.folded
    }

    /// Notes the batch after the last.
    pub(super) fn push(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.last += 1;
        for change in changes {
            let numbered = |change| (self.last, Arc::new(change));
            if let Change::Move(Row { code, .. }) = change {
                self.moves.insert(code, numbered(change));
                continue;
            }
            if let Some(row) = change.row() {
                self.moves.remove(&row.code);
            }
            if self.last > self.progress.indexed {
                self.others.push_back(numbered(change));
            }
        }
    }

    pub(super) fn fold_of(&self, wanted: &Moves) -> Fold {
        let Progress { mut folded, mut indexed } = self.progress;
        let mut moves: Vec<&Numbered> = match wanted {
            Moves::Of(codes) => codes.iter().filter_map(|code| self.moves.get(code)).collect(),
            Moves::All => {
                folded = self.last;
                self.moves.values().collect()
            }
        };
        if !self.others.is_empty() {
            indexed = self.last;
        }
        // Neighbours share a page.
        moves.sort_by_cached_key(|(_, change)| change.code());
        let changes = self.others.iter().chain(moves).map(|(_, it)| Arc::clone(it)).collect();
        let progress = Progress { folded, indexed: indexed.max(folded) };
        Fold { changes, progress: (progress != self.progress).then_some(progress) }
    }

    pub(super) fn note_stored(&mut self, fold: &Fold) {
        self.progress = fold.progress.unwrap_or(self.progress);
        self.others.retain(|&(number, _)| number > self.progress.indexed);
        fold.changes.iter().for_each(|change| self.forget_move(change));
        if self.moves.len() < self.moves.capacity() / 64 {
            self.moves.shrink_to_fit();
            self.others.shrink_to_fit();
        }
    }

    /// Gives up on a change that SQLite cannot take. A version's own row has another chance.
    pub(super) fn give_up(&mut self, change: &Arc<Change>) {
        self.forget_move(change);
        let place = self.others.iter().position(|(_, it)| Arc::ptr_eq(it, change));
        let Some((number, _)) = place.and_then(|place| self.others.remove(place)) else { return };
        if let Some(row) = change.row().filter(|row| self.room(row.code).is_none()) {
            self.moves.insert(row.code, (number, Arc::new(Change::Move(row.clone()))));
        }
    }

    fn forget_move(&mut self, change: &Arc<Change>) {
        let code = change.code();
        if self.moves.get(&code).is_some_and(|(_, it)| Arc::ptr_eq(it, change)) {
            self.moves.remove(&code);
        }
    }

    /// Whether SQLite has everything.
    pub(crate) fn is_empty(&self) -> bool {
        self.progress.folded == self.last
    }

    /// Whether SQLite has everything but moves.
    pub(crate) fn is_indexed(&self) -> bool {
        self.others.is_empty()
    }

    /// How many rooms SQLite has yet to hear of.
    pub(super) fn new_rooms(&self) -> usize {
        self.others.iter().filter(|(_, it)| it.row().is_some_and(|row| row.version == 1)).count()
    }

    /// Oldest first for each room.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.others.iter().chain(self.moves.values()).map(|(_, change)| &**change)
    }

    pub(crate) fn room(&self, code: i64) -> Option<&Row> {
        let of_a_move = self.moves.get(&code).and_then(|(_, change)| change.row());
        of_a_move.or_else(|| self.latest(|change| change.row().filter(|row| row.code == code)))
    }

    pub(crate) fn chat(&self, code: i64) -> Option<&Chat> {
        self.latest(|change| match change {
            Change::Chat(chat) if chat.room == code => Some(chat),
            _ => None,
        })
    }

    pub(crate) fn quick_room_of(&self, token: &[u8]) -> Option<i64> {
        self.latest(|change| match change {
            Change::Room(row, it) | Change::Noticed(row, it, _)
                if it.quick_token.as_deref() == Some(token) =>
            {
                Some(row.code)
            }
            _ => None,
        })
    }

    pub(crate) fn rating(&self, key: RatingKey) -> Option<&Rating> {
        self.latest(|change| Some(&change.ratings().iter().find(|it| it.key == key)?.rating))
    }

    fn latest<'a, T>(&'a self, pick: impl Fn(&'a Change) -> Option<T>) -> Option<T> {
        self.others.iter().rev().find_map(|(_, change)| pick(change))
    }
}
