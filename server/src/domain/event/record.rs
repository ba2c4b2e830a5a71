//! An event's rows as the bytes that are stored.
//!
//! Postcard goes by position, so the types that are sealed here are the format. Never reorder or
//! change a released one: a new layout takes a new format byte, and the old ones stay readable.

use super::{Ending, Entrant, Head, Pairing, Standing};
use crate::domain::seal::{Unreadable, parse, seal, unseal};

const FORMAT: u8 = 1;
const HEAD_FORMAT: u8 = 2;

impl Head {
    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(HEAD_FORMAT, self)
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        match unseal(record, HEAD_FORMAT)? {
            // Format 1 ends before the organiser's player, and a zero is postcard's `None`.
            (1, body) => parse(&[body, &[0]].concat()),
            (_, body) => parse(body),
        }
    }
}

impl Entrant {
    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(FORMAT, self)
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let mut entrant: Self = parse(unseal(record, FORMAT)?.1)?;
        // An earlier release left an erased entrant their first token.
        if entrant.standing == Standing::Erased {
            entrant.end_tokens();
        }
        Ok(entrant)
    }
}

impl Pairing {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let ended_at = self.ending.map(|ending| ending.at);
        seal(FORMAT, &(self.room, self.entrants, self.round, ended_at, self.verdict()))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let (room, entrants, round, ended_at, verdict): (_, _, _, Option<_>, _) =
            parse(unseal(record, FORMAT)?.1)?;
        Ok(Self { room, entrants, round, ending: ended_at.map(|at| Ending { at, verdict }) })
    }
}
