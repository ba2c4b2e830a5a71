//! Why something failed, in the words of whatever failed first.

use std::error::Error;

/// hyper's own part of an error says only in which step it came.
pub(crate) fn root_of<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    std::iter::successors(Some(error), |&it| it.source()).last().unwrap_or(error)
}
