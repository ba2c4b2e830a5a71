//! Moves as characters: a column's digit for a drop, and a letter for a pop.

use clap::Args;
use connect4_protocol::{Column, Game, IllegalMove, Move, Rules};

/// A line's game, or why it has none.
pub type Entry = Result<Game, String>;

/// Stands for no moves, since a blank line is passed over.
const EMPTY_BOARD: &str = "-";

/// What the leftmost column is called.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Numbering {
    /// The file's columns count from 0, as on Kaggle, and not from 1
    #[arg(long)]
    pub(super) zero_based: bool,
}

/// How moves are written, and what they are played by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notation {
    pub numbering: Numbering,
    pub rules: Rules,
}

impl Notation {
    pub(super) fn parse(self, moves: &str) -> Entry {
        let mut game = Game::new(self.rules);
        for (number, found) in (1..).zip(moves.chars()).filter(|_| moves != EMPTY_BOARD) {
            // No game begins with a pop, so a word is more likely than a wrong move.
            let is_word = number == 1 && moves.chars().any(|it| it.is_alphabetic() && it > 'i');
            let chosen = self.read(found).filter(|it| !(is_word && it.is_pop()));
            let chosen = chosen.ok_or_else(|| self.no_move(number, found))?;
            game.play(chosen).map_err(|why| self.illegal(number, chosen, why))?;
        }
        Ok(game)
    }

    /// The game as a file in this notation has it.
    pub fn write(self, game: &Game) -> String {
        let symbol = |chosen: Move| match chosen {
            Move::Drop(column) => self.digit(column.number()),
            Move::Pop(_) => chosen.symbol(),
        };
        if game.ply() == 0 { EMPTY_BOARD.into() } else { game.moves().map(symbol).collect() }
    }

    /// Whether `moves` make sense only with columns that count from 0, and they are said not to.
    pub(super) fn needs_zero(self, moves: &str) -> bool {
        let from_zero = Self { numbering: Numbering { zero_based: true }, ..self };
        !self.numbering.zero_based && moves.contains('0') && from_zero.parse(moves).is_ok()
    }

    pub(super) fn last_digit(self) -> char {
        self.digit(self.rules.size().columns())
    }

    fn digit(self, column: u8) -> char {
        char::from(b'0' + column - u8::from(self.numbering.zero_based))
    }

    /// On the widest board.
    fn read(self, symbol: char) -> Option<Move> {
        let Some(digit) = symbol.to_digit(10) else { return Move::from_symbol(symbol) };
        Column::new(i64::from(digit) + i64::from(self.numbering.zero_based)).map(Move::Drop)
    }

    fn no_move(self, number: usize, found: char) -> String {
        let (first, last) = (self.digit(1), self.last_digit());
        let last_pop = char::from(b'a' + self.rules.size().columns() - 1);
        let pops = match self.rules.pop_out() {
            true => format!(" or a pop from a to {last_pop}"),
            false => String::new(),
        };
        let hint = match found {
            '\0' => "; this looks like UTF-16 with no byte-order mark, so save it as UTF-8",
            _ if number == 1 && found.is_alphabetic() => "; put # before a heading",
            _ if self.read(found).is_some() => "; for a wider board, give --board",
            _ => "",
        };
        format!("move {number} is {found:?}, not a column from {first} to {last}{pops}{hint}")
    }

    fn illegal(self, number: usize, chosen: Move, why: IllegalMove) -> String {
        let (column, pop) = (self.digit(chosen.column().number()), chosen.symbol());
        let why = match why {
            IllegalMove::NoSuchColumn(..) => {
                return self.no_move(number, if chosen.is_pop() { pop } else { column });
            }
            IllegalMove::NotPopOut => format!("{pop:?} is a pop, which needs --pop-out"),
            IllegalMove::ColumnFull(_) => format!("column {column} is full"),
            IllegalMove::NotOwnDisc(_) => {
                format!("{pop:?} pops column {column}, where the mover has no disc at the bottom")
            }
            IllegalMove::GameOver => why.to_string(),
        };
        format!("move {number} is illegal: {why}")
    }
}
