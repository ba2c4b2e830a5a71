//! The fuzz targets of the bots. One that needs a file writes it in the current folder.

use std::cell::RefCell;

use clap::{CommandFactory, FromArgMatches};
use connect4_bots_client::Endpoint;
use connect4_bots_common::scripts::{self, Notation};
use connect4_protocol::{Rules, Size};

use crate::cli::Command;
use crate::{engines, tournament};

/// A name, and a function that panics on a fault.
type Target = (&'static str, fn(&[u8]));

/// Not a stable interface.
pub const FUZZ_TARGETS: &[Target] = &[
    ("answers", engines::fuzz::answers),
    ("bot_flags", flags),
    ("load", connect4_bots_load::fuzz::load),
    ("move_file", move_file),
    ("tournament", tournament::fuzz::tournament),
];

/// A command line, with an argument on each line. Nothing is run.
fn flags(bytes: &[u8]) {
    thread_local!(static COMMAND: RefCell<clap::Command> = RefCell::new(Command::command()));
    let text = String::from_utf8_lossy(bytes);
    for url in text.lines().filter_map(|line| line.parse::<Endpoint>().ok()) {
        let written = url.to_string();
        assert_eq!(written.parse::<Endpoint>().map(|it| it.to_string()).ok(), Some(written));
    }
    let arguments = ["connect4-bots"].into_iter().chain(text.lines());
    let matches = COMMAND.with_borrow_mut(|command| command.try_get_matches_from_mut(arguments));
    let _ = matches.and_then(|it| Command::from_arg_matches(&it));
}

/// No line is answered twice, and each game that is read is the same after it has been written.
fn move_file(bytes: &[u8]) {
    let widest = Size::new(9, 9).expect("that is a size");
    for rules in [Rules::default(), Rules::on(widest, true)] {
        let (notation, mut last) = (Notation { rules, ..Notation::default() }, 0);
        let _ = scripts::each_entry(bytes, notation, drop, |number, entry| {
            assert!(number > std::mem::replace(&mut last, number));
            if let Ok(game) = entry {
                assert_eq!(scripts::parse(&notation.write(&game), rules), Ok(game));
            }
            Ok(())
        });
    }
}
