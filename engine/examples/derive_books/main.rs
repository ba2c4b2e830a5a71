//! Derives both opening books from exact scores at twelve discs.
//! See `docs/internals/engine.md`.

#[expect(dead_code, reason = "the layout needs only a part of it")]
#[path = "../../src/bits.rs"]
mod bits;
#[path = "../../src/book/layout.rs"]
mod layout;
mod source;

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use connect4_engine::Engine;
use connect4_protocol::{Board, Column};
use source::Source;

/// One in so many of the source's scores is checked by our own search.
const CHECK_EVERY: u32 = 20_000;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [source, folder] = &arguments[..] else {
        eprintln!("usage: derive_books book_12ply_distances.dat OUTPUT_FOLDER");
        return ExitCode::from(2);
    };
    if let Err(error) = derive(source.as_ref(), folder.as_ref()) {
        eprintln!("derive_books: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn derive(source: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    let bytes = fs::read(source).map_err(|error| format!("{}: {error}", source.display()))?;
    let mut scorer = Scorer {
        source: Source::parse(&bytes)?,
        engine: Engine::new(16 << 20),
        known: HashMap::new(),
        read: 0,
        disagreements: 0,
    };
    let mut scores = layout::SCORES_HEADER.to_vec();
    layout::walk_scores(|board| scores.push(scorer.score(board).cast_unsigned()));
    let mut moves = layout::MOVES_HEADER.to_vec();
    layout::walk_moves(|board| {
        let best = scorer.best_moves(board);
        moves.push(layout::orient(board, best));
        best
    });

    let Scorer { read, disagreements, .. } = scorer;
    println!("read {read} scores, searched {} of them, {disagreements} differ", read / CHECK_EVERY);
    if disagreements > 0 {
        return Err("the source disagrees with the solver, so nothing was written".into());
    }
    for (name, book) in [("scores.bin", scores), ("moves.bin", moves)] {
        let path = folder.join(name);
        fs::write(&path, &book).map_err(|error| format!("{}: {error}", path.display()))?;
        println!("{}: {} bytes", path.display(), book.len());
    }
    Ok(())
}

/// Minimax down to the source's ply.
struct Scorer {
    source: Source,
    engine: Engine,
    known: HashMap<u64, i8>,
    read: u32,
    disagreements: u32,
}

impl Scorer {
    fn score(&mut self, board: Board) -> i8 {
        let children = || Column::ALL.into_iter().filter_map(|column| board.play(column).ok());
        if let Some(&score) = self.known.get(&layout::key(board)) {
            return score;
        }
        let score = if board.is_over() || children().any(Board::is_over) {
            self.solve(board)
        } else if board.disc_count() == source::PLY {
            self.look_up(board)
        } else {
            children().map(|child| -self.score(child)).fold(i8::MIN, i8::max)
        };
        self.known.insert(layout::key(board), score);
        score
    }

    /// A score on 7 × 6 fits a byte.
    fn solve(&mut self, board: Board) -> i8 {
        self.engine.score(board) as i8
    }

    fn look_up(&mut self, board: Board) -> i8 {
        let Some(score) = self.source.score(board) else { return self.solve(board) };
        self.read += 1;
        if self.read.is_multiple_of(CHECK_EVERY) && self.solve(board) != score {
            self.disagreements += 1;
        }
        score
    }

    fn best_moves(&mut self, board: Board) -> u8 {
        let score = self.score(board);
        Column::ALL
            .into_iter()
            .filter(|&column| board.play(column).is_ok_and(|child| -self.score(child) == score))
            .fold(0, |columns, column| columns | 1 << column.index())
    }
}
