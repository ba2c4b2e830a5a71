//! Every fuzz target, in one program. `FUZZ_TARGET` names the one to run: see `tests/fuzz/run`.
#![no_main]

mod message;
mod moves;
mod room_code;
mod rules;

use std::sync::LazyLock;

type Check = fn(&[u8]);

const OF_THE_PROTOCOL: &[(&str, Check)] = &[
    ("message", message::check),
    ("moves", moves::check),
    ("room_code", room_code::check),
    ("rules", rules::check),
];

static CHOSEN: LazyLock<Check> = LazyLock::new(|| {
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let all =
        [OF_THE_PROTOCOL, connect4_server::FUZZ_TARGETS, connect4_bots::FUZZ_TARGETS].concat();
    let found = all.iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("there is no fuzz target `{wanted}`")).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHOSEN(bytes));
