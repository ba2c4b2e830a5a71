//! The wrapping of every stored record: a format byte, a postcard body and a CRC-32.

use serde::{Deserialize, Serialize};

/// Why a record cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("a stored record is damaged: {0}")]
    Damaged(&'static str),
    #[error("a stored record is from a newer connect4 (format {0})")]
    Newer(u8),
}

pub(crate) fn seal(format: u8, body: &impl Serialize) -> Vec<u8> {
    let mut record = Vec::with_capacity(160);
    record.push(format);
    with_checksum(postcard::to_extend(body, record).expect("a vector takes any plain struct"))
}

pub(crate) fn with_checksum(mut record: Vec<u8>) -> Vec<u8> {
    record.extend(crc32fast::hash(&record).to_le_bytes());
    record
}

/// Checks a record, and gives its format, from 1 to `newest`, and its body.
pub(crate) fn unseal(record: &[u8], newest: u8) -> Result<(u8, &[u8]), Unreadable> {
    let cut_short = Unreadable::Damaged("it is cut short");
    let (content, checksum) = record.split_last_chunk().ok_or(cut_short)?;
    if crc32fast::hash(content).to_le_bytes() != *checksum {
        return Err(Unreadable::Damaged("its checksum"));
    }
    match content.split_first().ok_or(cut_short)? {
        (0, _) => Err(Unreadable::Damaged("its format")),
        (&format, _) if format > newest => Err(Unreadable::Newer(format)),
        (&format, body) => Ok((format, body)),
    }
}

pub(crate) fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Unreadable> {
    postcard::from_bytes(body).map_err(|_| Unreadable::Damaged("its layout"))
}
