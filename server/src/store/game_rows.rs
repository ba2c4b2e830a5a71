//! Finished games as a store takes and gives them.

use std::fmt;
use std::str::FromStr;

use connect4_protocol::{FinishedGame, Name, Opponent, RoomCode, Seat, Settings, Tally};
use jiff::Timestamp;

use super::from_unix_micros;
use super::select::Row;
use crate::domain::player::PlayerId;
use crate::domain::room::{Person, Room, record};
use crate::domain::seal::Unreadable;
use crate::domain::setup::Setup;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameRow {
    pub(crate) code: RoomCode,
    pub(crate) number: u32,
    pub(crate) ended_at: Timestamp,
    pub(crate) record: Vec<u8>,
    /// By seat.
    pub(crate) players: [Option<PlayerId>; 2],
    /// Absent for a game of schema 1 whose room was gone when the store was upgraded.
    pub(crate) host_seat: Option<Seat>,
}

/// What a game's record says, copied into columns for SQL to read. A damaged record gives none.
#[derive(Default)]
pub(super) struct Columns {
    pub(super) names: [Option<String>; 2],
    pub(super) moves: Option<String>,
    pub(super) winner: Option<i64>,
    pub(super) reason: Option<String>,
    /// As JSON. An ordinary game has none.
    pub(super) setup: Option<String>,
}

/// A game as it was read, and as it is to be.
pub(crate) struct Rewrite {
    pub(crate) old: GameRow,
    pub(crate) new: GameRow,
}

/// A place in the order of finished games. As text it is the `next` of a page of history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(super) ended_at_us: i64,
    pub(super) code: RoomCode,
    pub(super) number: u32,
}

pub(crate) struct GameNames {
    pub(crate) code: RoomCode,
    pub(crate) number: u32,
    pub(crate) names: [Option<String>; 2],
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Standings {
    pub(crate) record: Tally,
    pub(crate) opponents: Vec<Opponent>,
}

impl GameRow {
    /// `None` unless the room's game has a result.
    pub(super) fn new(code: RoomCode, room: &Room, ended_at: Timestamp) -> Option<Self> {
        let (number, record) = record::encode_game(room, ended_at)?;
        let mut players = [None; 2];
        for person in Person::BOTH {
            players[room.seat_of(person).index()] = room.player_of(person);
        }
        let host_seat = Some(room.seat_of(Person::Host));
        Some(Self { code, number, ended_at, record, players, host_seat })
    }

    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            code: row.code()?,
            number: row.get(1)?,
            ended_at: from_unix_micros(row.get(2)?),
            record: row.get(3)?,
            players: [row.player(4)?, row.player(5)?],
            host_seat: row.get::<Option<_>>(6)?.and_then(seat_numbered),
        })
    }

    pub(crate) fn decode(&self) -> Result<FinishedGame, Unreadable> {
        record::decode_game(self.code, self.number, &self.record)
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { ended_at_us: self.ended_at.as_microsecond(), code: self.code, number: self.number }
    }

    pub(crate) fn seat_of(&self, person: Person) -> Option<Seat> {
        self.host_seat.map(|seat| if person == Person::Host { seat } else { seat.other() })
    }

    pub(crate) fn seats_of(&self, player: PlayerId) -> impl Iterator<Item = Seat> {
        Seat::BOTH.into_iter().filter(move |seat| self.players[seat.index()] == Some(player))
    }

    pub(super) fn player_bytes(&self, seat: Seat) -> Option<&[u8]> {
        self.players[seat.index()].as_ref().map(PlayerId::as_bytes)
    }

    pub(super) fn columns(&self) -> Columns {
        let Ok(FinishedGame { players, moves, result, .. }) = self.decode() else {
            return Columns::default();
        };
        Columns {
            names: players.map(|name| Some(name.as_str().to_owned())),
            moves: Some(moves.as_str().to_owned()),
            winner: result.winner.map(seat_number),
            reason: serde_json::json!(result.reason).as_str().map(String::from),
            setup: Setup::of(&moves).unless_ordinary().map(|it| serde_json::json!(it).to_string()),
        }
    }
}

impl Mark {
    /// Every game comes before it.
    pub(crate) fn end() -> Self {
        Self { ended_at_us: i64::MAX, code: RoomCode::from_random(0), number: 0 }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.ended_at_us, self.code, self.number)
    }
}

impl FromStr for Mark {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [date, code, number] = Vec::from_iter(text.split('.'))[..] else { return Err(()) };
        Ok(Self {
            ended_at_us: date.parse().map_err(drop)?,
            code: code.parse().map_err(drop)?,
            number: number.parse().map_err(drop)?,
        })
    }
}

impl Standings {
    /// A row has the opponent, three counts, the opponent's name, and the records of their latest
    /// games in seat 1 and in seat 2. The row that names no opponent is the record in all.
    pub(super) fn gather(rows: &[Row]) -> rusqlite::Result<Self> {
        let mut standings = Self::default();
        for row in rows {
            let count = |column| row.get(column).map(|count: i64| count.try_into().unwrap_or(0));
            let record = Tally { won: count(1)?, tied: count(2)?, lost: count(3)? };
            let Ok(player) = row.get(0).map(PlayerId) else {
                standings.record = record;
                continue;
            };
            let name = row.text(4)?.and_then(|name| Name::new(&name).ok()).unwrap_or_default();
            let latest: [Option<Vec<u8>>; 2] = [row.get(5)?, row.get(6)?];
            let latest = latest.map(|game| record::glance_at(&game?));
            let bot = (0..2).any(|seat| latest[seat].is_some_and(|(_, _, bots)| bots[seat]));
            let settings = latest.into_iter().flatten().max_by_key(|&(ended_at, ..)| ended_at);
            let settings = settings.map(|(_, it, _)| it).filter(|it| *it != Settings::default());
            let player = player.to_string();
            standings.opponents.push(Opponent { player, name, bot, settings, record });
        }
        Ok(standings)
    }
}

pub(super) fn seat_number(seat: Seat) -> i64 {
    seat.index() as i64 + 1
}

pub(super) fn seat_numbered(number: i64) -> Option<Seat> {
    Seat::BOTH.into_iter().find(|&seat| seat_number(seat) == number)
}
