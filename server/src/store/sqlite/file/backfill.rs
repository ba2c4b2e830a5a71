//! Filling the columns that schema 2 gives to finished games, in SQLite.

use rusqlite::{Connection, Result, params};

use crate::store::backfill::{Backfill, GAMES_AT_ONCE};
use crate::store::game_rows::{Columns, seat_number};
use crate::store::sqlite::codes::code_of;

type OldGame = (i64, u32, Vec<u8>, Option<Vec<u8>>);

pub(super) fn fill_games(connection: &Connection) -> Result<()> {
    let mut read = connection.prepare(
        "SELECT room, number, record, (SELECT record FROM rooms WHERE code = room) FROM games
         WHERE (room, number) < (?, ?) ORDER BY room DESC, number DESC LIMIT ?",
    )?;
    let mut write = connection.prepare(
        "UPDATE games SET ended_at_us = ended_at * 1000000, name_1 = ?, name_2 = ?, host_seat = ?,
            moves = ?, winner = ?, reason = ?
         WHERE room = ? AND number = ?",
    )?;
    let (mut backfill, mut before) = (Backfill::default(), (i64::MAX, 0));
    loop {
        let page =
            read.query_map(params![before.0, before.1, GAMES_AT_ONCE], |it| it.try_into())?;
        let page: Vec<OldGame> = page.collect::<Result<_>>()?;
        let Some(&(key, number, ..)) = page.last() else { return Ok(()) };
        before = (key, number);
        for (key, number, record, room) in page {
            let Some(code) = code_of(key) else { continue };
            let game = backfill.complete((code, number), record, room.as_deref());
            let Columns { names: [name_1, name_2], moves, winner, reason, .. } = game.columns();
            let seat = game.host_seat.map(seat_number);
            write.execute(params![name_1, name_2, seat, moves, winner, reason, key, number])?;
        }
    }
}
