//! A plain run's pace: one room plays game after game, with the same time between all its moves.

use std::time::{Duration, Instant};

use connect4_bots_common::fault::Fault;
use fastrand::Rng;

use crate::room::Room;
use crate::shared::Shared;
use crate::shift::Shift;

/// How long after the end a move that was due before it may still be sent.
const GRACE: Duration = Duration::from_millis(250);

/// Plays to the end of the shift. `first` says that this room is part of the set-up.
pub(crate) async fn play(
    shared: &Shared,
    table: u32,
    rng: &mut Rng,
    room: &mut Room,
    shift: Shift,
    first: bool,
) -> Result<(), Fault> {
    let options = &shared.options;
    let offset = options.interval() * table / options.games;
    shared.ready.add_permits(first.into());
    let due = if first && options.ramp_up.is_zero() {
        let Some(start) = room.pair.during(shared.measuring_from()).await? else { return Ok(()) };
        start + offset
    } else {
        next_slot(shared.epoch + offset, options.interval())
    };
    if options.idle {
        room.pair.during(shift.sit_out(shared)).await?;
        room.step().await.map(drop)
    } else {
        keep_moving(shared, rng, room, shift, due).await
    }
}

async fn keep_moving(
    shared: &Shared,
    rng: &mut Rng,
    room: &mut Room,
    shift: Shift,
    mut due: Instant,
) -> Result<(), Fault> {
    let (options, interval) = (&shared.options, shared.options.interval());
    let mut free = Instant::now();
    loop {
        if due > free {
            room.pair.pause_until(shift.cut(shared, due)).await?;
        }
        if shift.has_ended(shared) {
            return Ok(());
        }
        let (now, window) = (Instant::now(), shared.window());
        if let Some(end) = window.end.filter(|&end| due >= end || now > end + GRACE) {
            if options.rate.is_some() && window.start.is_some() {
                shared.tally.lock().miss(end.saturating_duration_since(due), interval);
            }
            return Ok(());
        }
        room.timed_move(due, free).await?;
        while room.has_result() {
            room.step().await?;
        }
        if rng.f64() < options.churn {
            Box::pin(room.pair.drop_link(rng.bool().into(), Duration::ZERO)).await?;
        }
        free = Instant::now();
        due = if options.rate.is_some() { due } else { free } + interval;
    }
}

/// The next moment of this game's own, so that games which start late are spread evenly too.
fn next_slot(origin: Instant, interval: Duration) -> Instant {
    if interval.is_zero() {
        return Instant::now();
    }
    origin + interval.mul_f64(origin.elapsed().div_duration_f64(interval).ceil())
}
