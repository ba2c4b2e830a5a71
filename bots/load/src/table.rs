//! One of the games that a run keeps going, through room after room.

use std::sync::Arc;

use fastrand::Rng;

use crate::people::{Couple, QuickMatch};
use crate::replica::Replica;
use crate::room::Room;
use crate::shared::Shared;
use crate::{seating, steady};

/// Plays to the end of the run. The sockets are handed back open, since closing them would load
/// the server while other games' last moves are being timed.
pub(crate) async fn keep_playing(
    shared: Arc<Shared>,
    table: u32,
    mut rng: Rng,
    quick: Arc<QuickMatch>,
) -> Option<Room> {
    let (options, scripts) = (&shared.options, &shared.run.scripts);
    // Games start evenly spread over the file, so that a short run covers as much as it can.
    let mut script = table as usize * scripts.len().div_ceil(options.games as usize);
    let mut couple = options.has_people().then(|| Couple::new(&shared, table, rng.fork(), quick));
    let (mut first, mut last_room) = (true, None);
    shared.alarms.until(shared.epoch + options.ramp_up * table / options.games).await;
    while !shared.is_over() {
        let opening = Box::pin(async {
            let replica = Replica::new(options.rules(), rng.fork(), scripts.clone(), script);
            let seating = match &mut couple {
                Some(couple) => couple.meet(first).await?,
                None => Some(seating::invite(&shared, table, options.clock, None).await?),
            };
            let Some(seating) = seating else { return Ok(None) };
            Room::open(&shared, table, seating, replica, &mut rng).await.map(Some)
        });
        let mut room = match opening.await {
            Ok(Some(room)) => room,
            Ok(None) => break,
            Err(fault) if first => {
                shared.doom(fault);
                break;
            }
            Err(fault) => {
                shared.fail_and_rest(fault).await;
                continue;
            }
        };
        let played = match &mut couple {
            Some(couple) => couple.play(&mut room, first).await,
            None => steady::play(&shared, table, &mut rng, &mut room, first).await,
        };
        first = false;
        match if played.is_ok() { room.finish().await } else { played } {
            Ok(()) if shared.is_over() => last_room = Some(room),
            Ok(()) => script += room.pair.replica.number as usize,
            Err(fault) => shared.fail_and_rest(room.abandon(fault)).await,
        }
    }
    if let Some(couple) = couple {
        couple.stop_seeking().await;
    }
    last_room
}
