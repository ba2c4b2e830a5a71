use super::frame::{FORMAT, read, write};
use crate::store::sqlite::change::{Change, Chat};

/// Reads arbitrary bytes as the tail of a journal, as the body of a frame and as a journal of
/// schema 2. It panics if that harms a whole batch, or gives one that cannot be written again.
pub(crate) fn fuzz_journal(bytes: &[u8]) {
    let first = Change::Chat(Chat { room: 1, said: 2, record: b"hello".into() });
    // Random bytes never have the right checksum, so supply it to get further in.
    let sealed = crate::domain::seal::with_checksum([&[FORMAT, 2], bytes].concat());
    for tail in [bytes, &[&(sealed.len() as u32).to_le_bytes(), &sealed[..]].concat()] {
        let batches = read(&[&write(1, &[&first]), tail].concat(), 0);
        assert_eq!(batches[0].changes, std::slice::from_ref(&first));
        let again = batches.iter().flat_map(|it| write(it.number, &Vec::from_iter(&it.changes)));
        assert_eq!(read(&Vec::from_iter(again), 0), batches);
    }
    super::schema_2::read(bytes);
}
