//! Reads SQLite's write-ahead log, whose format is in <https://sqlite.org/fileformat2.html#walformat>.
//!
//! SQLite checks the log's checksums only as it opens a store. A checkpoint would copy a log that
//! has lost pages since then into the main file, and so ruin that too.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// Its last bit says that checksums read their words big end first.
const MAGIC: u32 = 0x377f_0682;

/// One page, as a commit wrote it.
pub(super) struct Frame<'a> {
    /// Counts from 0.
    pub(super) index: u64,
    bytes: &'a [u8],
}

impl Frame<'_> {
    pub(super) fn page(&self) -> &[u8] {
        &self.bytes[FRAME_HEADER_BYTES..]
    }

    pub(super) fn offset_in_main_file(&self) -> u64 {
        u64::from(word(self.bytes, 0).saturating_sub(1)) * self.page().len() as u64
    }
}

/// Visits each of these frames once it is known to be whole, and says whether they all were.
pub(super) fn read(
    log: &File,
    frames: Range<u64>,
    visit: impl FnMut(Frame<'_>),
) -> io::Result<bool> {
    match read_to_a_flaw(log, frames, visit) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
        outcome => outcome,
    }
}

fn read_to_a_flaw(
    mut log: &File,
    frames: Range<u64>,
    mut visit: impl FnMut(Frame<'_>),
) -> io::Result<bool> {
    if frames.is_empty() {
        return Ok(true);
    }
    let mut header = [0; HEADER_BYTES];
    log.rewind()?;
    log.read_exact(&mut header)?;
    let (magic, page_bytes) = (word(&header, 0), word(&header, 8));
    if magic & !1 != MAGIC || page_bytes > 1 << 16 {
        return Ok(false);
    }
    let mut bytes = vec![0; FRAME_HEADER_BYTES + page_bytes as usize];
    let frame_bytes = bytes.len() as u64;
    let offset_of = |index| HEADER_BYTES as u64 + index * frame_bytes;

    // Each checksum carries on from the one before it.
    log.seek(SeekFrom::Start(offset_of(frames.start.saturating_sub(1))))?;
    let mut log = BufReader::with_capacity(64 << 10, log);
    let mut sum = [word(&header, 24), word(&header, 28)];
    if frames.start > 0 {
        log.read_exact(&mut bytes)?;
        sum = [word(&bytes, 16), word(&bytes, 20)];
    }
    for index in frames {
        log.read_exact(&mut bytes)?;
        for part in [&bytes[..8], &bytes[FRAME_HEADER_BYTES..]] {
            sum = checksum(sum, part, magic & 1 == 1);
        }
        let has_the_salt = bytes[8..16] == header[16..24];
        if !has_the_salt || sum != [word(&bytes, 16), word(&bytes, 20)] {
            return Ok(false);
        }
        visit(Frame { index, bytes: &bytes });
    }
    Ok(true)
}

/// The big-endian number at `offset`, as both of SQLite's files write them.
pub(super) fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|index| bytes[offset + index]))
}

fn checksum([mut first, mut second]: [u32; 2], bytes: &[u8], big_endian: bool) -> [u32; 2] {
    let number = if big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    for &[a, b, c, d, e, f, g, h] in bytes.as_chunks().0 {
        first = first.wrapping_add(number([a, b, c, d])).wrapping_add(second);
        second = second.wrapping_add(number([e, f, g, h])).wrapping_add(first);
    }
    [first, second]
}
