//! Numbered lines of text, in the batches in which they arrive.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};

/// A file up to this size is one batch.
const BATCH_BYTES: usize = 1 << 20;

pub(super) struct Lines<R> {
    /// Gone once it has ended.
    input: Option<R>,
    decoder: Decoder,
    bytes: Vec<u8>,
    unfinished: String,
    count: usize,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        let (decoder, bytes) = (UTF_8.new_decoder(), vec![0; BATCH_BYTES]);
        Self { input: Some(input), decoder, bytes, unfinished: String::new(), count: 0 }
    }

    pub(super) fn next_batch(&mut self) -> io::Result<Option<Vec<(usize, String)>>> {
        let Some(input) = &mut self.input else { return Ok(None) };
        let length = input.read(&mut self.bytes)?;
        let has_ended = length == 0;
        let text = &mut self.unfinished;
        text.reserve(self.decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let _ = self.decoder.decode_to_string(&self.bytes[..length], text, has_ended);
        if has_ended {
            text.push('\n');
            self.input = None;
        }
        let finished = text.rfind('\n').map_or(0, |end| end + 1);
        // A NUL means nothing in any line, and UTF-16 with no byte-order mark has one by each digit.
        let finished: String = text.drain(..finished).filter(|&it| it != '\0').collect();
        let lines = finished.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let batch = Vec::from_iter((self.count + 1..).zip(lines.map(String::from)));
        self.count += batch.len();
        Ok(Some(batch))
    }
}
