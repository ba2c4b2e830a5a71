//! Who meets whom in one round, among people who want the same game.

use std::collections::VecDeque;

use connect4_protocol::RoomCode;

/// Someone who asks for an opponent.
#[derive(Clone, Copy, Default)]
pub(super) struct Applicant<'a> {
    /// The room that they wait in already, if they are asking again.
    pub(super) own_room: Option<RoomCode>,
    /// Rooms that they are in, or have found taken.
    pub(super) avoids: &'a [RoomCode],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Partner {
    Room(RoomCode),
    /// The applicant at this place in the round, once they wait in a room.
    Applicant(usize),
}

/// For each applicant, whom to join, or `None` to wait. `waiting` is oldest first.
pub(super) fn plan(waiting: &[RoomCode], applicants: &[Applicant<'_>]) -> Vec<Option<Partner>> {
    // An applicant's own room is offered only if they stay in it.
    let is_spoken_for = |&code: &RoomCode| applicants.iter().any(|it| it.own_room == Some(code));
    let mut queue: VecDeque<Partner> =
        waiting.iter().copied().filter(|code| !is_spoken_for(code)).map(Partner::Room).collect();
    let assign = |(place, applicant): (usize, &Applicant<'_>)| {
        let suits = |partner: &Partner| match partner {
            Partner::Room(code) => !applicant.avoids.contains(code),
            Partner::Applicant(_) => true,
        };
        let partner = queue.iter().position(suits).and_then(|first| queue.remove(first));
        if partner.is_none() {
            queue.push_back(Partner::Applicant(place));
        }
        partner
    };
    applicants.iter().enumerate().map(assign).collect()
}

#[cfg(test)]
mod tests {
    use super::Partner::{Applicant as With, Room};
    use super::*;

    #[test]
    fn the_oldest_rooms_fill_first_and_the_rest_pair_off() {
        let [old, new] = [1, 2].map(RoomCode::from_random);
        let steps = plan(&[old, new], &[Applicant::default(); 5]);
        assert_eq!(steps, [Some(Room(old)), Some(Room(new)), None, Some(With(2)), None]);
    }

    #[test]
    fn nobody_meets_themselves_and_two_who_both_wait_meet() {
        let [first, second] = [1, 2].map(RoomCode::from_random);
        let repeat = |code| Applicant { own_room: Some(code), avoids: &[] };
        assert_eq!(plan(&[first], &[repeat(first)]), [None]);
        assert_eq!(plan(&[first], &[Applicant { own_room: None, avoids: &[first] }]), [None]);
        assert_eq!(plan(&[first, second], &[repeat(second)]), [Some(Room(first))]);
        assert_eq!(plan(&[first, second], &[repeat(first), repeat(second)]), [None, Some(With(0))]);
    }
}
