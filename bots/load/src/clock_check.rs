//! Shows that the server's clocks run. A quick turn may be put down to lag, so a timed run with
//! little thinking would otherwise pass on clocks that stand still.

use std::sync::Arc;

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::TimeControl;
use fastrand::Rng;

use crate::pair::Pair;
use crate::replica::Replica;
use crate::seating;
use crate::shared::Shared;

/// A lost increment then looks unlike any turn of the check.
const INCREMENT_S: u32 = 5;
/// Several times what the check takes, in case a game ends early or an outage excuses a turn.
const MOST_STEPS: usize = 20;

/// Plays slowly in a room of its own until each seat has been charged for a turn. Gives the
/// number of moves that this took.
pub(crate) async fn run(shared: &Arc<Shared>) -> Result<usize, Fault> {
    let Shared { options, run, .. } = &**shared;
    let initial_s = (600 + 10 * run.server.max_lag.as_secs()).min(10_800) as u32;
    let clock = TimeControl::new(initial_s, INCREMENT_S).ok();
    let seating = seating::invite(shared, 0, clock, None).await?;
    let replica = Replica::new(options.rules(), Rng::with_seed(options.seed), Arc::default(), 0);
    let mut pair = Pair::new(shared.clone(), seating, replica)?;
    let place = format!("the check of the clocks in room {}", pair.terms.room);
    play(&mut pair).await.map_err(|fault| fault.at(place))?;
    Ok(pair.replica.game.ply() - pair.replica.game.opening())
}

async fn play(pair: &mut Pair) -> Result<(), Fault> {
    pair.settle().await?;
    let terms = pair.terms.clone();
    for clocks in terms.clocks.iter().cycle().take(MOST_STEPS) {
        if clocks.has_charged_both() {
            return Ok(());
        }
        if pair.latest.clock.is_some_and(|clock| clock.running.is_some()) {
            pair.during(tokio::time::sleep(clocks.telling_turn())).await?;
        }
        if let Some((sender, frame)) = pair.replica.advance() {
            pair.send(sender, frame).await?;
        }
    }
    Err(Fault::new(Cause::WrongClock, format!("a seat was not charged in {MOST_STEPS} moves")))
}
