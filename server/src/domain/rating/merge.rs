//! What becomes of two players' ratings on one ladder when they are merged.
//!
//! The one with more games is kept, so a new key cannot wipe out a record. It is copied before the
//! rooms are handed over, so for a while results can move either the original or the copy.

use super::{HIGHEST, LOWEST, Rating};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum MergeStep {
    /// The giver's rating of so many games replaces the heir's, with its past.
    Copy { games: u32 },
    /// Both have moved since a copy, so the giver's last result, of so many games, is added to the heir's.
    Move { games: u32, becomes: Rating },
}

impl MergeStep {
    /// From the two histories, oldest first. With no step left, the giver's can be deleted.
    pub(crate) fn next(givers: &[Rating], heirs: &[Rating]) -> Option<Self> {
        match (givers, heirs) {
            ([.., before, after], [.., now]) if have_parted(givers, heirs) => {
                Some(Self::Move { games: after.games, becomes: now.changed_like(before, after) })
            }
            _ => {
                let games = givers.last()?.games;
                heirs.last().is_none_or(|it| it.games < games).then_some(Self::Copy { games })
            }
        }
    }
}

/// Whether they have a rating in common, which each follows with a different result.
fn have_parted(givers: &[Rating], heirs: &[Rating]) -> bool {
    let follows = |history: &[Rating], common: &Rating| {
        history.iter().any(|it| it.games.checked_sub(1) == Some(common.games))
    };
    let common = givers.iter().rfind(|it| heirs.contains(it));
    common.is_some_and(|it| follows(givers, it) && follows(heirs, it))
}

impl Rating {
    /// Its players have been shown the change, so that is kept and not worked out again.
    fn changed_like(&self, before: &Self, after: &Self) -> Self {
        let changed =
            |of: fn(&Self) -> i32| of(self).saturating_add(of(after).saturating_sub(of(before)));
        Self {
            games: self.games.saturating_add(after.games.saturating_sub(before.games)),
            at_s: self.at_s.max(after.at_s),
            points: changed(|it| it.points).clamp(LOWEST as i32 * 1000, HIGHEST as i32 * 1000),
            unproven: changed(|it| it.unproven),
            ..self.clone()
        }
    }
}
