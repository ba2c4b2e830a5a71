//! Numbered lines of text, in the batches in which they arrive.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8, UTF_16BE, UTF_16LE};

/// A file up to this size is one batch.
const BATCH_BYTES: usize = 1 << 20;

pub(super) struct Lines<R> {
    /// Gone once it has ended.
    input: Option<R>,
    /// Made once the first bytes have come.
    decoder: Option<Decoder>,
    bytes: Vec<u8>,
    unfinished: String,
    count: usize,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        let bytes = vec![0; BATCH_BYTES];
        Self { input: Some(input), decoder: None, bytes, unfinished: String::new(), count: 0 }
    }

    pub(super) fn next_batch(&mut self) -> io::Result<Option<Vec<(usize, String)>>> {
        let Some(input) = &mut self.input else { return Ok(None) };
        let mut length = input.read(&mut self.bytes)?;
        if length == 1 && self.decoder.is_none() {
            length += input.read(&mut self.bytes[1..])?;
        }
        let (bytes, text, has_ended) = (&self.bytes[..length], &mut self.unfinished, length == 0);
        let decoder = self.decoder.get_or_insert_with(|| decoder_for(bytes));
        text.reserve(decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let _ = decoder.decode_to_string(bytes, text, has_ended);
        if has_ended {
            text.push('\n');
            self.input = None;
        }
        let finished = text.rfind('\n').map_or(0, |end| end + 1);
        let finished: String = text.drain(..finished).collect();
        let lines = finished.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let batch = Vec::from_iter((self.count + 1..).zip(lines.map(String::from)));
        self.count += batch.len();
        Ok(Some(batch))
    }
}

/// The decoder follows a byte-order mark by itself. The first release also took UTF-16 that has
/// none, so that must keep working.
fn decoder_for(start: &[u8]) -> Decoder {
    match start {
        [0, ..] => UTF_16BE.new_decoder(),
        [_, 0, ..] => UTF_16LE.new_decoder(),
        _ => UTF_8.new_decoder(),
    }
}
