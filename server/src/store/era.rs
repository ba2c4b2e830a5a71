//! Telling one history of the store from another.

tokio::task_local! {
    static RELIED_ON: Era;
}

/// A stretch of time in which the store cannot have lost a commit. A database that has restarted
/// or failed over may have, and then gives the same versions out again with other contents. So a
/// version means something only within its era.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Era(pub(crate) u32);

impl Era {
    /// Makes a commit that was decided on what was read in this era. In any other it is a conflict.
    pub(crate) fn fence<F: Future>(self, commit: F) -> impl Future<Output = F::Output> {
        RELIED_ON.scope(self, commit)
    }

    /// The era of the surrounding [`fence`](Self::fence). A store that has only one never asks.
    pub(super) fn relied_on() -> Option<Self> {
        RELIED_ON.try_with(|era| *era).ok()
    }
}
