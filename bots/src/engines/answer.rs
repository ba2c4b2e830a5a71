//! What an engine does with its turn.

use connect4_protocol::{Column, Game, IllegalMove, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Play(Move),
    /// Under the swap rule, seat 2 takes the first disc for its own.
    Swap,
    /// On a full PopOut board, the mover ends the game.
    Tie,
}

impl Answer {
    /// Reads a program's line, and gives the position that it leads to too. The error is the rest
    /// of a sentence that quotes the line.
    pub(super) fn read(line: &str, mut game: Game) -> Result<(Self, Game), String> {
        let columns = game.rules().size().columns();
        let no_column = || format!("but the columns are 1 to {columns}");
        let symbol = line.parse().ok().and_then(Move::from_symbol);
        let chosen = match (line, line.parse(), symbol) {
            ("draw", ..) if game.can_call_tie() => return Ok((Self::Tie, game)),
            ("draw", ..) => {
                return Err("but a tie can be called only on a full PopOut board".into());
            }
            ("swap", ..) => {
                let why = "but only the first disc can be swapped, once, under the swap rule";
                return Ok((Self::Swap, game.after_swap().ok_or(why)?));
            }
            (_, Ok(number), _) => Column::new(number).ok_or_else(no_column)?.into(),
            (.., Some(pop)) => pop,
            _ => return Err("in place of a column. Print all else to standard error".into()),
        };
        game.play(chosen).map_err(|reason| match reason {
            IllegalMove::NoSuchColumn(..) if !chosen.is_pop() => no_column(),
            _ => format!("but {reason}"),
        })?;
        Ok((Self::Play(chosen), game))
    }
}
