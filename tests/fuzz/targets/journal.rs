//! Whatever follows a whole entry of the journal leaves that entry readable.
#![no_main]

libfuzzer_sys::fuzz_target!(|journal: &[u8]| connect4_server::fuzz_journal(journal));
