//! A stored record is read or refused as damaged. One that is read can be played on and stored again.
#![no_main]

libfuzzer_sys::fuzz_target!(|record: &[u8]| connect4_server::fuzz_records(record));
