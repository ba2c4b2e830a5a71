//! Who meets whom in one round, among people who want the same game.

use std::collections::VecDeque;

use connect4_protocol::RoomCode;

/// Someone who asks for an opponent.
pub(super) struct Applicant<T> {
    pub(super) who: T,
    /// The room that they wait in already, if they are asking again.
    pub(super) own_room: Option<RoomCode>,
    /// Rooms that they are in, or have found taken.
    pub(super) avoids: Vec<RoomCode>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Match<T> {
    Join { room: RoomCode, guest: T },
    Meet { host: T, guest: T },
    Wait(T),
}

/// Puts each applicant in one match. `waiting` is oldest first.
pub(super) fn pair<T>(waiting: &[RoomCode], applicants: Vec<Applicant<T>>) -> Vec<Match<T>> {
    // An applicant's own room is offered only if they stay in it, as a host.
    let is_free = |&code: &RoomCode| applicants.iter().all(|it| it.own_room != Some(code));
    let mut rooms: VecDeque<RoomCode> = waiting.iter().copied().filter(is_free).collect();
    let (mut matches, mut unpaired) = (Vec::new(), None);
    for Applicant { who, avoids, .. } in applicants {
        let oldest = rooms.iter().position(|code| !avoids.contains(code));
        if let Some(room) = oldest.and_then(|place| rooms.remove(place)) {
            matches.push(Match::Join { room, guest: who });
        } else if let Some(host) = unpaired.take() {
            matches.push(Match::Meet { host, guest: who });
        } else {
            unpaired = Some(who);
        }
    }
    matches.extend(unpaired.map(Match::Wait));
    matches
}

#[cfg(test)]
mod tests {
    use super::Match::{Join, Meet, Wait};
    use super::*;

    fn asks(who: char, own_room: Option<RoomCode>) -> Applicant<char> {
        Applicant { who, own_room, avoids: Vec::new() }
    }

    #[test]
    fn the_oldest_rooms_fill_first_and_the_rest_pair_off() {
        let [old, new] = [1, 2].map(RoomCode::from_random);
        let matches = pair(&[old, new], ('a'..='e').map(|who| asks(who, None)).collect());
        let filled = [Join { room: old, guest: 'a' }, Join { room: new, guest: 'b' }];
        assert_eq!(matches[..2], filled);
        assert_eq!(matches[2..], [Meet { host: 'c', guest: 'd' }, Wait('e')]);
    }

    #[test]
    fn nobody_meets_themselves_and_two_who_both_wait_meet() {
        let [room, other] = [1, 2].map(RoomCode::from_random);
        let (a, b) = (|| asks('a', Some(room)), || asks('b', Some(other)));
        assert_eq!(pair(&[room], vec![a()]), [Wait('a')]);
        let in_it = Applicant { avoids: vec![room], ..asks('a', None) };
        assert_eq!(pair(&[room], vec![in_it]), [Wait('a')]);
        assert_eq!(pair(&[room, other], vec![b()]), [Join { room, guest: 'b' }]);
        assert_eq!(pair(&[room, other], vec![a(), b()]), [Meet { host: 'a', guest: 'b' }]);
    }
}
