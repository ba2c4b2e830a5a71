//! The fuzz target for the stored rows of events, reports and subscriptions.

use connect4_protocol::RoomCode;

use super::event::{Entrant, Head, Pairing};
use super::moderation::{Complaint, Participant, Place, writings};
use super::seal::{Unreadable, with_checksum};
use super::subscription::Subscription;

/// The first byte is the record's format. Its checksum is supplied, since random bytes never have it.
pub(crate) fn rows(bytes: &[u8]) {
    let record = with_checksum(bytes.to_vec());
    let place = Place { code: RoomCode::from_random(0), number: 1 };
    let participant = |record: &[u8]| Participant::decode(place, None, record);
    check(&record, Head::decode, Head::encode);
    check(&record, Entrant::decode, Entrant::encode);
    check(&record, Pairing::decode, Pairing::encode);
    check(&record, Complaint::decode, Complaint::encode);
    check(&record, Subscription::decode, Subscription::encode);
    check(&record, participant, Participant::encode);
    writings(place.code, false, participant(&record).ok().as_slice());
}

/// A record is refused, or is written again in a form that reads back the same.
pub(crate) fn check<T>(
    record: &[u8],
    decode: impl Fn(&[u8]) -> Result<T, Unreadable>,
    encode: fn(&T) -> Vec<u8>,
) {
    let Ok(read) = decode(record) else { return };
    let written = encode(&read);
    assert_eq!(decode(&written).map(|again| encode(&again)), Ok(written));
}
