//! The rows of a CSV file of games, as a server exports it and a spreadsheet saves it again.

use connect4_protocol::{Rules, Size};
use csv_core::{Reader, ReaderBuilder};

use super::line::is_filler;
use crate::format::plural;
use crate::rules::flags_for;

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// What a header says of the lines below it.
pub(super) struct Table {
    reader: Reader,
    width: usize,
    moves: usize,
    board: Option<usize>,
    pop_out: Option<usize>,
}

impl Table {
    /// If the line names the column `moves`, and another that our exports have.
    pub(super) fn under(line: &str) -> Option<Self> {
        if !line.to_ascii_lowercase().contains("moves") || line.trim_start().starts_with('#') {
            return None;
        }
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
            let letters = |name: &String| name.replace(|it: char| !it.is_alphanumeric(), "");
            let names = Vec::from_iter(cells(&mut reader, line).iter().map(letters));
            let [moves, room, board, pop_out] = ["moves", "room", "board", "popout"]
                .map(|name| names.iter().position(|it| it.eq_ignore_ascii_case(name)));
            room.or(board).or(pop_out)?;
            Some(Self { reader, width: names.len(), moves: moves?, board, pop_out })
        })
    }

    /// What has to be assumed, for want of a column.
    pub(super) fn assumption(&self, rules: Rules) -> Option<String> {
        let lacking = match (self.board, self.pop_out) {
            (Some(_), Some(_)) => return None,
            (Some(_), None) => "`pop_out`",
            (None, Some(_)) => "`board`",
            (None, None) => "`board` or `pop_out`",
        };
        Some(format!("there is no column {lacking}, so the games are taken for {rules}"))
    }

    /// The moves of a row, if it is a game by `rules`. `None` for a blank row or a comment.
    pub(super) fn moves(&mut self, line: &str, rules: Rules) -> Option<Result<String, String>> {
        let cells = cells(&mut self.reader, line);
        let is_comment = line.trim_start().starts_with('#') && cells.len() < self.width;
        (!is_comment && !line.chars().all(is_filler)).then(|| self.read(&cells, rules))
    }

    fn read(&self, cells: &[String], rules: Rules) -> Result<String, String> {
        let needed = self.board.max(self.pop_out).unwrap_or(0).max(self.moves);
        if cells.len() <= needed || cells.iter().skip(self.width).any(|it| !it.is_empty()) {
            let found = plural(cells.len() as u64, "cell");
            return Err(format!("it has {found}, and the header {}", self.width));
        }
        let board = self.board.map_or(Ok(rules.size()), |at| size(&cells[at]))?;
        let pop_out = self.pop_out.map_or(Ok(rules.pop_out()), |at| truth(&cells[at]))?;
        match Rules::on(board, pop_out) {
            own if own == Rules::on(rules.size(), rules.pop_out()) => {
                Ok(cells[self.moves].replace(is_filler, ""))
            }
            own => Err(format!("this game is {own}, not {rules}. It needs {}", flags_for(own))),
        }
    }
}

fn size(cell: &str) -> Result<Size, String> {
    cell.parse().map_err(|why| format!("`board` is {cell:?}, but {why}"))
}

fn truth(cell: &str) -> Result<bool, String> {
    match cell.to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err(format!("`pop_out` is {cell:?}, not true or false")),
    }
}

/// No cell of ours has a line break, so a row is a line.
fn cells(reader: &mut Reader, line: &str) -> Vec<String> {
    let row = format!("{line}\n");
    let (mut bytes, mut ends) = (vec![0; row.len()], vec![0; row.len()]);
    reader.reset();
    let (.., count) = reader.read_record(row.as_bytes(), &mut bytes, &mut ends);
    let starts = [0].into_iter().chain(ends.iter().copied());
    let cell = |(start, &end)| String::from_utf8_lossy(&bytes[start..end]).trim().to_owned();
    starts.zip(&ends[..count]).map(cell).collect()
}
