//! A change to one room, as the journal keeps it and as SQL stores it.
//!
//! The order of the variants and of the fields is part of the journal's format.

use rusqlite::{Connection, Result, params};
use serde::{Deserialize, Serialize};

use super::codes::{code_of, key};
use super::rating_row::RatingRow;
use crate::domain::player::PlayerId;
use crate::domain::room::Cause;
use crate::domain::time::ServiceTime;
use crate::store::game_rows::{Columns, seat_number, seat_numbered};
use crate::store::{Commit, GameRow, RoomRow, Write, from_unix_micros};

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Change {
    /// A later version that changes its row and nothing else. The next makes it needless.
    Move(Row),
    /// Any other version.
    Room(Row, Box<Indexed>),
    Chat(Chat),
    /// A version that players are to be told of.
    Noticed(Row, Box<Indexed>, Vec<Notice>),
    /// A version whose result moves ratings.
    Rated(Row, Box<Indexed>, Vec<Notice>, Vec<RatingRow>),
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Notice {
    player: [u8; 16],
    kind: i64,
    due: i64,
}

/// A row of `rooms`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(super) code: i64,
    pub(super) version: i64,
    pub(super) deadline: Option<i64>,
    pub(super) expires_at: i64,
    pub(super) record: Vec<u8>,
}

/// What a version adds to other tables.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Indexed {
    game: Option<Game>,
    pub(super) quick_token: Option<Vec<u8>>,
    seats: Vec<Seat>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Game {
    number: u32,
    ended_at_us: i64,
    record: Vec<u8>,
    players: [Option<[u8; 16]>; 2],
    host_seat: Option<i64>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Seat {
    is_host: bool,
    player: Option<[u8; 16]>,
    is_active: bool,
    changed_at_us: i64,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Chat {
    pub(super) room: i64,
    pub(super) said: i64,
    pub(super) record: Vec<u8>,
}

/// What the store has under a code, as far as it decides which change may come next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occupancy {
    Free,
    /// An event has it, or replays that have outlived their room.
    Taken,
    Room {
        version: i64,
        said: Option<i64>,
    },
}

impl Occupancy {
    pub(super) fn read(connection: &Connection, code: i64) -> Result<Self> {
        const SQL: &str = "SELECT (SELECT version FROM rooms WHERE code = ?1),
            (SELECT said FROM chats WHERE room = ?1),
            EXISTS (SELECT 1 FROM games WHERE room = ?1)
                OR EXISTS (SELECT 1 FROM events WHERE code = ?1)";
        Ok(match connection.prepare_cached(SQL)?.query_row([code], |row| row.try_into())? {
            (Some(version), said, _) => Self::Room { version, said },
            (None, _, true) => Self::Taken,
            (None, _, false) => Self::Free,
        })
    }

    /// `None` if the change does not follow on what there is.
    pub(super) fn after(self, change: &Change) -> Option<Self> {
        match (self, change) {
            (
                Self::Free,
                Change::Room(Row { version: 1, .. }, _)
                | Change::Noticed(Row { version: 1, .. }, ..),
            ) => Some(Self::Room { version: 1, said: None }),
            (
                Self::Room { version, said },
                Change::Move(row)
                | Change::Room(row, _)
                | Change::Noticed(row, ..)
                | Change::Rated(row, ..),
            ) => (row.version - 1 == version).then_some(Self::Room { version: row.version, said }),
            (Self::Room { version, said }, Change::Chat(chat)) => said
                .is_none_or(|said| said == chat.said - 1)
                .then_some(Self::Room { version, said: Some(chat.said) }),
            (Self::Free | Self::Taken, _) => None,
        }
    }
}

impl Change {
    pub(super) fn code(&self) -> i64 {
        match self {
            Self::Move(row)
            | Self::Room(row, _)
            | Self::Noticed(row, ..)
            | Self::Rated(row, ..) => row.code,
            Self::Chat(chat) => chat.room,
        }
    }

    pub(super) fn row(&self) -> Option<&Row> {
        match self {
            Self::Move(row)
            | Self::Room(row, _)
            | Self::Noticed(row, ..)
            | Self::Rated(row, ..) => Some(row),
            Self::Chat(_) => None,
        }
    }

    pub(super) fn ratings(&self) -> &[RatingRow] {
        if let Self::Rated(.., ratings) = self { ratings } else { &[] }
    }

    /// Stores it if it follows on what this connection sees.
    pub(super) fn commit(&self, connection: &Connection) -> Result<Commit> {
        let mut follows = Occupancy::read(connection, self.code())?.after(self).is_some();
        for rating in self.ratings() {
            follows &= rating.follows(rating.games_stored(connection)?);
        }
        if follows {
            self.store(connection)?;
        }
        Ok(Commit::stored_if(follows))
    }

    /// Stores a change that was found to follow. The moves before it may have been left out.
    pub(super) fn store(&self, connection: &Connection) -> Result<()> {
        const CHAT: &str = "REPLACE INTO chats SELECT code, ?2, ?3 FROM rooms WHERE code = ?1";
        match self {
            Self::Move(row) => row.update(connection).map(drop),
            Self::Room(row, indexed) => indexed.store_with(connection, row, &[], &[]),
            Self::Noticed(row, indexed, notices) | Self::Rated(row, indexed, notices, _) => {
                indexed.store_with(connection, row, notices, self.ratings())
            }
            Self::Chat(Chat { room, said, record }) => {
                connection.prepare_cached(CHAT)?.execute(params![room, said, record]).map(drop)
            }
        }
    }

    /// The game that it concludes.
    pub(super) fn game(&self) -> Option<GameRow> {
        let (Self::Room(row, indexed)
        | Self::Noticed(row, indexed, _)
        | Self::Rated(row, indexed, ..)) = self
        else {
            return None;
        };
        indexed.game_in(row.code)
    }
}

impl Row {
    fn insert(&self, connection: &Connection) -> Result<bool> {
        self.put(connection, "INSERT OR IGNORE INTO rooms VALUES (?1, ?2, ?3, ?4, ?5)")
    }

    /// Says whether there was an earlier version to replace.
    pub(super) fn update(&self, connection: &Connection) -> Result<bool> {
        const SQL: &str = "UPDATE rooms
            SET version = ?2, deadline = ?3, expires_at = ?4, record = ?5
            WHERE code = ?1 AND version < ?2";
        self.put(connection, SQL)
    }

    fn put(&self, connection: &Connection, sql: &str) -> Result<bool> {
        let row = params![self.code, self.version, self.deadline, self.expires_at, self.record];
        Ok(connection.prepare_cached(sql)?.execute(row)? > 0)
    }
}

impl Indexed {
    fn store_with(
        &self,
        connection: &Connection,
        row: &Row,
        notices: &[Notice],
        ratings: &[RatingRow],
    ) -> Result<()> {
        let (put, code) = (if row.version == 1 { Row::insert } else { Row::update }, row.code);
        if !put(row, connection)? {
            return Ok(());
        }
        for notice in notices {
            const OUTDATED: &str = "DELETE FROM notices WHERE code = ? AND kind = ?";
            connection.prepare_cached(OUTDATED)?.execute([code, notice.kind])?;
        }
        notices.iter().try_for_each(|notice| notice.store(connection, code))?;
        if let Some(game) = self.game_in(code) {
            insert_game(connection, &game)?;
        }
        ratings.iter().try_for_each(|rating| rating.store(connection))?;
        for Seat { is_host, player, is_active, changed_at_us } in &self.seats {
            let row = params![code, is_host, player, is_active, changed_at_us];
            connection.prepare_cached("REPLACE INTO seats VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
        }
        if let Some(token) = &self.quick_token {
            let row = params![token, code];
            connection.prepare_cached("REPLACE INTO quick_seats VALUES (?, ?)")?.execute(row)?;
        }
        Ok(())
    }

    fn game_in(&self, code: i64) -> Option<GameRow> {
        let game = self.game.as_ref()?;
        Some(GameRow {
            code: code_of(code)?,
            number: game.number,
            ended_at: from_unix_micros(game.ended_at_us),
            record: game.record.clone(),
            players: game.players.map(|player| player.map(PlayerId)),
            host_seat: game.host_seat.and_then(seat_numbered),
        })
    }
}

impl Notice {
    pub(super) fn store(&self, connection: &Connection, code: i64) -> Result<()> {
        // SQLite would give a deleted row's id out again, while its sender may still hold it.
        const SQL: &str = "INSERT OR IGNORE INTO notices
            SELECT random(), ?, ?, device, max(?, rests_until), 0 FROM subscriptions WHERE player = ?";
        connection
            .prepare_cached(SQL)?
            .execute(params![code, self.kind, self.due, self.player])
            .map(drop)
    }
}

impl From<&Cause> for Notice {
    fn from(cause: &Cause) -> Self {
        Self { player: cause.player.0, kind: cause.kind as i64, due: cause.due.as_micros() }
    }
}

fn insert_game(connection: &Connection, game: &GameRow) -> Result<()> {
    let Columns { names: [name_1, name_2], moves, winner, reason, setup } = game.columns();
    let [player_1, player_2] = game.players.map(|player| player.map(|id| id.0));
    let row = params![
        key(game.code),
        game.number,
        game.ended_at.as_second(),
        game.record,
        game.ended_at.as_microsecond(),
        name_1,
        name_2,
        player_1,
        player_2,
        game.host_seat.map(seat_number),
        moves,
        winner,
        reason,
    ];
    // An earlier release's journal is folded in before the upgrade, when there is no `setup` yet.
    const GAME: &str = "INSERT INTO games (room, number, ended_at, record, ended_at_us, name_1, name_2,
        player_1, player_2, host_seat, moves, winner, reason) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    const WITH_SETUP: &str = "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    match &setup {
        None => connection.prepare_cached(GAME)?.execute(row),
        Some(setup) => {
            connection.prepare_cached(WITH_SETUP)?.execute(&*[row, params![setup]].concat())
        }
    }
    .map(drop)
}

impl From<Write> for Change {
    fn from(write: Write) -> Self {
        let is_move = write.only_changes_its_room();
        let RoomRow { code, version, deadline, expires_at, record, .. } = write.room;
        let (deadline, expires_at) = (deadline.map(ServiceTime::as_micros), expires_at.as_second());
        let row = Row { code: key(code), version, deadline, expires_at, record };
        if is_move {
            return Self::Move(row);
        }
        let game = write.game.map(|game| Game {
            number: game.number,
            ended_at_us: game.ended_at.as_microsecond(),
            record: game.record,
            players: game.players.map(|player| player.map(|id| id.0)),
            host_seat: game.host_seat.map(seat_number),
        });
        let seats = write.seats.iter().map(|seat| Seat {
            is_host: seat.is_host,
            player: seat.player.map(|id| id.0),
            is_active: seat.is_active,
            changed_at_us: seat.changed_at.as_microsecond(),
        });
        let quick_token = write.quick_token.map(|token| token.as_bytes().to_vec());
        let indexed = Box::new(Indexed { game, quick_token, seats: seats.collect() });
        let notices = Vec::from_iter(write.causes.iter().map(Notice::from));
        let ratings = Vec::from_iter(write.ratings.into_iter().map(RatingRow::from));
        match (notices.is_empty(), ratings.is_empty()) {
            (true, true) => Self::Room(row, indexed),
            (false, true) => Self::Noticed(row, indexed, notices),
            (_, false) => Self::Rated(row, indexed, notices, ratings),
        }
    }
}
