//! One line: its moves, which may be spaced out or followed by a score.

use connect4_protocol::Rules;

use super::notation::Notation;

/// What a spreadsheet writes for a cell that has no value. It begins a comment, as any `#` does.
const CELL_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

const DELIMITERS: [char; 3] = [',', ';', '\t'];

pub(super) struct Line {
    /// With nothing between them, and not yet checked.
    pub(super) moves: String,
    /// Present if both readings give a legal game: the one that was taken, and words for it.
    pub(super) doubt: Option<(Reading, String)>,
}

/// What a line was taken for, where it could be something else.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// These two are for the second of two fields.
    Score,
    Moves,
    /// A short first field, which could be the number of the row.
    FirstMoves,
    /// An empty first cell, which could be a move that is missing.
    Margin,
}

impl Line {
    /// `None` if it holds nothing but filler and a comment.
    pub(super) fn read(text: &str, notation: Notation) -> Option<Result<Self, String>> {
        let fields = fields(text);
        let (first, mut line) = (fields.first()?, Self::of(&fields, notation));
        let is_joined = line.moves.len() > first.len();
        if is_joined && notation.parse(&line.moves).is_ok() {
            if let Err(cause) = check_cells(text) {
                return Some(Err(cause));
            }
            if first.len() < fields[1].len() && line.doubt.is_none() {
                line.doubt = Some(first_moves(first));
            }
            if text.trim_start_matches([' ', '"']).starts_with(DELIMITERS) {
                let words = "took the empty first cell for a margin, and not for a missing move, \
                             here and in lines like it";
                line.doubt.get_or_insert((Reading::Margin, words.into()));
            }
        }
        Some(Ok(line))
    }

    fn of(fields: &[&str], notation: Notation) -> Self {
        let joined = fields.concat();
        let [first, second] = fields[..] else { return Self { moves: joined, doubt: None } };
        let could_be_moves = notation.parse(&joined).is_ok();
        let most = greatest_score(notation.rules);
        let could_be_score = second.parse().is_ok_and(|score: i16| (-most..=most).contains(&score));
        // One move and then another, as in `4, 3`, is a list. Only PopOut has a score such as 181.
        let is_list = first.len() == 1 && could_be_moves && second.parse::<i16>().ok() < Some(100);
        if could_be_score && !is_list {
            let words = format!(
                "took {second} for a score, here and in lines like it. If it is moves, write {joined}"
            );
            Self { moves: first.into(), doubt: could_be_moves.then_some((Reading::Score, words)) }
        } else {
            let words = format!(
                "took {second} for more moves and not for a score, here and in lines like it"
            );
            let looks_like_score = could_be_moves && second.len() <= 2;
            Self { moves: joined, doubt: looks_like_score.then_some((Reading::Moves, words)) }
        }
    }
}

fn first_moves(field: &str) -> (Reading, String) {
    let words = format!(
        "took {field} for moves, here and in lines like it. If it numbers the row, remove it"
    );
    (Reading::FirstMoves, words)
}

/// Moves that are spread over cells must fill them evenly. Otherwise one is missing, or a cell is
/// something else, such as the number of the row.
pub(super) fn check_cells(text: &str) -> Result<(), String> {
    let row = text.split('#').next().unwrap_or_default().trim_matches(is_filler);
    let Some(delimiter) = DELIMITERS.into_iter().find(|&it| row.contains(it)) else {
        return Ok(());
    };
    let cells = Vec::from_iter(row.split(delimiter).map(|cell| fields(cell).concat()));
    if let Some(gap) = cells.iter().position(String::is_empty) {
        return Err(format!(
            "the cell after {} is empty, so a move may be missing",
            cells[gap - 1]
        ));
    }
    let [first, second, rest @ ..] = &cells[..] else { return Ok(()) };
    let are_single = fields(row).iter().all(|it| it.len() == 1);
    let is_like = |cell: &String| cell.len() == first.len();
    // A list may end in a short group that is no score, and single moves be parted in many ways.
    let is_even = match rest.split_last() {
        None => is_like(second) || (3..first.len()).contains(&second.len()),
        Some(_) if are_single => is_like(second),
        Some((last, middle)) => {
            is_like(second) && middle.iter().all(is_like) && last.len() <= first.len()
        }
    };
    is_even.then_some(()).ok_or_else(|| {
        format!(
            "its cells are of unlike lengths, so not all may be moves. If {first} numbers the row, \
             remove it. If all are moves, write {}",
            cells.concat()
        )
    })
}

/// No score is further from 0.
fn greatest_score(rules: Rules) -> i16 {
    if rules.pop_out() { 201 } else { rules.size().cells().div_ceil(2) as i16 }
}

pub(super) fn fields(text: &str) -> Vec<&str> {
    let without_comment = text.split('#').next().unwrap_or_default();
    without_comment.split(is_filler).filter(|field| !field.is_empty()).collect()
}

/// The spreadsheet's error that begins the line's comment, if there may be moves after it.
pub(super) fn cell_error_before_digits(text: &str) -> Option<&'static str> {
    let comment = &text[text.find('#')?..];
    let has_digit = |rest: &str| rest.bytes().any(|it| it.is_ascii_digit());
    CELL_ERRORS.into_iter().find(|error| comment.strip_prefix(error).is_some_and(has_digit))
}

pub(super) fn is_filler(character: char) -> bool {
    // A byte-order mark can begin any line of files that were joined. Old DOS files end in Ctrl-Z.
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\u{feff}' | '\u{1a}')
}
