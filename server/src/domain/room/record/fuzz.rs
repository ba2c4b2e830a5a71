//! The body of the fuzz target for stored records.

use std::time::Duration;

use connect4_protocol::RoomCode;

use super::{ROOM_FORMAT, decode_game, decode_room, encode_room};
use crate::domain::conversation::Conversation;
use crate::domain::room::{Action, Attendance, Command, Moment, Person, Policy, Presence};
use crate::domain::seal::with_checksum;
use crate::domain::time::ServiceTime;

/// Reads arbitrary bytes as each kind of record, and panics if what is accepted misbehaves.
pub(crate) fn fuzz_records(bytes: &[u8]) {
    let code = RoomCode::from_random(0);
    let (now, minute) = (ServiceTime::from_micros(1 << 40), Duration::from_secs(60));
    let people = [Attendance::HERE, Attendance::dropped_at(now, minute)];
    let moment = Moment {
        now,
        time_stands: false,
        presence: Presence { people, spectators: 0 },
        lag: [minute; 2],
        policy: Policy {
            grace: minute,
            first_move: Some(minute),
            has_chat: true,
            generates_names: false,
        },
    };
    // Random bytes never have the right checksum, so supply it to get further in.
    let sealed = (1..=ROOM_FORMAT).map(|format| with_checksum([&[format], bytes].concat()));
    for record in sealed.chain([bytes.to_vec()]) {
        let _ = (decode_game(code, 1, &record), Conversation::decode(&record));
        let Ok(room) = decode_room(&record) else { continue };
        let play = Command::new(Action::Move { column: 4, pop: false });
        let after_moves = Person::BOTH.map(|by| room.apply(by, play, &moment).ok().flatten());
        for room in after_moves.into_iter().chain([room.time_out(&moment), Some(room)]).flatten() {
            let reread = decode_room(&encode_room(&room)).expect("what was written is readable");
            assert_eq!(reread.state(code, &moment).version, room.version);
            assert_eq!(reread.next_deadline(&moment), room.next_deadline(&moment));
            assert_eq!(encode_room(&reread), encode_room(&room));
        }
    }
}
