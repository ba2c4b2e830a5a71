//! Players' rooms, records and games in SQLite.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;

use super::Sqlite;
use super::codes::{code_in, key};
use super::games::game_row;
use crate::domain::player::PlayerId;
use crate::store::{GameRow, Mark, PlayerStore, Standings, StoreError};

const ROOMS: &str = "SELECT room FROM seats WHERE player = ? AND is_active >= ?
    ORDER BY is_active DESC, changed_at DESC LIMIT ?";

/// The record in all comes first, since no opponent has more games.
const STANDINGS: &str = "SELECT opponent, won, tied, lost, (
        SELECT name FROM (
            SELECT * FROM (SELECT name_2 AS name, ended_at_us FROM games
                WHERE player_1 = player AND player_2 = opponent
                ORDER BY ended_at_us DESC LIMIT 1) AS in_seat_1
            UNION ALL SELECT * FROM (SELECT name_1, ended_at_us FROM games
                WHERE player_1 = opponent AND player_2 = player
                ORDER BY ended_at_us DESC LIMIT 1) AS in_seat_2
        ) AS latest ORDER BY ended_at_us DESC LIMIT 1
    ) AS name, (
        SELECT record FROM games WHERE player_1 = opponent AND player_2 = player
        ORDER BY ended_at_us DESC LIMIT 1
    ) AS latest_1, (
        SELECT record FROM games WHERE player_1 = player AND player_2 = opponent
        ORDER BY ended_at_us DESC LIMIT 1
    ) AS latest_2
    FROM tallies WHERE player = ?1 ORDER BY won + tied + lost DESC, opponent LIMIT ?2";

const HISTORY: &str = "SELECT * FROM (
        SELECT room, number, ended_at_us, record, player_1, player_2, host_seat FROM games
        WHERE player_1 = ?1 AND (ended_at_us, room, number) < (?2, ?3, ?4)
        ORDER BY ended_at_us DESC, room DESC, number DESC LIMIT ?5
    ) AS in_seat_1
    UNION SELECT * FROM (
        SELECT room, number, ended_at_us, record, player_1, player_2, host_seat FROM games
        WHERE player_2 = ?1 AND (ended_at_us, room, number) < (?2, ?3, ?4)
        ORDER BY ended_at_us DESC, room DESC, number DESC LIMIT ?5
    ) AS in_seat_2
    ORDER BY ended_at_us DESC, room DESC, number DESC LIMIT ?5";

#[async_trait]
impl PlayerStore for Sqlite {
    async fn rooms_of(
        &self,
        player: PlayerId,
        only_active: bool,
        most: u32,
    ) -> Result<Vec<RoomCode>, StoreError> {
        self.caught_up().await?.rows(ROOMS, (player.0, only_active, most), code_in).await
    }

    async fn standings(&self, player: PlayerId, most: u32) -> Result<Standings, StoreError> {
        let rows: Vec<(Vec<u8>, _, _, _, Option<String>, _, _)> = self
            .caught_up()
            .await?
            .rows(STANDINGS, (player.0, most + 1), |it| it.try_into())
            .await?;
        let mut standings = Standings::default();
        for (opponent, won, tied, lost, name, latest_1, latest_2) in rows {
            standings.add(&opponent, name.as_deref(), [latest_1, latest_2], [won, tied, lost]);
        }
        Ok(standings)
    }

    async fn history(
        &self,
        player: PlayerId,
        before: Mark,
        most: u32,
    ) -> Result<Vec<GameRow>, StoreError> {
        let asked = (player.0, before.ended_at_us, key(before.code), before.number, most);
        self.caught_up().await?.rows(HISTORY, asked, game_row).await
    }

    async fn expire_rooms_of(&self, player: PlayerId, now: Timestamp) -> Result<(), StoreError> {
        const FIND: &str =
            "SELECT code FROM seats JOIN rooms ON code = room WHERE player = ? AND expires_at <= ?";
        self.writer.fold().await?;
        let expired = self.archive.rows(FIND, (player.0, now.as_second()), code_in).await?;
        self.delete_expired(expired, now).await.map(drop)
    }
}
