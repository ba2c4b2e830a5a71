//! Filling the columns that schema 2 gives to finished games, in PostgreSQL.

use tokio_postgres::Transaction;

use super::rows::{code_in, column, fields};
use crate::store::backfill::{Backfill, GAMES_AT_ONCE};
use crate::store::game_rows::seat_number;
use crate::store::{GameRow, StoreError};

const READ: &str = "SELECT room AS code, number, record,
        (SELECT record FROM connect4.rooms WHERE code = room) AS room_record
    FROM connect4.games WHERE (room, number) < ($1, $2) ORDER BY room DESC, number DESC LIMIT $3";

const WRITE: &str = "UPDATE connect4.games
    SET ended_at_us = ended_at * 1000000, name_1 = new.name_1, name_2 = new.name_2,
        host_seat = new.host_seat, moves = new.moves, winner = new.winner, reason = new.reason
    FROM unnest($1::text[], $2::bigint[], $3::bytea[], $4::bytea[], $5::bigint[], $6::text[],
        $7::bigint[], $8::text[]) AS new (code, game, name_1, name_2, host_seat, moves, winner, reason)
    WHERE room = ANY ($1) AND room = code AND number = game";

pub(super) async fn fill_games(transaction: &Transaction<'_>) -> Result<(), StoreError> {
    // No code comes after a tilde.
    let (mut backfill, mut before) = (Backfill::default(), ("~".to_owned(), 0_i64));
    loop {
        let page = transaction.query(READ, &[&before.0, &before.1, &GAMES_AT_ONCE]).await?;
        let Some(last) = page.last() else { return Ok(()) };
        before = (last.try_get("code")?, last.try_get("number")?);
        let mut games = Vec::new();
        for row in &page {
            let Some(code) = code_in(row) else { continue };
            let (record, room) = (row.try_get("record")?, row.try_get("room_record")?);
            games.push(backfill.complete((code, fields(row)?.get(1)?), record, room));
        }
        let columns = column(&games, GameRow::columns);
        transaction
            .execute(
                WRITE,
                &[
                    &column(&games, |it| it.code.as_str()),
                    &column(&games, |it| i64::from(it.number)),
                    &column(&columns, |it| it.names[0].as_deref().map(str::as_bytes)),
                    &column(&columns, |it| it.names[1].as_deref().map(str::as_bytes)),
                    &column(&games, |it| it.host_seat.map(seat_number)),
                    &column(&columns, |it| &it.moves),
                    &column(&columns, |it| it.winner),
                    &column(&columns, |it| &it.reason),
                ],
            )
            .await?;
    }
}
