//! What the journal's thread and SQLite's writer share: who may change a room next, and what one
//! has written that the other has yet to fold.

use std::collections::{HashMap, HashSet};
use std::io;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, Result};

use super::unfolded::{Moves, Progress, Unfolded};
use crate::store::StoreError;
use crate::store::sqlite::change::{Change, Occupancy};
use crate::store::sqlite::codes::code_of;
use crate::store::sqlite::file::stamp;
use crate::store::sqlite::rating_row::RatingKey;
use crate::store::sqlite::transaction::store_each;

pub(crate) struct Ledger {
    /// Locked for as long as a batch is being written, so no thread of sockets may wait for it.
    gate: Mutex<Gate>,
    unfolded: Mutex<Unfolded>,
    /// Why the store as a whole takes no writes just now.
    pub(crate) refusal: Refusal,
}

/// The cause of a refusal, for as long as there is one.
#[derive(Default)]
pub(crate) struct Refusal(Mutex<Option<String>>);

#[derive(Default)]
struct Gate {
    /// With the batch that last changed it. SQLite is right about any room that is not here.
    occupancies: HashMap<i64, (Occupancy, u64)>,
    /// The rooms that SQL is changing just now.
    held: HashSet<i64>,
    /// How many games each rating has, in the same way as `occupancies`.
    ratings: HashMap<RatingKey, (u32, u64)>,
    are_ratings_held: bool,
}

/// What became of a change that the journal was offered.
pub(super) enum Verdict {
    Stored,
    Conflict,
    /// It is to be offered again once the writer has finished its transaction.
    Held(Change),
}

impl Ledger {
    pub(super) fn new(unfolded: Unfolded) -> Self {
        Self { gate: Mutex::default(), unfolded: Mutex::new(unfolded), refusal: Refusal::default() }
    }

    /// Read this before SQLite, so that a fold in between hides nothing.
    pub(crate) fn unfolded(&self) -> MutexGuard<'_, Unfolded> {
        self.unfolded.lock()
    }

    /// Has `write` store, as the next batch, those changes that follow on what there is.
    pub(super) fn admit(
        &self,
        reader: &Connection,
        changes: Vec<Change>,
        write: impl FnOnce(u64, &[&Change]) -> io::Result<()>,
    ) -> io::Result<Vec<Result<Verdict, StoreError>>> {
        let mut gate = self.gate.lock();
        let number = self.unfolded().last() + 1;
        let mut admitted = Vec::with_capacity(changes.len());
        let judge = |change: Change| {
            let code = change.code();
            if gate.held.contains(&code) || gate.are_ratings_held && !change.ratings().is_empty() {
                return Ok(Verdict::Held(change));
            }
            let known = gate.occupancies.get(&code).map(|&(occupancy, _)| Ok(occupancy));
            let before = known.unwrap_or_else(|| Occupancy::read(reader, code))?;
            let Some(after) = before.after(&change) else { return Ok(Verdict::Conflict) };
            for rating in change.ratings() {
                let known = gate.ratings.get(&rating.key).map(|&(games, _)| Ok(games));
                if !rating.follows(known.unwrap_or_else(|| rating.games_stored(reader))?) {
                    return Ok(Verdict::Conflict);
                }
            }
            gate.ratings
                .extend(change.ratings().iter().map(|it| (it.key, (it.rating.games, number))));
            gate.occupancies.insert(code, (after, number));
            admitted.push(change);
            Ok(Verdict::Stored)
        };
        let verdicts = changes.into_iter().map(judge).collect();
        if admitted.is_empty() {
            return Ok(verdicts);
        }
        let written = write(number, &Vec::from_iter(&admitted));
        if written.is_err() {
            // The journal takes nothing more until SQLite has everything, and can be asked again.
            gate.occupancies.clear();
            gate.ratings.clear();
            admitted.clear();
        }
        // A batch that failed may be on the disk all the same, so its number is spent.
        self.unfolded().push(admitted);
        written.map(|()| verdicts)
    }

    /// Forgets the rooms and ratings that have not changed since this batch, which SQLite must have.
    pub(super) fn forget_up_to(&self, folded: u64) {
        let Gate { occupancies, ratings, .. } = &mut *self.gate.lock();
        ratings.retain(|_, &mut (_, number)| number > folded);
        ratings.shrink_to_fit();
        occupancies.retain(|_, &mut (_, number)| number > folded);
        occupancies.shrink_to_fit();
    }

    /// Runs `job` in a transaction that first folds these moves and all other changes. The job may
    /// change or delete the rooms that `moves` names, since the journal leaves those alone meanwhile.
    pub(crate) fn transact<T>(
        &self,
        connection: &Connection,
        moves: &Moves,
        job: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let held = if let Moves::Of(codes) = moves { &codes[..] } else { &[] };
        if held.is_empty() {
            return self.fold_and(connection, moves, job);
        }
        self.gate.lock().held.extend(held);
        let outcome = self.fold_and(connection, moves, job);
        let mut gate = self.gate.lock();
        gate.held.clear();
        if outcome.is_ok() {
            held.iter().for_each(|code| _ = gate.occupancies.remove(code));
        }
        outcome
    }

    /// Like [`transact`](Self::transact), for a job that may change any rating.
    pub(crate) fn transact_on_ratings<T>(
        &self,
        connection: &Connection,
        job: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        self.gate.lock().are_ratings_held = true;
        let outcome = self.fold_and(connection, &Moves::NONE, job);
        let mut gate = self.gate.lock();
        gate.are_ratings_held = false;
        if outcome.is_ok() {
            gate.ratings.clear();
        }
        outcome
    }

    fn fold_and<T>(
        &self,
        connection: &Connection,
        moves: &Moves,
        job: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut job = Some(job);
        loop {
            let fold = self.unfolded().fold_of(moves);
            let changes_before = connection.total_changes();
            let finish = || {
                if fold.progress.is_some() {
                    set_progress(connection, fold.progress)?;
                }
                let outcome = job.take().expect("only a fold is tried again")(connection)?;
                if connection.total_changes() != changes_before {
                    stamp::advance(connection)?;
                }
                Ok(outcome)
            };
            let change =
                match store_each(connection, &fold.changes, |it| it.store(connection), finish)? {
                    Ok(outcome) => {
                        self.unfolded().note_stored(&fold);
                        return Ok(outcome);
                    }
                    Err(damaged) => damaged,
                };
            let room = code_of(change.code()).map(|code| code.to_string()).unwrap_or_default();
            tracing::error!("the store is damaged, and cannot take room {room}'s latest moves");
            self.unfolded().give_up(change);
            // Its next move must meet the damage, and not be taken and lost again.
            let mut gate = self.gate.lock();
            gate.occupancies.remove(&change.code());
            change.ratings().iter().for_each(|it| _ = gate.ratings.remove(&it.key));
        }
    }
}

impl Refusal {
    pub(super) fn set(&self, cause: Option<String>) {
        *self.0.lock() = cause;
    }

    pub(crate) fn check(&self) -> Result<(), StoreError> {
        self.0.lock().clone().map_or(Ok(()), |cause| Err(StoreError::Down(cause)))
    }
}

/// `None` says that the store has no journal.
pub(super) fn set_progress(connection: &Connection, progress: Option<Progress>) -> Result<()> {
    let row = progress.map(|it| (it.folded.cast_signed(), it.indexed.cast_signed())).unzip();
    connection.prepare_cached("UPDATE journal SET folded = ?, indexed = ?")?.execute(row).map(drop)
}

pub(super) fn progress(connection: &Connection) -> Result<Option<Progress>> {
    let (folded, indexed): (Option<i64>, Option<i64>) =
        connection.query_row("SELECT folded, indexed FROM journal", [], |row| row.try_into())?;
    let numbers = folded.zip(indexed).map(|(a, b)| (a.cast_unsigned(), b.cast_unsigned()));
    Ok(numbers.map(|(folded, indexed)| Progress { folded, indexed }))
}
