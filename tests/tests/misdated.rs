//! Stores that were made under a wrong date. The dates in them are what such a machine leaves.

use std::time::{SystemTime, UNIX_EPOCH};

use connect4_tests::{WIN, eventually};
use serde_json::json;

use crate::events::Event;
use crate::players::{Rig, on_both_stores};

const DAY: i64 = 86_400;
const YEAR: i64 = 365 * DAY;
const KEEP_A_DAY: [&str; 2] = ["--keep-games-days", "1"];
/// What expires, and by which column.
const DATED: [(&str, &str); 3] =
    [("rooms", "expires_at"), ("games", "ended_at"), ("events", "changed_at")];

on_both_stores!(
    what_was_made_ten_years_ahead_expires KEEP_A_DAY,
    what_was_made_in_1972_expires KEEP_A_DAY,
    a_calendar_from_1972_starts_again_no_later_than_the_rooms_bear_out KEEP_A_DAY,
    a_server_that_runs_once_a_week_deletes_a_week_late_at_most ["--keep-games-days", "6"],
    a_date_that_jumps_once_or_by_seasons_deletes_nothing KEEP_A_DAY,
);

async fn what_was_made_ten_years_ahead_expires(rig: Rig) {
    expires_after_a_whole_lifetime(rig, 10 * YEAR).await;
}

async fn what_was_made_in_1972_expires(rig: Rig) {
    expires_after_a_whole_lifetime(rig, 2 * YEAR - now()).await;
}

async fn expires_after_a_whole_lifetime(mut rig: Rig, error: i64) {
    fill(&mut rig).await;
    shift(&mut rig, error);
    rig.change(&format!("service_clock SET calendar = calendar + {error}000000"));
    let corrected_at = now();
    rig.kill_and_restart();
    for (table, column, ahead) in [
        ("service_clock", "calendar / 1000000", 0),
        ("games", "ended_at", 0),
        ("events", "changed_at", 0),
        ("rooms", "expires_at", 90 * DAY),
    ] {
        let (from, to) = (corrected_at + ahead, corrected_at + ahead + DAY);
        let right = format!("{table} WHERE {column} BETWEEN {from} AND {to}");
        eventually(&right, async || rig.query(&["count(*)"], &right) == ["1"]).await;
    }

    shift(&mut rig, -91 * DAY);
    rig.kill_and_restart();
    for (table, _) in DATED {
        eventually(table, async || rig.query(&["count(*)"], table) == ["0"]).await;
    }
}

async fn a_calendar_from_1972_starts_again_no_later_than_the_rooms_bear_out(mut rig: Rig) {
    fill(&mut rig).await;
    // The game has only just been played, and then the machine's date has jumped by 40 days.
    shift(&mut rig, -40 * DAY);
    rig.change("service_clock SET calendar = 0");
    rig.kill_and_restart();
    let calendar =
        || rig.query(&["calendar / 1000000"], "service_clock")[0].parse::<i64>().unwrap();
    eventually("the calendar has started again", async || calendar() > now() - 41 * DAY).await;
    assert!(calendar() < now() - 39 * DAY);
}

async fn a_server_that_runs_once_a_week_deletes_a_week_late_at_most(mut rig: Rig) {
    fill(&mut rig).await;
    assert_eq!(calendar_lag_after_a_stop(&mut rig, 7 * DAY), 7);
    for _ in 0..3 {
        assert_eq!(calendar_lag_after_a_stop(&mut rig, 7 * DAY), 7);
        eventually("the game goes", async || rig.query(&["count(*)"], "games") == ["0"]).await;
    }
}

async fn a_date_that_jumps_once_or_by_seasons_deletes_nothing(mut rig: Rig) {
    fill(&mut rig).await;
    for (jump, lag) in [(8 * DAY, 8), (0, 8), (0, 8), (101 * DAY, 109), (200 * DAY, 309)] {
        assert_eq!(calendar_lag_after_a_stop(&mut rig, jump), lag);
    }
    assert_eq!(rig.query(&["count(*)"], "games"), ["1"]);
}

/// Starts again with the machine's date so much later. Gives the days that the calendar is behind.
fn calendar_lag_after_a_stop(rig: &mut Rig, seconds: i64) -> i64 {
    shift(rig, -seconds);
    let micros = format!("{seconds}000000");
    let stop =
        if rig.is_on_postgres() { format!("interval '{seconds} s'") } else { micros.clone() };
    rig.change(&format!(
        "service_clock SET calendar = calendar - {micros}, beat_at = beat_at - {stop}"
    ));
    rig.kill_and_restart();
    let calendar: i64 = rig.query(&["calendar / 1000000"], "service_clock")[0].parse().unwrap();
    (now() - calendar + DAY / 2) / DAY
}

/// A room, its game and an event, all of them in their tables.
async fn fill(rig: &mut Rig) {
    let [server, _] = rig.nodes();
    server.table(json!({})).await.play(WIN).await;
    Event::create(server, json!({})).await;
    rig.kill_and_restart();
}

/// Stops the servers first, or a sweep could find only some of the dates moved.
fn shift(rig: &mut Rig, seconds: i64) {
    rig.kill();
    for (table, column) in DATED {
        rig.change(&format!("{table} SET {column} = {column} + {seconds}"));
    }
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs().cast_signed()
}
