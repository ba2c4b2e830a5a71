//! Answers for the opening of the ordinary game, where searching is slow.

mod layout;

use std::sync::LazyLock;

use connect4_protocol::{Board, Size};

pub(crate) use layout::key;

/// The exact score of every position of up to eight discs.
pub const SCORE_BOOK: &[u8] = include_bytes!("../../books/scores.bin");
/// The best moves wherever the perfect level can be on move with up to eleven discs played.
pub const MOVE_BOOK: &[u8] = include_bytes!("../../books/moves.bin");

/// Why some bytes are not a book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadBook {
    /// The header is not that of either book.
    #[error("not an opening book of this version")]
    Unknown,
    /// The entries do not fit the positions.
    #[error("the opening book is cut short or damaged")]
    Damaged,
}

/// The books that an engine has.
#[derive(Default)]
pub(crate) struct Books {
    scores: Book,
    moves: Book,
}

enum Book {
    Loaded(Entries),
    Embedded(&'static LazyLock<Entries>),
}

/// Sorted numbers, each a position's key followed by its byte.
type Entries = Vec<u64>;

impl Books {
    pub(crate) fn embedded() -> Self {
        fn unpack(book: &[u8]) -> Entries {
            read(book).expect("the tests read the embedded books")
        }
        static SCORES: LazyLock<Entries> = LazyLock::new(|| unpack(SCORE_BOOK));
        static MOVES: LazyLock<Entries> = LazyLock::new(|| unpack(MOVE_BOOK));
        Self { scores: Book::Embedded(&SCORES), moves: Book::Embedded(&MOVES) }
    }

    pub(crate) fn load(&mut self, bytes: &[u8]) -> Result<(), BadBook> {
        let is_scores = bytes.starts_with(layout::SCORES_HEADER);
        let book = if is_scores { &mut self.scores } else { &mut self.moves };
        *book = Book::Loaded(read(bytes)?);
        Ok(())
    }

    pub(crate) fn score(&self, board: Board) -> Option<i8> {
        self.scores.get(board).map(u8::cast_signed)
    }

    /// A bit for each best column.
    pub(crate) fn best_moves(&self, board: Board) -> Option<u8> {
        self.moves.get(board).map(|columns| layout::orient(board, columns))
    }
}

impl Book {
    fn get(&self, board: Board) -> Option<u8> {
        if board.size() != Size::CLASSIC || board.pop_out() {
            return None;
        }
        let entries = match self {
            Self::Loaded(entries) => entries,
            Self::Embedded(entries) => &***entries,
        };
        let index = entries.binary_search_by_key(&layout::key(board), |entry| entry >> 8).ok()?;
        Some(entries[index] as u8)
    }
}

impl Default for Book {
    fn default() -> Self {
        Self::Loaded(Entries::new())
    }
}

fn read(book: &[u8]) -> Result<Entries, BadBook> {
    let scores = book.strip_prefix(layout::SCORES_HEADER);
    let bytes = scores.or(book.strip_prefix(layout::MOVES_HEADER)).ok_or(BadBook::Unknown)?;
    let mut entries = Entries::with_capacity(bytes.len());
    let mut positions = 0;
    let mut next = |board| {
        positions += 1;
        let Some(&byte) = bytes.get(positions - 1) else { return 0 };
        entries.push(layout::key(board) << 8 | u64::from(byte));
        byte
    };
    match scores {
        Some(_) => layout::walk_scores(|board| _ = next(board)),
        None => layout::walk_moves(|board| layout::orient(board, next(board))),
    }
    if positions != bytes.len() {
        return Err(BadBook::Damaged);
    }
    entries.sort();
    Ok(entries)
}
