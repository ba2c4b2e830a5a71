//! One line: its moves, which may be spaced out or followed by a score.

use connect4_protocol::Rules;

use super::notation::Notation;

/// What a spreadsheet writes for a cell that has no value. It begins a comment, as any `#` does.
const CELL_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

pub(super) struct Line {
    /// With nothing between them, and not yet checked.
    pub(super) moves: String,
    /// Present if both readings give a legal game: the one that was taken, and words for it.
    pub(super) doubt: Option<(Reading, String)>,
}

/// What the second of two fields is taken for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Score,
    Moves,
}

impl Line {
    /// `None` if it holds nothing but filler and a comment.
    pub(super) fn read(text: &str, notation: Notation) -> Option<Self> {
        let fields = fields(text);
        let joined = fields.concat();
        let [first, second] = fields[..] else {
            return (!joined.is_empty()).then_some(Self { moves: joined, doubt: None });
        };
        let could_be_moves = notation.parse(&joined).is_ok();
        let most = greatest_score(notation.rules);
        let could_be_score = second.parse().is_ok_and(|score: i16| (-most..=most).contains(&score));
        // One move and then another, as in `4, 3`, is a list. Only PopOut has a score such as 181.
        let is_list = first.len() == 1 && could_be_moves && second.parse::<i16>().ok() < Some(100);
        Some(if could_be_score && !is_list {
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
        })
    }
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
