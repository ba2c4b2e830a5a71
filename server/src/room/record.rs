//! The stored form of rooms and finished games: a format byte, a postcard body and a CRC-32.
//!
//! Postcard goes by position, so the structs and enums here are the format. Never reorder or
//! change them: a new layout takes a new format byte, and format 1 stays readable.

use std::time::Duration;

use connect4_protocol::{FinishedGame, Game, Name, Offer, OfferKind, RoomCode, Seat, TimeControl};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Access, Clock, Contest, Occupant, Outcome, Room, TokenHash};
use crate::time::{ServiceTime, micros};

const FORMAT: u8 = 1;

/// A record that cannot be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a stored record is damaged: {0}")]
pub(crate) struct Damaged(&'static str);

#[derive(Serialize, Deserialize)]
struct StoredRoom<'a> {
    version: u64,
    access: StoredAccess,
    time_control: Option<(u32, u32)>,
    opened_at_us: i64,
    #[serde(borrow)]
    host: StoredOccupant<'a>,
    contest: Option<StoredContest<'a>>,
}

#[derive(Serialize, Deserialize)]
enum StoredAccess {
    Private,
    Public,
    Quick,
}

#[derive(Serialize, Deserialize)]
struct StoredOccupant<'a> {
    name: &'a str,
    token: [u8; 16],
    wins: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredContest<'a> {
    #[serde(borrow)]
    guest: StoredOccupant<'a>,
    number: u32,
    host_seat: Seat,
    play: StoredPlay<'a>,
    clock: Option<StoredClock>,
    offer: Option<StoredOffer>,
}

#[derive(Serialize, Deserialize)]
struct StoredPlay<'a> {
    moves: &'a str,
    /// Only what the moves do not show.
    ending: Option<StoredEnding>,
}

#[derive(Serialize, Deserialize)]
enum StoredEnding {
    Resignation { winner: Seat },
    Agreed,
    Time { winner: Seat },
    Abandoned { winner: Seat },
}

#[derive(Serialize, Deserialize)]
struct StoredClock {
    banked_us: [i64; 2],
    running_since_us: Option<i64>,
}

#[derive(Serialize, Deserialize)]
enum StoredOffer {
    Draw(Seat),
    Restart(Seat),
}

#[derive(Serialize, Deserialize)]
struct StoredGame<'a> {
    #[serde(borrow)]
    players: [&'a str; 2],
    play: StoredPlay<'a>,
    ended_at_s: i64,
}

pub(crate) fn encode_room(room: &Room) -> Vec<u8> {
    seal(&StoredRoom {
        version: room.version,
        access: match room.access {
            Access::Private => StoredAccess::Private,
            Access::Public => StoredAccess::Public,
            Access::Quick => StoredAccess::Quick,
        },
        time_control: room.time_control.map(|it| (it.initial_s(), it.increment_s())),
        opened_at_us: room.opened_at.as_microsecond(),
        host: StoredOccupant::of(&room.host),
        contest: room.contest.as_ref().map(StoredContest::of),
    })
}

pub(crate) fn decode_room(record: &[u8]) -> Result<Room, Damaged> {
    let stored: StoredRoom<'_> = unseal(record)?;
    let time_control = stored.time_control.map(|(initial, gain)| TimeControl::new(initial, gain));
    let time_control = time_control.transpose().map_err(|_| Damaged("its time control"))?;
    Ok(Room {
        version: stored.version,
        access: match stored.access {
            StoredAccess::Private => Access::Private,
            StoredAccess::Public => Access::Public,
            StoredAccess::Quick => Access::Quick,
        },
        time_control,
        opened_at: Timestamp::from_microsecond(stored.opened_at_us)
            .map_err(|_| Damaged("its date"))?,
        host: stored.host.restore()?,
        contest: stored.contest.map(|contest| contest.restore(time_control)).transpose()?,
    })
}

/// The number and the lasting record of the room's game, if it has a result.
pub(crate) fn encode_game(room: &Room, ended_at: Timestamp) -> Option<(u32, Vec<u8>)> {
    let contest = room.contest.as_ref().filter(|contest| contest.outcome.is_some())?;
    let mut players = [room.host.name.as_str(); 2];
    players[contest.host_seat.other().index()] = contest.guest.name.as_str();
    let play = StoredPlay::of(contest);
    Some((contest.number, seal(&StoredGame { players, play, ended_at_s: ended_at.as_second() })))
}

pub(crate) fn decode_game(
    room: RoomCode,
    game: u32,
    record: &[u8],
) -> Result<FinishedGame, Damaged> {
    let StoredGame { players: [first, second], play, ended_at_s } = unseal(record)?;
    let (moves, outcome) = play.restore()?;
    let ended_at = Timestamp::from_second(ended_at_s).map_err(|_| Damaged("its date"))?;
    Ok(FinishedGame {
        room,
        game,
        players: [name(first)?, name(second)?],
        moves,
        result: outcome.ok_or(Damaged("it has no result"))?.result(moves.board()),
        ended_at: ended_at.to_string(),
    })
}

impl<'a> StoredOccupant<'a> {
    fn of(occupant: &'a Occupant) -> Self {
        Self { name: occupant.name.as_str(), token: occupant.token.0, wins: occupant.wins }
    }

    fn restore(self) -> Result<Occupant, Damaged> {
        Ok(Occupant { name: name(self.name)?, token: TokenHash(self.token), wins: self.wins })
    }
}

impl<'a> StoredContest<'a> {
    fn of(contest: &'a Contest) -> Self {
        Self {
            guest: StoredOccupant::of(&contest.guest),
            number: contest.number,
            host_seat: contest.host_seat,
            play: StoredPlay::of(contest),
            clock: contest.clock.map(|clock| StoredClock {
                banked_us: clock.banked.map(micros),
                running_since_us: clock.running.map(|(_, since)| since.as_micros()),
            }),
            offer: contest.offer.map(|Offer { kind, by }| match kind {
                OfferKind::Draw => StoredOffer::Draw(by),
                OfferKind::Restart => StoredOffer::Restart(by),
            }),
        }
    }

    fn restore(self, control: Option<TimeControl>) -> Result<Contest, Damaged> {
        let (game, outcome) = self.play.restore()?;
        let clock = match (control, self.clock) {
            (None, None) => None,
            (Some(control), Some(StoredClock { banked_us, running_since_us })) => Some(Clock {
                control,
                banked: banked_us.map(|us| Duration::from_micros(us.try_into().unwrap_or(0))),
                running: running_since_us
                    .filter(|_| outcome.is_none())
                    .map(|since| (game.board().turn(), ServiceTime::from_micros(since))),
            }),
            _ => return Err(Damaged("its clock")),
        };
        let offer = self.offer.map(|offer| match offer {
            StoredOffer::Draw(by) => Offer { kind: OfferKind::Draw, by },
            StoredOffer::Restart(by) => Offer { kind: OfferKind::Restart, by },
        });
        let (guest, number, host_seat) = (self.guest.restore()?, self.number, self.host_seat);
        Ok(Contest { guest, number, host_seat, game, clock, offer, outcome })
    }
}

impl<'a> StoredPlay<'a> {
    fn of(contest: &'a Contest) -> Self {
        let ending = contest.outcome.and_then(|outcome| match outcome {
            Outcome::Four(_) | Outcome::Full => None,
            Outcome::Resignation(winner) => Some(StoredEnding::Resignation { winner }),
            Outcome::Agreed => Some(StoredEnding::Agreed),
            Outcome::Time(winner) => Some(StoredEnding::Time { winner }),
            Outcome::Abandoned(winner) => Some(StoredEnding::Abandoned { winner }),
        });
        Self { moves: contest.game.as_str(), ending }
    }

    fn restore(self) -> Result<(Game, Option<Outcome>), Damaged> {
        let game: Game = self.moves.parse().map_err(|_| Damaged("its moves"))?;
        let ending = self.ending.map(|ending| match ending {
            StoredEnding::Resignation { winner } => Outcome::Resignation(winner),
            StoredEnding::Agreed => Outcome::Agreed,
            StoredEnding::Time { winner } => Outcome::Time(winner),
            StoredEnding::Abandoned { winner } => Outcome::Abandoned(winner),
        });
        match (Outcome::on(game.board()), ending) {
            (Some(_), Some(_)) => Err(Damaged("it has two results")),
            (on_the_board, ending) => Ok((game, on_the_board.or(ending))),
        }
    }
}

fn name(stored: &str) -> Result<Name, Damaged> {
    Name::new(stored).map_err(|_| Damaged("a name"))
}

fn seal(body: &impl Serialize) -> Vec<u8> {
    let mut record = Vec::with_capacity(160);
    record.push(FORMAT);
    with_checksum(postcard::to_extend(body, record).expect("a vector takes any plain struct"))
}

fn with_checksum(mut record: Vec<u8>) -> Vec<u8> {
    record.extend(crc32fast::hash(&record).to_le_bytes());
    record
}

fn unseal<'a, T: Deserialize<'a>>(record: &'a [u8]) -> Result<T, Damaged> {
    let (content, checksum) = record.split_last_chunk().ok_or(Damaged("it is cut short"))?;
    if crc32fast::hash(content).to_le_bytes() != *checksum {
        return Err(Damaged("its checksum"));
    }
    let body = content.strip_prefix(&[FORMAT]).ok_or(Damaged("its format is unknown"))?;
    postcard::from_bytes(body).map_err(|_| Damaged("its layout"))
}

/// Reads arbitrary bytes as each kind of record, and panics if what is accepted misbehaves.
#[cfg(any(test, feature = "fuzzing"))]
#[cfg_attr(not(feature = "fuzzing"), expect(unreachable_pub))]
pub fn fuzz_records(bytes: &[u8]) {
    use super::{Action, Command, Moment, Person, Presence};

    let code = RoomCode::from_random(0);
    // Random bytes never have the right checksum, so supply it to get further in.
    for record in [bytes.to_vec(), with_checksum([&[FORMAT], bytes].concat())] {
        let _ = decode_game(code, 1, &record);
        let Ok(room) = decode_room(&record) else { continue };
        let now = ServiceTime::from_micros(1 << 40);
        let moment = Moment { now, presence: Presence::empty_since(now), grace: Duration::ZERO };
        let play = Command { action: Action::Move { column: 4, ply: None }, game: None };
        let after_moves = Person::BOTH.map(|by| room.apply(by, play, &moment).ok().flatten());
        for room in after_moves.into_iter().chain([room.flag(now), Some(room)]).flatten() {
            let reread = decode_room(&encode_room(&room)).expect("what was written is readable");
            assert_eq!(reread.state(code, &moment).version, room.version);
            assert_eq!(encode_room(&reread), encode_room(&room));
        }
    }
}
