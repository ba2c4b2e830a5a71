//! The games that have been played, a line of JSON each, so that none has to be played again.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use connect4_protocol::{Game, Seat};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::options::Options;
use crate::contest::{Played, Terms};
use crate::engines::Failure;

const HEADING: &[u8] = b"{\"connect4_tournament\":1}\n";

pub(super) struct Journal {
    pub(super) path: PathBuf,
    file: File,
    is_kept: bool,
    earlier: HashMap<u64, Line>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    /// A digest of all that the game depends on.
    key: u64,
    moves: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forfeit: Option<Failure>,
}

/// The same in every release, so that a journal outlasts an upgrade. `of` holds no objects, whose
/// keys have no fixed order.
pub(super) fn digest(of: &Value) -> u64 {
    let hash = Sha256::digest(of.to_string());
    u64::from_be_bytes(std::array::from_fn(|place| hash[place]))
}

/// What every game of a tournament depends on, besides the engines' times.
pub(super) fn rules_and_seed(terms: &Terms) -> Value {
    let (size, pop_out) = (terms.rules().size(), terms.rules().pop_out());
    json!([size.columns(), size.rows(), pop_out, terms.seed])
}

impl Journal {
    pub(super) fn open(options: &Options) -> Result<Self, String> {
        let Options { engines, games, terms, .. } = options;
        let mark = digest(&json!([engines, games, rules_and_seed(terms)])) as u32;
        let own = format!("connect4-tournament-{mark:08x}.jsonl");
        let path = options.journal.clone().unwrap_or(own.into());
        let open = || {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            file.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => io::Error::other("another tournament is using it"),
                TryLockError::Error(error) => error,
            })?;
            io::Result::Ok((read(&file)?, file))
        };
        let (earlier, file) = open().map_err(|error| {
            format!("cannot keep the games in {}: {error}. Give another --journal", path.display())
        })?;
        Ok(Self { path, file, is_kept: options.journal.is_some(), earlier })
    }

    /// The game with this key, if an earlier run has played it.
    pub(super) fn recall(&mut self, key: u64, opening: Game, a_seat: Seat) -> Option<Played> {
        let Line { moves, forfeit, .. } = self.earlier.remove(&key)?;
        let game = Game::parse(opening.rules(), &moves).ok()?;
        let has_ended = game.is_over() || game.can_call_tie() || forfeit.is_some();
        (has_ended && moves.starts_with(opening.as_str()))
            .then(|| Played::new(opening, game, a_seat, forfeit))
    }

    pub(super) fn keep(&mut self, key: u64, played: &Played) -> Result<(), String> {
        let line = Line { key, moves: played.moves.to_string(), forfeit: played.forfeit.clone() };
        let text = serde_json::to_string(&line).map_err(io::Error::other);
        let written = text.and_then(|text| self.file.write_all((text + "\n").as_bytes()));
        written.map_err(|error| format!("{}: {error}", self.path.display()))
    }

    /// The tool's own file goes when the tournament is over, or has no game to lose.
    pub(super) fn close(self, is_over: bool) {
        let is_empty = self.file.metadata().is_ok_and(|it| it.len() <= HEADING.len() as u64);
        if !self.is_kept && (is_over || is_empty) {
            let _ = fs::remove_file(self.path);
        }
    }
}

/// A line that a crash has cut short is ended and passed over, and its game is played again.
fn read(mut file: &File) -> io::Result<HashMap<u64, Line>> {
    let (mut reader, mut text) = (BufReader::new(file), Vec::new());
    reader.by_ref().take(HEADING.len() as u64).read_to_end(&mut text)?;
    if text.is_empty() {
        file.write_all(HEADING)?;
        return Ok(HashMap::new());
    }
    if text != HEADING {
        return Err(io::Error::other("it holds something else"));
    }
    let mut lines = HashMap::new();
    text.clear();
    while reader.read_until(b'\n', &mut text)? > 0 {
        lines.extend(serde_json::from_slice(&text).ok().map(|line: Line| (line.key, line)));
        if !text.ends_with(b"\n") {
            file.write_all(b"\n")?;
        }
        text.clear();
    }
    Ok(lines)
}
