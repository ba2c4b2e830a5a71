//! One line: its moves, which may be spaced out or followed by a score.

use clap::Args;
use connect4_protocol::{Column, Game};

/// A line's game, or why it has none.
pub type Entry = Result<Game, String>;

/// What a spreadsheet writes for a cell that has no value. It begins a comment, as any `#` does.
const CELL_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

/// What the leftmost column is called.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Numbering {
    /// The file's columns are 0 to 6, as on Kaggle, and not 1 to 7
    #[arg(long)]
    pub(super) zero_based: bool,
}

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
    pub(super) fn read(text: &str, numbering: Numbering) -> Option<Self> {
        let fields = fields(text);
        let joined = fields.concat();
        let [first, second] = fields[..] else {
            return (!joined.is_empty()).then_some(Self { moves: joined, doubt: None });
        };
        let could_be_moves = numbering.parse(&joined).is_ok();
        let could_be_score = second.parse().is_ok_and(|score: i8| (-21..=21).contains(&score));
        // One move and then another, as in `4, 3`, is a list.
        let is_list = first.len() == 1 && could_be_moves;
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

    /// Whether it makes sense only with columns that count from 0, and they are said not to.
    pub(super) fn needs_zero(&self, numbering: Numbering) -> bool {
        !numbering.zero_based
            && self.moves.contains('0')
            && Numbering { zero_based: true }.parse(&self.moves).is_ok()
    }
}

impl Numbering {
    pub(super) fn parse(self, moves: &str) -> Entry {
        let (first, mut game) = (self.first(), Game::default());
        for (number, found) in (1..).zip(moves.chars()) {
            let index = found.to_digit(10).and_then(|digit| digit.checked_sub(first.into()));
            let Some(&column) = index.and_then(|index| Column::ALL.get(index as usize)) else {
                let last = first + 6;
                let hint = match found {
                    '\0' => "; this looks like UTF-16 with no byte-order mark, so save it as UTF-8",
                    _ if number == 1 && found.is_alphabetic() => "; put # before a heading",
                    _ => "",
                };
                return Err(format!(
                    "move {number} is {found:?}, not a column from {first} to {last}{hint}"
                ));
            };
            let is_over = game.board().is_over();
            game.play(column).map_err(|reason| match is_over {
                true => format!("move {number} is illegal: {reason}"),
                false => format!("move {number} is illegal: column {found} is full"),
            })?;
        }
        Ok(game)
    }

    /// The game as a file with this numbering has it.
    pub fn write(self, game: &Game) -> String {
        game.moves()
            .map(|it| it.column())
            .map(|column| char::from(b'0' + self.first() + column.number() - 1))
            .collect()
    }

    fn first(self) -> u8 {
        u8::from(!self.zero_based)
    }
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

fn is_filler(character: char) -> bool {
    // A byte-order mark can begin any line of files that were joined. Old DOS files end in Ctrl-Z.
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\u{feff}' | '\u{1a}')
}
