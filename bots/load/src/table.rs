//! One of the games that a run keeps going, through room after room.

use std::sync::Arc;

use fastrand::Rng;

use crate::people::{Couple, Matches};
use crate::replica::Replica;
use crate::room::Room;
use crate::shared::Shared;
use crate::shift::Shift;
use crate::{seating, steady};

/// Plays to the end of the run. The sockets are handed back open, since closing them would load
/// the server while other games' last moves are being timed.
pub(crate) async fn keep_playing(
    shared: Arc<Shared>,
    table: u32,
    mut rng: Rng,
    matches: Arc<Matches>,
) -> Option<Box<Room>> {
    let (options, scripts) = (&shared.options, &shared.run.scripts);
    // Games start evenly spread over the file, so that a short run covers as much as it can.
    let mut script = table as usize * scripts.len().div_ceil(options.games as usize);
    // What only people need is boxed, so that a plain run's sockets cost less memory.
    let new_couple = || Box::new(Couple::new(&shared, table, rng.fork(), matches));
    let mut couple = options.has_people().then(new_couple);
    let mut first = table < options.games_to_set_up();
    let last_room = loop {
        let opening = Box::pin(async {
            let shift = match couple.as_deref().and_then(Couple::unfinished_shift) {
                _ if first => Shift::first(&shared, table).await,
                None => Shift::next(&shared, table).await,
                unfinished => unfinished,
            };
            let Some(shift) = shift else { return Ok(None) };
            let replica = Replica::new(options.rules(), rng.fork(), scripts.clone(), script);
            let seating = match &mut couple {
                Some(couple) => couple.meet(first).await?,
                None => Some(seating::invite(&shared, table, options.clock, None).await?),
            };
            let Some(seating) = seating else { return Ok(None) };
            let room = Room::open(&shared, table, seating, replica, &mut rng).await?;
            Ok(Some((Box::new(room), shift)))
        });
        let (mut room, shift) = match opening.await {
            Ok(Some(opened)) => opened,
            Ok(None) => break None,
            Err(fault) if first => {
                shared.fail_set_up(fault);
                break None;
            }
            Err(fault) => {
                shared.fail_and_rest(fault).await;
                continue;
            }
        };
        let played = match &mut couple {
            Some(couple) => Box::pin(couple.play(&mut room, shift, first)).await,
            None => steady::play(&shared, table, &mut rng, &mut room, shift, first).await,
        };
        first = false;
        match if played.is_ok() { room.finish().await } else { played } {
            Ok(()) if shared.is_over() => break Some(room),
            Ok(()) => {
                script += room.pair.replica.number as usize;
                couple.iter_mut().for_each(|couple| couple.part(&mut room.pair, shift));
            }
            Err(fault) => shared.fail_and_rest(room.abandon(fault)).await,
        }
    };
    if let Some(couple) = &mut couple {
        couple.stop_seeking().await;
    }
    last_room
}
