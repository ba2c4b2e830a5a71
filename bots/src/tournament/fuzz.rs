//! The fuzz target for a tournament's entrants and its journal. No engine is run.

use std::collections::HashSet;
use std::fs;

use clap::{Args, Command, FromArgMatches};
use connect4_protocol::{Game, Rules, Seat};

use super::Options;
use super::entries::Field;
use super::journal::Journal;
use crate::contest::Played;

pub(crate) fn tournament(bytes: &[u8]) {
    entrants(&String::from_utf8_lossy(bytes));
    journal(bytes);
}

/// Each line is an engine, and all get names that differ and cannot steer a terminal.
fn entrants(text: &str) {
    // A path that leaves this folder would make the outcome depend on the machine.
    let engines = text.lines().filter(|line| !line.contains('/') && !line.contains(".."));
    let Ok(field) = Field::gather(&Vec::from_iter(engines.map(String::from)), Rules::default())
    else {
        return;
    };
    let names = HashSet::<&String>::from_iter(field.entries.iter().map(|entry| &entry.name));
    assert_eq!(names.len(), field.entries.len());
    assert!(names.iter().all(|name| !name.contains(char::is_control)));
}

/// Whatever a crash has left in a journal, the next game that is kept in it is found again.
fn journal(bytes: &[u8]) {
    let command = Options::augment_args(Command::new("tournament"));
    let matches = command.get_matches_from(["tournament", "easy", "--journal", "journal"]);
    let options = Options::from_arg_matches(&matches).expect("these flags are valid");
    fs::write("journal", bytes).expect("the folder is writable");
    let Ok(mut journal) = Journal::open(&options) else { return };
    let (empty, won) = (Game::new(Rules::default()), "4455667".parse().expect("it is a game"));
    journal.recall(1, empty, Seat::One);
    journal.keep(2, &Played::new(empty, won, Seat::One, None)).expect("the folder is writable");
    drop(journal);
    let found = Journal::open(&options).ok().and_then(|mut it| it.recall(2, empty, Seat::One));
    assert_eq!(found.map(|played| played.moves), Some(won));
}
