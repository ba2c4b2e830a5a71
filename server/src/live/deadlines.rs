//! Acts on deadlines, in rooms that are in memory and in those that are not.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorCode, RoomCode};
use dashmap::DashSet;
use tokio::time::sleep;

use super::health::within;
use super::{Rooms, in_time};

const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
const HORIZON: Duration = Duration::from_secs(2);
/// Service time can stand or jump, so no sleep is trusted for longer than this.
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
/// Ending a game takes several round trips to the store. With only a command's time for them, a
/// store that is slow but counts as healthy would never end one.
const TIME_TO_ACT: Duration = Duration::from_secs(20);
/// A damaged room stays due, and trying it more often would fill the log.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(5);

/// A room in memory sets its own alarm. This sets those of the others, from the store.
pub(super) async fn keep_finding(rooms: Rooms) {
    let context = rooms.context();
    loop {
        let due = context.store.due(context.clock.now() + HORIZON);
        for (code, time) in in_time(context.health.ask(due)).await.unwrap_or_default() {
            context.alarms.set(time, code);
        }
        sleep(SEARCH_INTERVAL).await;
    }
}

pub(super) async fn keep_ringing(rooms: Rooms) {
    let (context, resting) = (rooms.context(), Arc::new(DashSet::new()));
    loop {
        let (now, is_running) = context.clock.read();
        if !is_running {
            sleep(LONGEST_SLEEP).await;
            continue;
        }
        while let Some(code) = context.alarms.take_due(now) {
            if !resting.contains(&code) {
                tokio::spawn(ring(rooms.clone(), code, Arc::clone(&resting)));
            }
        }
        context.alarms.wait(now, LONGEST_SLEEP).await;
    }
}

async fn ring(rooms: Rooms, code: RoomCode, resting: Arc<DashSet<RoomCode>>) {
    let act = async {
        let room = match rooms.get(code) {
            Some(room) => room,
            None => rooms.open(code).await?,
        };
        room.act_on_time().await
    };
    if within(TIME_TO_ACT, act).await.is_err_and(|error| error.code != ErrorCode::NoRoom) {
        let context = rooms.context();
        if context.health.is_up() {
            resting.insert(code);
            sleep(REST_AFTER_FAILURE).await;
            resting.remove(&code);
        }
        context.alarms.set(context.clock.now(), code);
    }
}
