//! The top level as a player for `bench/strength.py`.

use std::error::Error;
use std::io;
use std::time::{Duration, Instant};

use connect4_engine::{Engine, Level};
use connect4_protocol::{Game, Rules, Size};

/// Answers each line of moves on standard input with a move.
pub(crate) fn play(size: Size, time: Duration, table_bytes: usize) -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new(table_bytes);
    for line in io::stdin().lines() {
        let game = Game::parse(Rules::on(size, false), &line?)?;
        let deadline = Instant::now() + time;
        let chosen = engine.try_choose(&game, Level::Perfect, 0, || Instant::now() >= deadline)?;
        println!("{}", chosen.ok_or("the game is already over")?);
    }
    Ok(())
}
