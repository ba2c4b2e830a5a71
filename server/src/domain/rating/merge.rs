//! What becomes of two players' ratings on one ladder when they are merged.
//!
//! The one with more games is kept, so a new key cannot wipe out a record. It is copied before the
//! rooms are handed over, so for a while results can move either the original or the copy. The last
//! point that both pasts have shows where they parted, even if a merge fails and is done another way.

use super::{HIGHEST, LOWEST, Past, Point, Rating};
use crate::domain::player::PlayerId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StoredRating {
    pub(crate) now: Rating,
    pub(crate) past: Past,
}

impl StoredRating {
    /// What this rating of the heir's becomes, or `None` if the given one has nothing for it.
    /// `are_new` says that neither had one as the merge began, so that they parted at the newcomer's.
    pub(crate) fn merged_with(&self, given: &Self, heir: PlayerId, are_new: bool) -> Option<Self> {
        let origin = are_new.then(|| Point::of(heir, &Rating::default()));
        let [own, mut gone_through] = [self, given].map(|it| it.past.latest());
        gone_through.extend(origin);
        let is_common = |it: &Point| own.contains(it) || origin == Some(*it);
        match gone_through.iter().position(is_common) {
            Some(0) => None,
            Some(parting) if own.first().is_some_and(|it| *it != gone_through[parting]) => {
                let now = self.now.changed_like(&gone_through[..=parting]);
                // With the giver's point, a repeat finds nothing left to add.
                let past =
                    self.past.followed_by(gone_through[0]).followed_by(Point::of(heir, &now));
                Some(Self { now, past })
            }
            _ => (given.now.games > self.now.games).then(|| given.clone()),
        }
    }
}

impl Rating {
    /// Their players have been shown the changes between these points, newest first, so those are
    /// kept and not worked out again. A point does not say from whom a gain came, so it is unproven.
    fn changed_like(&self, points: &[Point]) -> Self {
        let mut next = self.clone();
        for (after, before) in points.iter().zip(points.iter().skip(1)) {
            let change = (i32::from(after.rounded) - i32::from(before.rounded)) * 1000;
            next.points = next.points.saturating_add(change);
            next.unproven = next.unproven.saturating_add(change.max(0));
        }
        if let [newest, .., oldest] = points {
            next.games = self.games.saturating_add(newest.games.wrapping_sub(oldest.games).into());
            next.at_s = self.at_s.max(newest.at_s.into());
        }
        next.points = next.points.clamp(LOWEST as i32 * 1000, HIGHEST as i32 * 1000);
        next
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every game ends in the same second.
    #[derive(Clone)]
    struct Player(PlayerId, StoredRating);

    impl Player {
        fn new(id: u8) -> Self {
            Self(PlayerId([id; 16]), StoredRating::default())
        }

        fn gains(&mut self, changes: &[i32]) {
            let Self(id, StoredRating { now, past }) = self;
            for change in changes {
                (now.games, now.points) = (now.games + 1, now.points + change * 1000);
                *past = past.followed_by(Point::of(*id, now));
            }
        }

        /// Gives the games and the rating that it then has.
        fn takes(&mut self, giver: &Self) -> (u32, i32) {
            if let Some(merged) = self.1.merged_with(&giver.1, self.0, false) {
                self.1 = merged;
            }
            assert_eq!(self.1.merged_with(&giver.1, self.0, false), None);
            (self.1.now.games, self.1.now.rounded())
        }
    }

    /// A merge of the first into the second has failed after its copy, at 1600 from two games.
    fn half_merged() -> (Player, Player) {
        let (mut a, mut b) = (Player::new(1), Player::new(2));
        a.gains(&[60, 40]);
        assert_eq!(b.takes(&a), (2, 1600));
        (a, b)
    }

    #[test]
    fn two_like_records_are_not_taken_for_copies() {
        let (mut a, mut b) = (Player::new(1), Player::new(2));
        a.gains(&[162, 50, 50]);
        b.gains(&[162, -10]);
        assert_eq!((a.clone().takes(&b), b.takes(&a)), ((3, 1762), (3, 1762)));
    }

    #[test]
    fn each_result_counts_once_however_often_a_merge_is_turned_round() {
        let (mut a, mut b) = half_merged();
        b.gains(&[1]);
        assert_eq!((a.takes(&b), b.takes(&a)), ((3, 1601), (3, 1601)));
        a.gains(&[2, 0, 0]);
        b.gains(&[2, -40]);
        assert_eq!(a.takes(&b), (8, 1565));
        a.gains(&[100]);
        b.gains(&[200]);
        assert_eq!(b.takes(&a), (10, 1865));
        a.gains(&[5]);
        assert_eq!((b.takes(&a), a.takes(&b)), ((11, 1870), (11, 1870)));
    }

    #[test]
    fn a_third_player_gets_the_results_of_both() {
        let ((mut a, mut b), mut c) = (half_merged(), Player::new(3));
        a.gains(&[10]);
        b.gains(&[20]);
        assert_eq!((c.takes(&b), c.takes(&a)), ((3, 1620), (4, 1630)));
    }

    #[test]
    fn what_is_won_inside_a_merge_is_unproven() {
        let (mut a, mut b) = half_merged();
        a.gains(&[-100, 300]);
        b.gains(&[0]);
        assert_eq!((b.takes(&a), b.1.now.unproven), ((5, 1800), 300_000));
    }
}
