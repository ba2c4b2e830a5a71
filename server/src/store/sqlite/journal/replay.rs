//! The journal that a process has left, or is still writing, and how it gets into a store.

use std::path::Path;

use rusqlite::Connection;

use super::ledger::{self, Ledger};
use super::unfolded::{Moves, Unfolded};
use super::{frame, schema_2, segment};
use crate::store::sqlite::change::Change;
use crate::store::sqlite::file::{FileError, schema, unless_missing};

/// What the journal's files held when they were read.
///
/// A batch leaves them only once it is in the store. So these, with any later view of the store,
/// have every change that was made before they were read.
pub(crate) struct Remains(Vec<Vec<u8>>);

/// What those files have to add to one view of the store.
pub(crate) struct Replay {
    additions: Additions,
    pub(crate) flaw: Option<Flaw>,
}

enum Additions {
    None,
    Batches(Box<Ledger>),
    OfSchema2(Vec<Change>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("its journal belongs to another state of the store")]
    Foreign,
    #[error("its journal has a gap, and what comes after that cannot be used")]
    Gap,
    #[error(
        "it was not closed, and its journal is not beside it, so its last moves may be missing"
    )]
    Missing,
}

impl Remains {
    pub(crate) fn beside(store: &Path) -> Result<Self, FileError> {
        let files = segment::paths(store).map(|path| unless_missing(segment::read(&path)));
        Ok(Self(files.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?))
    }

    pub(crate) fn onto(&self, store: &Connection) -> Result<Replay, FileError> {
        let Self(files) = self;
        let is_before_3 = schema::version(store)? < 3;
        let progress = if is_before_3 { None } else { ledger::progress(store)? };
        let rows = Vec::from_iter(files.iter().flat_map(|file| schema_2::read(file)));
        if is_before_3 && !rows.is_empty() {
            let moves = rows.into_iter().map(Change::Move).collect();
            return Ok(Replay { additions: Additions::OfSchema2(moves), flaw: None });
        }
        let folded = progress.map(|it| it.folded);
        let is_foreign = files.iter().any(|file| frame::is_of_another_run(file, folded));
        let Some(progress) = progress.filter(|_| !is_foreign) else {
            return Ok(Replay {
                additions: Additions::None,
                flaw: is_foreign.then_some(Flaw::Foreign),
            });
        };
        let mut flaw = (files.len() < segment::SUFFIXES.len()).then_some(Flaw::Missing);
        let mut batches =
            Vec::from_iter(files.iter().flat_map(|it| frame::read(it, progress.folded)));
        batches.sort_by_key(|batch| batch.number);
        let mut unfolded = Unfolded::after(progress);
        for batch in batches {
            if batch.number != unfolded.last() + 1 {
                flaw = Some(Flaw::Gap);
                break;
            }
            unfolded.push(batch.changes);
        }
        Ok(Replay { additions: Additions::Batches(Ledger::new(unfolded).into()), flaw })
    }
}

impl Replay {
    pub(crate) fn for_each_change(&self, visit: impl FnMut(&Change)) {
        match &self.additions {
            Additions::None => {}
            Additions::Batches(ledger) => ledger.unfolded().changes().for_each(visit),
            Additions::OfSchema2(moves) => moves.iter().for_each(visit),
        }
    }

    pub(crate) fn fold_into(&self, store: &Connection) -> rusqlite::Result<()> {
        match &self.additions {
            Additions::None => Ok(()),
            Additions::Batches(ledger) => ledger.transact(store, &Moves::All, |_| Ok(())),
            Additions::OfSchema2(moves) => {
                schema_2::replay(store, moves.iter().filter_map(Change::row).collect())
            }
        }
    }
}

/// Says in a store that it needs no journal. All of that must have been folded in.
pub(crate) fn detach(store: &Connection) -> Result<(), rusqlite::Error> {
    if schema::version(store)? < 3 { Ok(()) } else { ledger::set_progress(store, None) }
}
