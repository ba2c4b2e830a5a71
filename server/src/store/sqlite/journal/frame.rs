//! The journal's format. A frame is its length in four bytes, little end first, and then a sealed
//! batch: the batch's number and its changes.
//!
//! The numbers count up from one that is drawn at each start and kept in the store. So a frame is
//! never taken for part of another store, nor of another state of the same one.

use crate::domain::seal::{parse, seal, unseal};
use crate::store::sqlite::change::Change;

pub(super) const FORMAT: u8 = 2;
/// More batches than any journal holds, and few beside the numbers that can be drawn.
const REACH: u64 = 1 << 32;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Batch {
    pub(super) number: u64,
    pub(super) changes: Vec<Change>,
}

/// A number for the batches of one run to count up from.
pub(super) fn draw_number() -> Result<u64, getrandom::Error> {
    Ok((getrandom::u64()? >> 2).max(REACH))
}

pub(super) fn write(number: u64, changes: &[&Change]) -> Vec<u8> {
    let sealed = seal(FORMAT, &(number, changes));
    [&(sealed.len() as u32).to_le_bytes(), &sealed[..]].concat()
}

/// Every whole batch in these bytes that comes after the one of this number, wherever it lies.
pub(super) fn read(mut bytes: &[u8], after: u64) -> Vec<Batch> {
    let mut batches = Vec::new();
    while let [_, past_one_byte @ ..] = bytes {
        // The number is far cheaper to try than the checksum.
        let is_wanted = number_in(bytes).is_some_and(|it| it > after && it - after < REACH);
        match split(bytes).filter(|_| is_wanted).and_then(|(it, rest)| Some((batch(it)?, rest))) {
            Some((batch, rest)) => {
                batches.push(batch);
                bytes = rest;
            }
            None => bytes = past_one_byte,
        }
    }
    batches
}

/// Whether the file begins with a whole frame, of any format, that is not of the run which has
/// folded up to this number.
pub(super) fn is_of_another_run(file: &[u8], folded: Option<u64>) -> bool {
    let is_whole = split(file).is_some_and(|(sealed, _)| unseal(sealed, u8::MAX).is_ok());
    is_whole && number_in(file).zip(folded).is_none_or(|(it, folded)| it.abs_diff(folded) >= REACH)
}

/// The sealed part of the first frame, and what follows it.
pub(super) fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}

fn number_in(frame: &[u8]) -> Option<u64> {
    let [_, _, _, _, FORMAT, body @ ..] = frame else { return None };
    parse(body).ok()
}

fn batch(sealed: &[u8]) -> Option<Batch> {
    let (number, changes) = unseal(sealed, FORMAT).and_then(|(_, body)| parse(body)).ok()?;
    Some(Batch { number, changes })
}
