//! The fuzz targets for the files that lie beside a store and its backups.

use std::fs::{self, File};

use connect4_protocol::RoomCode;
use jiff::Timestamp;

use super::erasures::{Erased, Erasure, List};
use crate::store::sqlite::wal;

/// Whatever a crash has left in the list, the next erasure is read, and no other is lost by a rewrite.
pub(crate) fn erasures(bytes: &[u8]) {
    let of = Erased::RoomOrEvent(RoomCode::from_random(0));
    let next = List { begun: None, erasures: vec![Erasure { date: Timestamp::UNIX_EPOCH, of }] };
    let list = List::parse(&(String::from_utf8_lossy(bytes).into_owned() + &next.lines()));
    assert!(list.lines().ends_with(&next.lines()));
    assert_eq!(List::parse(&list.lines()).lines(), list.lines());
}

/// A write-ahead log gives its whole frames in order, and calls no more than those whole.
pub(crate) fn log(bytes: &[u8]) {
    fs::write("wal", bytes).expect("the folder is writable");
    let log = File::open("wal").expect("it has just been written");
    let mut whole = 0;
    let is_endless = wal::read(&log, 0..u64::MAX, |frame| {
        assert_eq!(frame.index, whole);
        frame.offset_in_main_file();
        whole += 1;
    });
    assert_eq!(is_endless.ok(), Some(false));
    for (end, is_whole) in [(whole, true), (whole + 1, false)] {
        assert_eq!(wal::read(&log, whole / 2..end, |_| {}).ok(), Some(is_whole));
    }
}
