//! Reads files of move strings, as people type them and as editors and spreadsheets save them.

mod line;
mod notation;
mod table;
mod text;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use connect4_protocol::{Game, Rules};

use self::line::{Line, Reading};
pub use self::notation::{Entry, Notation, Numbering};
use self::table::Table;
use crate::terminal::warn;

/// The format, for `--help`.
pub const HELP: &str = include_str!("help.txt");
const ZERO_HINT: &str = "If the columns count from 0, add --zero-based";

type Check = fn(Game) -> Entry;

/// Every script in a file. The error names the file, the line and the move.
pub fn read(path: &Path, notation: Notation) -> Result<Vec<Game>, String> {
    read_file(path, notation, Ok)
}

/// As [`read`], for games that must not be over.
pub fn read_openings(path: &Path, notation: Notation) -> Result<Vec<Game>, String> {
    read_file(path, notation, |game| match game.is_over() {
        true => Err("the game is already over, so it is no opening".into()),
        false => Ok(game),
    })
}

fn read_file(path: &Path, notation: Notation, check: Check) -> Result<Vec<Game>, String> {
    let note = |note| warn(&format!("{}: {note}", path.display()));
    let scripts = File::open(path).and_then(|file| read_all(file, notation, check, note));
    scripts.map_err(|cause| format!("{}: {cause}", path.display()))
}

/// Moves that were given on the command line, where no score follows them.
pub fn parse(moves: &str, rules: Rules) -> Entry {
    line::check_cells(moves)?;
    Notation { rules, ..Notation::default() }.parse(&line::fields(moves).concat())
}

/// Calls `visit` with the number of each line that has moves, as soon as it has arrived.
/// `note` is told how a line was read that could be read in two ways, once for each way,
/// of each line that a spreadsheet's error cuts short, and of a header that lacks a column.
pub fn each_entry(
    input: impl Read,
    notation: Notation,
    mut note: impl FnMut(String),
    mut visit: impl FnMut(usize, Entry) -> io::Result<()>,
) -> io::Result<()> {
    let mut noted: Vec<Reading> = Vec::new();
    let (mut has_visited, mut table) = (false, None);
    text::each_batch(input, |batch| {
        if !has_visited && is_numbered(&batch) {
            note("the lines begin with 1, 2, 3. If those number the rows, remove them".into());
        }
        let read = |(number, text)| {
            let note = |words| note(format!("line {number}: {words}"));
            Some((number, read_line(text, notation, &mut table, note)?))
        };
        let batch: Vec<(usize, Result<Line, String>)> =
            batch.into_iter().filter_map(read).collect();

        // A file is looked over first, so that none of it is answered one column off.
        // Once answers have begun, a slip costs only its own line.
        let last = notation.last_digit();
        let mut lines =
            batch.iter().filter_map(|(at, line)| Some((at, &line.as_ref().ok()?.moves)));
        if !has_visited
            && !lines.clone().any(|(_, moves)| moves.contains(last))
            && let Some((number, _)) = lines.find(|(_, moves)| notation.needs_zero(moves))
        {
            let cause = format!("line {number} has a column 0, and no line has a {last}.");
            return Err(io::Error::other(format!("{cause} {ZERO_HINT}.")));
        }
        for (number, line) in batch {
            let entry = line.and_then(|Line { moves, doubt }| {
                if let Some((reading, explanation)) = doubt.filter(|it| !noted.contains(&it.0)) {
                    noted.push(reading);
                    note(format!("line {number}: {explanation}"));
                }
                notation.parse(&moves).map_err(|cause| match notation.needs_zero(&moves) {
                    true => format!("{cause}. {ZERO_HINT}, or the other lines are one column off."),
                    false => cause,
                })
            });
            visit(number, entry)?;
            has_visited = true;
        }
        Ok(())
    })
}

/// Whether the first lines count up, as rows with a move in each cell would show no other way.
fn is_numbered(lines: &[(usize, &str)]) -> bool {
    let rows = lines.iter().map(|(_, text)| line::fields(text)).filter(|row| !row.is_empty());
    let lists = rows.take(3).filter(|row| row.len() > 2 && row.iter().all(|it| it.len() == 1));
    lists.map(|row| row[0]).eq(["1", "2", "3"])
}

/// `None` if it holds no game. From a header on, each line is a row of that `table`.
fn read_line(
    text: &str,
    notation: Notation,
    table: &mut Option<Table>,
    note: impl FnOnce(String),
) -> Option<Result<Line, String>> {
    if let Some(header) = Table::under(text) {
        if let Some(assumption) = table.insert(header).assumption(notation.rules) {
            note(assumption);
        }
        return None;
    }
    if let Some(table) = table {
        return Some(table.moves(text, notation.rules)?.map(|moves| Line { moves, doubt: None }));
    }
    if let Some(error) = line::cell_error_before_digits(text) {
        note(format!("took {error} for a comment, and passed over the digits after it"));
    }
    Line::read(text, notation)
}

fn read_all(
    input: impl Read,
    notation: Notation,
    check: Check,
    note: impl FnMut(String),
) -> io::Result<Vec<Game>> {
    let mut scripts = Vec::new();
    each_entry(input, notation, note, |number, entry| {
        let entry = entry.and_then(check);
        scripts.push(entry.map_err(|cause| io::Error::other(format!("line {number}: {cause}")))?);
        Ok(())
    })?;
    if scripts.is_empty() {
        return Err(io::Error::other(
            "there is no script in it; write the moves of one game a line, such as 4453",
        ));
    }
    Ok(scripts)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FROM_0: Numbering = Numbering { zero_based: true };

    /// The scripts, and then the notes.
    fn read_with(input: impl Read, numbering: Numbering) -> Result<Vec<String>, String> {
        let mut notes = Vec::new();
        let scripts = read_all(input, Notation { numbering, ..Notation::default() }, Ok, |note| {
            notes.push(note)
        });
        let scripts = scripts.map_err(|error| error.to_string())?;
        Ok(scripts.iter().map(Game::to_string).chain(notes).collect())
    }

    fn read(bytes: &[u8]) -> Result<Vec<String>, String> {
        read_with(bytes, Numbering::default())
    }

    #[test]
    fn every_way_of_saving_gives_the_same_scripts_however_the_bytes_arrive() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            // The comment's letters have the bytes of a line feed and a carriage return in them.
            let text = "\u{feff}4455\u{a0}667 # café 上 č 4\r\n123\r\n";
            text.encode_utf16().flat_map(unit).collect()
        };
        let files: [&[u8]; 8] = [
            b"4455667\n123",
            b"\xef\xbb\xbf# openings\r\n\r\n4455667\r\n  \r\n123 # short\r\n",
            b"4 4 5 5\t6 6 7\r1, 2, 3\r",
            b"4;4;5;5;6;6;7\n;;;;;;\n\"1\";\"2\";\"3\";;;;\n",
            b"# caf\xe9\n4455667\n\xef\xbb\xbf123\n\x1a",
            "44\u{a0}55\u{a0}667\r\r\n123".as_bytes(),
            &utf16(u16::to_le_bytes),
            &utf16(u16::to_be_bytes),
        ];
        for file in files {
            for (start, rest) in (0..file.len()).map(|cut| file.split_at(cut)) {
                let scripts = read_with(start.chain(rest), Numbering::default());
                assert_eq!(scripts.unwrap(), ["4455667", "123"], "{start:?} {rest:?}");
            }
        }
    }

    #[test]
    fn a_score_is_not_played_and_a_doubt_is_told_once() {
        assert_eq!(read(b"4453 -2\n445566,18\n3 0").unwrap(), ["4453", "445566", "3"]);
        assert_eq!(read(b"4, 3, 4\n44 53 21").unwrap(), ["434", "445321"]);
        let as_score = "line 1: took 3 for a score, here and in lines like it. \
                        If it is moves, write 137123";
        assert_eq!(read(b"13712 3\n4453 11").unwrap(), ["13712", "4453", as_score]);
        let as_moves = "line 1: took 27 for more moves and not for a score, \
                        here and in lines like it";
        assert_eq!(read(b"4453 27\n4 3").unwrap(), ["445327", "43", as_moves]);
    }

    #[test]
    fn a_missing_cell_or_the_number_of_a_row_is_never_played_in_silence() {
        for gap in ["4,,5,3", "4; ;5;3", "4\t\t5\t3", r#""4","","5","3""#, "44,,53"] {
            assert!(read(gap.as_bytes()).unwrap_err().contains("is empty"), "{gap}");
        }
        for row in [
            "1,4453",
            "12;4453",
            "1\t4453",
            "1,4453,2",
            "1,44",
            "12,4,4,5,3",
            "1,4 4 5 3",
            "4 4 5 3,2",
        ] {
            assert!(read(row.as_bytes()).unwrap_err().contains("numbers the row"), "{row}");
        }
        for rows in ["1 4453", "1,4,4\n2,5,3\n3,1,1\n"] {
            assert!(read(rows.as_bytes()).unwrap().concat().contains("the row"), "{rows}");
        }
        assert_eq!(read(b"4,5,3,,\n4453,,-2\n44,53,2").unwrap(), ["453", "4453", "44532"]);
        assert!(read(b",4,5,3").unwrap()[1].contains("the empty first cell"));
        assert!(parse("4,,5", Rules::default()).is_err());
    }

    #[test]
    fn columns_from_0_are_recognised_and_read_on_request() {
        let file = b"3342\n0,6,0\n3342 -2";
        let refusal = read(file).unwrap_err();
        assert!(refusal.starts_with("line 2 has a column 0") && refusal.ends_with("--zero-based."));
        assert_eq!(read_with(&file[..], FROM_0).unwrap(), ["4453", "171", "4453"]);

        let hint = format!("is '0', not a column from 1 to 7. {ZERO_HINT}, or the other lines");
        assert!(read(b"7\n4,0,1").unwrap_err().starts_with(&format!("line 2: move 2 {hint}")));
        for (file, refusal) in [
            (
                "37",
                "line 1: move 2 is '7', not a column from 0 to 6; for a wider board, give --board",
            ),
            ("0000000", "line 1: move 7 is illegal: column 0 is full"),
        ] {
            assert_eq!(read_with(file.as_bytes(), FROM_0).unwrap_err(), refusal);
        }
    }

    #[test]
    fn an_illegal_script_is_refused_with_its_line_and_move() {
        for (file, refusal) in [
            ("# a\r\n\r\n1 1 1 1 1 1 1", "line 3: move 7 is illegal: column 1 is full"),
            ("44\r44556677", "line 2: move 8 is illegal: the game is already over"),
            (
                "moves,score\n4,-1",
                "line 1: move 1 is 'm', not a column from 1 to 7; put # before a heading",
            ),
        ] {
            assert_eq!(read(file.as_bytes()).unwrap_err(), refusal);
        }
        for unmarked in [b"4\x00\n\x00", b"\x004\x00\n"] {
            assert!(read(unmarked).unwrap_err().ends_with("save it as UTF-8"));
        }
        assert!(read(b"# nothing\n").unwrap_err().contains("no script"));
    }
}
