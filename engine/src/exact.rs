//! What the exact solvers have in common.

use connect4_protocol::Move;

use crate::root::Root;

/// The caller's `stop` ended a search. What it had proved is kept, so asking again resumes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was cancelled")]
pub struct Cancelled;

/// Asked about once a millisecond whether to give up.
pub(crate) type Stop<'a> = &'a mut dyn FnMut() -> bool;

/// A solver for one board, with or without PopOut.
pub(crate) trait Exact: Send + Sync {
    /// The score of a game that is not over.
    fn score(&mut self, root: &Root, stop: Stop) -> Result<i32, Cancelled>;

    /// Whether a move that leaves the board in play keeps `score`, which is the root's.
    fn keeps(
        &mut self,
        root: &Root,
        chosen: Move,
        score: i32,
        stop: Stop,
    ) -> Result<bool, Cancelled>;

    /// Forgets what it has proved.
    fn clear(&mut self);
}
