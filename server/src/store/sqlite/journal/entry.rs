//! The journal's format. An entry is its length in four bytes, little end first, and then a sealed
//! row of `rooms`.

use serde::{Deserialize, Serialize};

use crate::domain::seal::{Unreadable, parse, seal, unseal};
use crate::domain::time::ServiceTime;
use crate::store::RoomRow;
use crate::store::sqlite::key;

const FORMAT: u8 = 1;

/// The fields are the table's columns, and their order is part of the format.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    pub(super) code: i64,
    pub(super) version: i64,
    pub(super) deadline: Option<i64>,
    pub(super) expires_at: i64,
    pub(super) record: &'a [u8],
}

impl<'a> Entry<'a> {
    pub(super) fn of(row: &'a RoomRow) -> Self {
        Self {
            code: key(row.code),
            version: row.version,
            deadline: row.deadline.map(ServiceTime::as_micros),
            expires_at: row.expires_at.as_second(),
            record: &row.record,
        }
    }

    pub(super) fn write_to(&self, journal: &mut Vec<u8>) {
        let sealed = seal(FORMAT, self);
        journal.extend((sealed.len() as u32).to_le_bytes());
        journal.extend(sealed);
    }
}

/// The entries up to the first that is not whole, which is where a crash cut the journal off.
/// It fails only on an entry from a newer release.
pub(super) fn read(mut journal: &[u8]) -> Result<Vec<Entry<'_>>, Unreadable> {
    let mut entries = Vec::new();
    while let Some((length, rest)) = journal.split_first_chunk()
        && let Some((sealed, rest)) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)
    {
        match unseal(sealed, FORMAT).and_then(|(_, body)| parse(body)) {
            Ok(entry) => entries.push(entry),
            Err(Unreadable::Damaged(_)) => break,
            Err(newer) => return Err(newer),
        }
        journal = rest;
    }
    Ok(entries)
}

/// Reads arbitrary bytes as a journal, as the tail of one and as the body of an entry, and panics
/// if that harms a whole entry or gives one that cannot be written again.
#[cfg(any(test, feature = "fuzzing"))]
#[cfg_attr(not(feature = "fuzzing"), expect(unreachable_pub))]
pub fn fuzz_journal(bytes: &[u8]) {
    let first = Entry { code: 1, version: 2, deadline: None, expires_at: 3, record: b"room" };
    // Random bytes never have the right checksum, so supply it to get further in.
    let sealed = crate::domain::seal::with_checksum([&[FORMAT], bytes].concat());
    for tail in [bytes, &[&(sealed.len() as u32).to_le_bytes(), &sealed[..]].concat()] {
        let mut journal = Vec::new();
        first.write_to(&mut journal);
        journal.extend(tail);
        let Ok(entries) = read(&journal) else { continue };
        assert_eq!(entries.first(), Some(&first));
        let mut again = Vec::new();
        entries.iter().for_each(|entry| entry.write_to(&mut again));
        assert_eq!(read(&again), Ok(entries));
    }
}
