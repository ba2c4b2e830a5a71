//! An event's rows as the bytes that are stored.
//!
//! Postcard goes by position, so the structs and enums here are the format. Never reorder or change
//! a released one: a new layout takes a new format byte, and the old ones stay readable.

use connect4_protocol::event::EventName;
use connect4_protocol::{Name, Reason, Seat, TimeControl};
use serde::{Deserialize, Serialize};

use super::{Ending, Entrant, Head, Pairing, Phase, Standing, System, Terms, Verdict};
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::domain::seal::Unreadable::{self, Damaged};
use crate::domain::seal::{parse, seal, unseal};
use crate::domain::time::ServiceTime;

const FORMAT: u8 = 1;
/// From 2 on, the organiser's player follows the [`StoredHead`].
const HEAD_FORMAT: u8 = 2;

/// Each of these is stored as its place in the list.
const PHASES: [Phase; 4] = [Phase::Waiting, Phase::Running, Phase::Finishing, Phase::Over];
const STANDINGS: [Standing; 3] = [Standing::Entered, Standing::Erased, Standing::Removed];
const REASONS: [Reason; 6] =
    [Reason::Four, Reason::Full, Reason::Resign, Reason::Agreed, Reason::Time, Reason::Abandoned];

#[derive(Serialize, Deserialize)]
struct StoredHead<'a> {
    name: &'a str,
    organiser: [u8; 16],
    /// Absent for a round robin.
    duration_s: Option<u32>,
    clock: (u32, u32),
    rest_s: u32,
    has_chat: bool,
    generates_names: bool,
    phase: usize,
    began_at_us: i64,
    field: Vec<usize>,
    round: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredEntrant<'a> {
    name: &'a str,
    token: [u8; 16],
    player: Option<[u8; 16]>,
    key_token: Option<[u8; 16]>,
    is_bot: bool,
    is_paused: bool,
    ready_from_us: i64,
    standing: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredPairing<'a> {
    room: &'a str,
    entrants: [usize; 2],
    round: Option<u32>,
    ended_at_us: Option<i64>,
    /// The moves, the winner and the reason.
    verdict: Option<(&'a str, Option<Seat>, usize)>,
}

impl Head {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let Terms { system, clock, rest_s, has_chat, generates_names } = self.terms;
        let stored = StoredHead {
            name: self.name.as_str(),
            organiser: self.organiser.0,
            duration_s: match system {
                System::Arena { duration_s } => Some(duration_s),
                System::RoundRobin => None,
            },
            clock: (clock.initial_s(), clock.increment_s()),
            rest_s,
            has_chat,
            generates_names,
            phase: place_in(&PHASES, self.phase),
            began_at_us: self.began_at.as_micros(),
            field: self.field.clone(),
            round: self.round,
        };
        seal(HEAD_FORMAT, &(stored, self.player.map(|player| player.0)))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let (stored, player): (StoredHead<'_>, _) = match unseal(record, HEAD_FORMAT)? {
            (1, body) => (parse(body)?, None),
            (_, body) => parse(body)?,
        };
        let StoredHead { duration_s, clock: (initial, gain), rest_s, has_chat, .. } = stored;
        Ok(Self {
            name: EventName::new(stored.name).map_err(|_| Damaged("its name"))?,
            organiser: TokenHash(stored.organiser),
            player: player.map(PlayerId),
            terms: Terms {
                system: duration_s
                    .map_or(System::RoundRobin, |duration_s| System::Arena { duration_s }),
                clock: TimeControl::new(initial, gain).map_err(|_| Damaged("its time control"))?,
                rest_s,
                has_chat,
                generates_names: stored.generates_names,
            },
            phase: *PHASES.get(stored.phase).ok_or(Damaged("its phase"))?,
            began_at: ServiceTime::from_micros(stored.began_at_us),
            field: stored.field,
            round: stored.round,
        })
    }
}

impl Entrant {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let stored = StoredEntrant {
            name: self.name.as_str(),
            token: self.token.0,
            player: self.player.map(|player| player.0),
            key_token: self.key_token.map(|token| token.0),
            is_bot: self.is_bot,
            is_paused: self.is_paused,
            ready_from_us: self.ready_from.as_micros(),
            standing: place_in(&STANDINGS, self.standing),
        };
        seal(FORMAT, &stored)
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let stored: StoredEntrant<'_> = parse(unseal(record, FORMAT)?.1)?;
        let mut entrant = Self {
            name: Name::new(stored.name).map_err(|_| Damaged("a name"))?,
            token: TokenHash(stored.token),
            player: stored.player.map(PlayerId),
            key_token: stored.key_token.map(TokenHash),
            is_bot: stored.is_bot,
            is_paused: stored.is_paused,
            ready_from: ServiceTime::from_micros(stored.ready_from_us),
            standing: *STANDINGS.get(stored.standing).ok_or(Damaged("an entrant's standing"))?,
        };
        // An earlier release left an erased entrant their first token.
        if entrant.standing == Standing::Erased {
            entrant.end_tokens();
        }
        Ok(entrant)
    }
}

impl Pairing {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let verdict = self.verdict();
        let stored = StoredPairing {
            room: self.room.as_str(),
            entrants: self.entrants,
            round: self.round,
            ended_at_us: self.ending.map(|ending| ending.at.as_micros()),
            verdict: verdict
                .as_ref()
                .map(|it| (it.moves.as_str(), it.winner, place_in(&REASONS, it.reason))),
        };
        seal(FORMAT, &stored)
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let stored: StoredPairing<'_> = parse(unseal(record, FORMAT)?.1)?;
        let verdict = stored.verdict.map(|(moves, winner, reason)| {
            let moves = moves.parse().map_err(|_| Damaged("a game's moves"))?;
            Ok(Verdict { moves, winner, reason: *REASONS.get(reason).unwrap_or(&Reason::Unknown) })
        });
        let verdict = verdict.transpose()?;
        Ok(Self {
            room: stored.room.parse().map_err(|_| Damaged("a game's room"))?,
            entrants: stored.entrants,
            round: stored.round,
            ending: stored
                .ended_at_us
                .map(|at| Ending { at: ServiceTime::from_micros(at), verdict }),
        })
    }
}

fn place_in<T: PartialEq>(list: &[T], value: T) -> usize {
    list.iter().position(|it| *it == value).unwrap_or(list.len())
}
