//! Runs a statement on either store, and has the reads that are written once on that.

use async_trait::async_trait;
use connect4_protocol::RoomCode;

use super::game_rows::{GameNames, GameRow, Mark, Standings};
use super::select::Parameter::{Code, Flag, Number, Player};
use super::select::Sql::{Apart, Shared};
use super::select::{Parameter, Row, Sql};
use super::{EventRecord, StoreError};
use crate::domain::player::PlayerId;
use crate::domain::rating::{Ladder, Rating};

/// The record in all comes first, since no opponent has more games.
const STANDINGS: Sql = Apart {
    sqlite: "SELECT opponent, won, tied, lost, (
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
        FROM tallies WHERE player = ?1 ORDER BY won + tied + lost DESC, opponent LIMIT ?2",
    postgres: "SELECT opponent, won, tied, lost, (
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
        FROM connect4.tallies WHERE player = $1 ORDER BY won + tied + lost DESC, opponent LIMIT $2",
};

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

const EVENT_RECORDS: Sql = Apart {
    sqlite: "
        SELECT code, 0 AS number, record FROM events WHERE code > ?1 AND status <> 'deleted'
        UNION ALL SELECT event, number, record FROM entrants WHERE (event, number) > (?1, ?2)
        ORDER BY code, number LIMIT ?3",
    postgres: "
        (SELECT code, 0::bigint AS number, record FROM connect4.events
            WHERE code > $1 AND status <> 'deleted' ORDER BY code LIMIT $3)
        UNION ALL (SELECT event, number, record FROM connect4.entrants
            WHERE (event, number) > ($1, $2) ORDER BY event, number LIMIT $3)
        ORDER BY code, number LIMIT $3",
};

/// What belongs to a player is the front of an index, so its cost does not grow with the store.
/// An operator's search reads everything, a page at a time, in the order of the codes.
#[async_trait]
pub(crate) trait Queries: Send + Sync {
    /// It sees every commit but the latest moves.
    async fn select(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError>;

    /// A short read that play may wait for. It may miss what rooms' commits have lately written.
    async fn look_up(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError>;

    /// Runs one statement that writes, but not to rooms or ratings, and gives the rows that it returns.
    async fn write(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError>;

    /// Like [`write`](Self::write), for a statement that changes `ratings`, as results do too.
    async fn write_ratings(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<Row>, StoreError> {
        self.write(sql, values).await
    }

    /// A rating that is stored, but that [`look_up`](Self::look_up) cannot see yet.
    async fn unfolded_rating(&self, _: PlayerId, _: Ladder) -> Option<Rating> {
        None
    }

    /// Lets [`select`](Self::select) see the moves so far too, unless the store takes no writes.
    async fn catch_up(&self) {}

    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM connect4.games WHERE room = $1 AND number = $2";
        let rows = self.select(Shared(SQL), &[Code(Some(code)), Number(number.into())]).await?;
        Ok(each(&rows, |row| row.get(0))?.pop())
    }

    /// The first `most` of a room's games after the one of this number.
    async fn games_in(
        &self,
        code: RoomCode,
        after: u32,
        most: u32,
    ) -> Result<Vec<GameRow>, StoreError> {
        const SQL: &str =
            "SELECT room AS code, number, ended_at_us, record, player_1, player_2, host_seat
            FROM connect4.games WHERE room = $1 AND number > $2 ORDER BY number LIMIT $3";
        each(&self.select(Shared(SQL), &page(Some((code, after)), most)).await?, GameRow::read)
    }

    /// The last `most` of a room's games before the one of this number, newest first.
    async fn games_before(
        &self,
        code: RoomCode,
        before: u32,
        most: u32,
    ) -> Result<Vec<GameRow>, StoreError> {
        const SQL: &str =
            "SELECT room AS code, number, ended_at_us, record, player_1, player_2, host_seat
            FROM connect4.games WHERE room = $1 AND number < $2 ORDER BY number DESC LIMIT $3";
        each(&self.select(Shared(SQL), &page(Some((code, before)), most)).await?, GameRow::read)
    }

    /// The rooms in which they have a seat: the active ones, newest first, and then the others.
    async fn rooms_of(
        &self,
        player: PlayerId,
        only_active: bool,
        most: u32,
    ) -> Result<Vec<RoomCode>, StoreError> {
        const SQL: &str =
            "SELECT room AS code FROM connect4.seats WHERE player = $1 AND is_active >= $2
            ORDER BY is_active DESC, changed_at DESC LIMIT $3";
        let values = [Player(player), Flag(only_active), Number(most.into())];
        each(&self.select(Shared(SQL), &values).await?, Row::code)
    }

    /// Whether two players have finished a game together.
    async fn have_played(&self, one: PlayerId, other: PlayerId) -> Result<bool, StoreError> {
        const SQL: &str = "SELECT won FROM connect4.tallies WHERE player = $1 AND opponent = $2";
        Ok(!self.select(Shared(SQL), &[Player(one), Player(other)]).await?.is_empty())
    }

    /// The latest active rooms of a host in which `guest` sits or is awaited.
    async fn rooms_between(
        &self,
        (host, guest): (PlayerId, PlayerId),
        most: u32,
    ) -> Result<Vec<RoomCode>, StoreError> {
        const SQL: &str = "SELECT room AS code FROM connect4.seats AS hosts
            WHERE player = $1 AND is_active = true AND is_host AND $2 =
                (SELECT player FROM connect4.seats WHERE room = hosts.room AND NOT is_host)
            ORDER BY changed_at DESC LIMIT $3";
        let values = [Player(host), Player(guest), Number(most.into())];
        each(&self.select(Shared(SQL), &values).await?, Row::code)
    }

    /// Their record in all, and against the `most` opponents whom they have played most.
    async fn standings(&self, player: PlayerId, most: u32) -> Result<Standings, StoreError> {
        let values = [Player(player), Number(i64::from(most) + 1)];
        Ok(Standings::gather(&self.select(STANDINGS, &values).await?)?)
    }

    /// Their games that come before the mark, newest first.
    async fn history(
        &self,
        player: PlayerId,
        before: Mark,
        most: u32,
    ) -> Result<Vec<GameRow>, StoreError> {
        let [code, number, most] = page(Some((before.code, before.number)), most);
        let values = [Player(player), Number(before.ended_at_us), code, number, most];
        each(&self.select(Shared(HISTORY), &values).await?, GameRow::read)
    }

    /// The heads of the events that a player has entered, the latest to change first.
    async fn events_of(
        &self,
        player: PlayerId,
        with_those_over: bool,
        most: u32,
    ) -> Result<Vec<EventRecord>, StoreError> {
        const SQL: Sql = Apart {
            sqlite: "SELECT code, 0, record FROM events
                WHERE code IN (SELECT event FROM entrants WHERE player = ?1)
                    AND status <> 'deleted' AND (?2 OR status <> 'over')
                ORDER BY changed_at DESC LIMIT ?3",
            postgres: "SELECT code, 0::bigint AS number, record FROM connect4.events
                WHERE code = ANY (ARRAY(SELECT event FROM connect4.entrants WHERE player = $1))
                    AND status <> 'deleted' AND ($2 OR status <> 'over')
                ORDER BY changed_at DESC LIMIT $3",
        };
        let values = [Player(player), Flag(with_those_over), Number(most.into())];
        each(&self.select(SQL, &values).await?, event_record)
    }

    /// The heads of the events that a player organises: those that are not over first, and then
    /// the latest to change.
    async fn events_organised_by(
        &self,
        player: PlayerId,
        most: u32,
    ) -> Result<Vec<EventRecord>, StoreError> {
        const SQL: &str = "SELECT code, 0::bigint AS number, record FROM connect4.events
            WHERE organiser = $1 AND status <> 'deleted'
            ORDER BY status = 'over', changed_at DESC LIMIT $2";
        each(&self.select(Shared(SQL), &[Player(player), Number(most.into())]).await?, event_record)
    }

    /// Heads and entrants, in the order of their codes and numbers.
    async fn event_records_after(
        &self,
        after: Option<(RoomCode, u32)>,
        most: u32,
    ) -> Result<Vec<EventRecord>, StoreError> {
        each(&self.select(EVENT_RECORDS, &page(after, most)).await?, event_record)
    }

    /// Rooms, each with its record.
    async fn rooms_after(
        &self,
        after: Option<RoomCode>,
        most: u32,
    ) -> Result<Vec<(RoomCode, Vec<u8>)>, StoreError> {
        const SQL: &str =
            "SELECT code, record FROM connect4.rooms WHERE code > $1 ORDER BY code LIMIT $2";
        // A name that has just changed should be found.
        if after.is_none() {
            self.catch_up().await;
        }
        let rows = self.select(Shared(SQL), &[Code(after), Number(most.into())]).await?;
        each(&rows, |row| Ok((row.code()?, row.get(1)?)))
    }

    /// Rooms, each with the record of its players' chat.
    async fn chats_after(
        &self,
        after: Option<RoomCode>,
        most: u32,
    ) -> Result<Vec<(RoomCode, Vec<u8>)>, StoreError> {
        const SQL: &str = "SELECT room AS code, record FROM connect4.chats WHERE room > $1 ORDER BY room LIMIT $2";
        let rows = self.select(Shared(SQL), &[Code(after), Number(most.into())]).await?;
        each(&rows, |row| Ok((row.code()?, row.get(1)?)))
    }

    /// The bytes of the database.
    async fn size(&self) -> Result<u64, StoreError> {
        const SQL: Sql = Apart {
            sqlite: "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
            postgres: "SELECT pg_database_size(current_database())",
        };
        let rows = self.select(SQL, &[]).await?;
        Ok(each(&rows, |row| row.get(0).map(i64::cast_unsigned))?.pop().unwrap_or(0))
    }

    async fn games_after(
        &self,
        after: Option<(RoomCode, u32)>,
        most: u32,
    ) -> Result<Vec<GameNames>, StoreError> {
        const SQL: &str = "SELECT room AS code, number, name_1, name_2 FROM connect4.games
            WHERE (room, number) > ($1, $2) ORDER BY room, number LIMIT $3";
        each(&self.select(Shared(SQL), &page(after, most)).await?, |row| {
            let names = [row.text(2)?, row.text(3)?];
            Ok(GameNames { code: row.code()?, number: row.get(1)?, names })
        })
    }
}

/// The key from which a page goes on, and its length.
fn page(from: Option<(RoomCode, u32)>, most: u32) -> [Parameter; 3] {
    let (code, number) = from.unzip();
    [Code(code), Number(number.unwrap_or(0).into()), Number(most.into())]
}

pub(super) fn each<T>(
    rows: &[Row],
    read: fn(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>, StoreError> {
    rows.iter().map(|row| Ok(read(row)?)).collect()
}

fn event_record(row: &Row) -> rusqlite::Result<EventRecord> {
    Ok(EventRecord { code: row.code()?, number: row.get(1)?, record: row.get(2)? })
}
