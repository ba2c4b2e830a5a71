use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZero;
use std::ops::Not;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::openings;
use crate::{Board, IllegalMove, Move, Rules, Seat, Start};

/// Rules, a legal sequence of moves and the board that it leads to.
///
/// As text it is the moves alone, such as `4453`, which [`str::parse`] reads by the ordinary rules.
/// In JSON it is the fields `moves`, `rules`, `opening` and `swapped` of whatever holds it.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Written<'static>")]
#[schemars(with = "Written<'static>")]
pub struct Game {
    board: Board,
    rules: Rules,
    ending: Option<Ending>,
    opening: u8,
    swapped: bool,
    ply: u16,
    symbols: [u8; Self::LONGEST],
}

/// A [`Game`] without the room for moves that it has not had, for whoever holds thousands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SmallGame {
    board: Board,
    rules: Rules,
    ending: Option<Ending>,
    opening: u8,
    swapped: bool,
    moves: Arc<str>,
}

/// How the moves alone have ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// This seat has four in a row.
    Four(Seat),
    /// The board is full, and the rules have no pops.
    Full,
    /// The same board has come up for the third time, with the same side to move.
    Repetition,
    /// [`Game::LONGEST`] moves have been made.
    Length,
}

/// Why a text is not a game. Moves are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseGameError {
    /// A character stands for no move on this board.
    #[error("move {number} is {found:?}, not a column from 1 to {columns}")]
    NotAColumn {
        /// Which move.
        number: usize,
        /// The character in its place.
        found: char,
        /// How many columns the board has.
        columns: u8,
    },
    /// The rules forbid a move.
    #[error("move {number} is illegal: {reason}")]
    Illegal {
        /// Which move.
        number: usize,
        /// The rule it breaks.
        reason: IllegalMove,
    },
    /// It has an opening or a swap that its rules and moves do not allow.
    #[error("the opening or the swap does not fit the rules")]
    Start,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Written<'a> {
    /// The moves, one character each: a column's digit for a drop, and `a` to `i` for a pop.
    #[schemars(regex(pattern = "^[1-9a-i]{0,400}$"))]
    moves: Cow<'a, str>,
    /// Absent under the ordinary rules.
    #[serde(default, skip_serializing_if = "Rules::is_default")]
    rules: Rules,
    /// After a balanced start, how many of the moves were there from the beginning.
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<NonZero<u8>>,
    /// Whether the players changed seats after the first disc.
    #[serde(default, skip_serializing_if = "Not::not")]
    swapped: bool,
}

impl Game {
    /// A PopOut game is a tie after this many moves.
    pub const LONGEST: usize = 400;

    /// A game on an empty board.
    pub const fn new(rules: Rules) -> Self {
        let (board, symbols) = (Board::new(rules), [0; Self::LONGEST]);
        Self { board, rules, ending: None, opening: 0, swapped: false, ply: 0, symbols }
    }

    /// A game as its rules begin it. If the start is balanced, any `number` picks an opening, and
    /// the next number picks another.
    pub fn begin(rules: Rules, number: u64) -> Self {
        let mut game = Self::new(rules);
        if rules.start() == Start::Balanced {
            let moves = openings::numbered(number).filter_map(Move::from_symbol);
            game.opening = moves.map_while(|chosen| game.play(chosen).ok()).count() as u8;
        }
        game
    }

    /// Plays `moves` from an empty board.
    pub fn parse(rules: Rules, moves: &str) -> Result<Self, ParseGameError> {
        let (mut game, columns) = (Self::new(rules), rules.size().columns());
        for (number, found) in (1..).zip(moves.chars()) {
            let is_a_move = |it: &Move| it.is_pop() || it.column().number() <= columns;
            let chosen = Move::from_symbol(found).filter(is_a_move);
            let chosen = chosen.ok_or(ParseGameError::NotAColumn { number, found, columns })?;
            game.play(chosen).map_err(|reason| ParseGameError::Illegal { number, reason })?;
        }
        Ok(game)
    }

    /// The same moves, with what they do not show of how the game began.
    pub fn begun_with(self, opening: u8, swapped: bool) -> Result<Self, ParseGameError> {
        let fits = match self.rules.start() {
            Start::Empty => opening == 0 && !swapped,
            Start::Swap => opening == 0 && self.ply >= u16::from(swapped),
            Start::Balanced => self.ply >= u16::from(opening) && !swapped,
        };
        fits.then_some(Self { opening, swapped, ..self }).ok_or(ParseGameError::Start)
    }

    /// Makes a move for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, chosen: impl Into<Move>) -> Result<(), IllegalMove> {
        let chosen = chosen.into();
        if self.is_over() {
            return Err(IllegalMove::GameOver);
        }
        self.board = self.board.play(chosen)?;
        self.symbols[self.ply()] = chosen.symbol() as u8;
        self.ply += 1;
        self.ending = self.find_ending();
        Ok(())
    }

    /// Whether seat 2 may now change seats instead of moving.
    pub fn can_swap(&self) -> bool {
        self.rules.start() == Start::Swap && self.ply == 1 && !self.swapped
    }

    /// The game once its players have changed seats, if they may. The board stays as it is.
    pub fn after_swap(self) -> Option<Self> {
        self.can_swap().then_some(Self { swapped: true, ..self })
    }

    /// The game as it was after `ply` moves, if it has had so many.
    pub fn at(&self, ply: usize) -> Option<Self> {
        let mut game = *self;
        for last in self.as_str().get(ply..)?.chars().rev().filter_map(Move::from_symbol) {
            (game.board, game.ply, game.ending) = (game.board.before(last), game.ply - 1, None);
        }
        let opening = if ply < self.opening() { ply as u8 } else { self.opening };
        Some(Self { opening, swapped: self.swapped && ply > 0, ..game })
    }

    /// The game before the last move of `seat`, if it has one that is its own. An opening's discs are
    /// nobody's, and nor is a disc that has changed hands.
    pub fn before_last_move_of(&self, seat: Seat) -> Option<Self> {
        let ply = self.ply().checked_sub(if self.board.turn() == seat { 2 } else { 1 })?;
        self.at(ply).filter(|_| ply >= self.opening() + usize::from(self.swapped))
    }

    /// Whether the side to move may end the game as a tie, since it could only pop.
    pub fn can_call_tie(&self) -> bool {
        !self.is_over() && self.board.is_full()
    }

    /// What it is played by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The current position.
    pub fn board(&self) -> Board {
        self.board
    }

    /// How many moves it has, with those of any opening.
    pub fn ply(&self) -> usize {
        self.ply.into()
    }

    /// How many of them were there from the beginning.
    pub fn opening(&self) -> usize {
        self.opening.into()
    }

    /// Whether its players have changed seats.
    pub fn is_swapped(&self) -> bool {
        self.swapped
    }

    /// Whether two moves have followed any opening.
    pub fn both_have_moved(&self) -> bool {
        self.ply() >= self.opening() + 2
    }

    /// How the moves have ended it, if they have.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Whether they have.
    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    /// The moves, in order.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + '_ {
        self.as_str().chars().filter_map(Move::from_symbol)
    }

    /// The moves, one character each.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.symbols[..self.ply()]).unwrap_or_default()
    }

    /// The positions before this one, back to the empty board.
    pub fn earlier_boards(&self) -> impl Iterator<Item = Board> + '_ {
        self.moves().rev().scan(self.board, |board, last| {
            *board = board.before(last);
            Some(*board)
        })
    }

    fn find_ending(&self) -> Option<Ending> {
        let repeats = || self.earlier_boards().filter(|&it| it == self.board).nth(1).is_some();
        if self.board.is_over() {
            Some(self.board.winner().map_or(Ending::Full, Ending::Four))
        } else if self.rules.pop_out() && repeats() {
            Some(Ending::Repetition)
        } else {
            (self.ply() == Self::LONGEST).then_some(Ending::Length)
        }
    }

    /// All else follows from these.
    fn essence(&self) -> (&str, Rules, u8, bool) {
        (self.as_str(), self.rules, self.opening, self.swapped)
    }
}

impl SmallGame {
    /// The game itself.
    pub fn whole(&self) -> Game {
        let &Self { board, rules, ending, opening, swapped, ref moves } = self;
        let (mut symbols, ply) = ([0; Game::LONGEST], moves.len() as u16);
        symbols[..moves.len()].copy_from_slice(moves.as_bytes());
        Game { board, rules, ending, opening, swapped, ply, symbols }
    }

    /// As [`Game::ply`].
    pub fn ply(&self) -> usize {
        self.moves.len()
    }

    /// As [`Game::board`].
    pub fn board(&self) -> Board {
        self.board
    }

    /// As [`Game::both_have_moved`].
    pub fn both_have_moved(&self) -> bool {
        self.ply() >= usize::from(self.opening) + 2
    }

    /// The moves, one character each.
    pub fn as_str(&self) -> &str {
        &self.moves
    }
}

impl From<Game> for SmallGame {
    fn from(game: Game) -> Self {
        let Game { board, rules, ending, opening, swapped, .. } = game;
        Self { board, rules, ending, opening, swapped, moves: game.as_str().into() }
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Rules::default())
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.essence() == other.essence()
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.essence().hash(hasher);
    }
}

impl FromStr for Game {
    type Err = ParseGameError;

    fn from_str(moves: &str) -> Result<Self, Self::Err> {
        Self::parse(Rules::default(), moves)
    }
}

impl TryFrom<Written<'_>> for Game {
    type Error = ParseGameError;

    fn try_from(written: Written<'_>) -> Result<Self, Self::Error> {
        let opening = written.opening.map_or(0, NonZero::get);
        Self::parse(written.rules, &written.moves)?.begun_with(opening, written.swapped)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (moves, rules, opening, swapped) = self.essence();
        Written { moves: moves.into(), rules, opening: NonZero::new(opening), swapped }
            .serialize(serializer)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.essence()).finish()
    }
}
