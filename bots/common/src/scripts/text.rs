//! Numbered lines of text, in the batches in which they arrive.

use std::io::{self, Read};

/// A file up to this size is one batch.
const BATCH_BYTES: usize = 1 << 20;

/// The input is UTF-8, or whatever its byte-order mark says. `encoding_rs_io` would wait for three
/// bytes before it gave any, and a first line may have only two.
pub(super) fn each_batch(
    mut input: impl Read,
    mut visit: impl FnMut(Vec<(usize, &str)>) -> io::Result<()>,
) -> io::Result<()> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let (mut bytes, mut text, mut count) = (vec![0; BATCH_BYTES], String::new(), 0);
    loop {
        let length = input.read(&mut bytes)?;
        let has_ended = length == 0;
        text.reserve(decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let _ = decoder.decode_to_string(&bytes[..length], &mut text, has_ended);
        let end = if has_ended { text.len() } else { text.rfind('\n').map_or(0, |end| end + 1) };
        let lines = text[..end].lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let batch = Vec::from_iter((count + 1..).zip(lines));
        count += batch.len();
        visit(batch)?;
        if has_ended {
            return Ok(());
        }
        text.drain(..end);
    }
}
