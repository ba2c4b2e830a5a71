//! Players' rooms, records and games in PostgreSQL.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;

use super::Postgres;
use super::games::game_row;
use super::rows::{code_in, name_in};
use crate::domain::player::PlayerId;
use crate::store::{GameRow, Mark, PlayerStore, Standings, StoreError};

const ROOMS: &str = "SELECT room AS code FROM connect4.seats WHERE player = $1 AND is_active >= $2
    ORDER BY is_active DESC, changed_at DESC LIMIT $3";

/// The record in all comes first, since no opponent has more games.
const STANDINGS: &str = "SELECT opponent, won, tied, lost, (
        SELECT name FROM (
            SELECT * FROM (SELECT name_2 AS name, ended_at_us FROM connect4.games
                WHERE player_1 || player_2 = player || opponent
                ORDER BY ended_at_us DESC LIMIT 1) AS in_seat_1
            UNION ALL SELECT * FROM (SELECT name_1, ended_at_us FROM connect4.games
                WHERE player_1 || player_2 = opponent || player
                ORDER BY ended_at_us DESC LIMIT 1) AS in_seat_2
        ) AS latest ORDER BY ended_at_us DESC LIMIT 1
    ) AS name, (
        SELECT record FROM connect4.games WHERE player_1 || player_2 = opponent || player
        ORDER BY ended_at_us DESC LIMIT 1
    ) AS latest_1, (
        SELECT record FROM connect4.games WHERE player_1 || player_2 = player || opponent
        ORDER BY ended_at_us DESC LIMIT 1
    ) AS latest_2
    FROM connect4.tallies WHERE player = $1 ORDER BY won + tied + lost DESC, opponent LIMIT $2";

const HISTORY: &str = "SELECT * FROM (
        SELECT room AS code, number, ended_at_us, record, player_1, player_2, host_seat
        FROM connect4.games WHERE player_1 = $1 AND (ended_at_us, room, number) < ($2, $3, $4)
        ORDER BY ended_at_us DESC, room DESC, number DESC LIMIT $5
    ) AS in_seat_1
    UNION SELECT * FROM (
        SELECT room AS code, number, ended_at_us, record, player_1, player_2, host_seat
        FROM connect4.games WHERE player_2 = $1 AND (ended_at_us, room, number) < ($2, $3, $4)
        ORDER BY ended_at_us DESC, room DESC, number DESC LIMIT $5
    ) AS in_seat_2
    ORDER BY ended_at_us DESC, code DESC, number DESC LIMIT $5";

#[async_trait]
impl PlayerStore for Postgres {
    async fn rooms_of(
        &self,
        player: PlayerId,
        only_active: bool,
        most: u32,
    ) -> Result<Vec<RoomCode>, StoreError> {
        let rows =
            self.ask_archive(ROOMS, &[&player.as_bytes(), &only_active, &i64::from(most)]).await?;
        Ok(rows.iter().filter_map(code_in).collect())
    }

    async fn standings(&self, player: PlayerId, most: u32) -> Result<Standings, StoreError> {
        let mut standings = Standings::default();
        for row in self.ask_archive(STANDINGS, &[&player.as_bytes(), &i64::from(most + 1)]).await? {
            let counts = [row.try_get("won")?, row.try_get("tied")?, row.try_get("lost")?];
            let latest = [row.try_get("latest_1")?, row.try_get("latest_2")?];
            let name = name_in(&row, "name")?;
            standings.add(row.try_get("opponent")?, name.as_deref(), latest, counts);
        }
        Ok(standings)
    }

    async fn history(
        &self,
        player: PlayerId,
        Mark { ended_at_us, code, number }: Mark,
        most: u32,
    ) -> Result<Vec<GameRow>, StoreError> {
        let (player, number, most) = (player.as_bytes(), i64::from(number), i64::from(most));
        let rows = self
            .ask_archive(HISTORY, &[&player, &ended_at_us, &code.as_str(), &number, &most])
            .await?;
        rows.iter().map(game_row).collect()
    }

    async fn expire_rooms_of(&self, player: PlayerId, now: Timestamp) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.rooms WHERE expires_at <= $2
            AND code = ANY (ARRAY(SELECT room FROM connect4.seats WHERE player = $1))";
        self.ask_archive(SQL, &[&player.as_bytes(), &now.as_second()]).await.map(drop)
    }
}
