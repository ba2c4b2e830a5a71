//! An event's rows as the bytes that are stored.
//!
//! Postcard goes by position, so the types that are sealed here are the format. Never reorder or
//! change a released one: a new layout takes a new format byte, and the old ones stay readable.

use connect4_protocol::Rules;

use super::{Ending, Entrant, Head, Pairing, Standing, Verdict};
use crate::domain::seal::{Unreadable, parse, seal, unseal};
use crate::domain::setup::Setup;

const HEAD_FORMAT: u8 = 4;
const ENTRANT_FORMAT: u8 = 1;
const PAIRING_FORMAT: u8 = 2;

impl Head {
    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(HEAD_FORMAT, &(self, self.terms.rules, self.terms.is_rated))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let ((mut head, rules), is_rated): ((Self, _), _) = match unseal(record, HEAD_FORMAT)? {
            // Format 1 ends before the organiser's player, and a zero is postcard's `None`.
            (1, body) => ((parse(&[body, &[0]].concat())?, Rules::default()), false),
            (2, body) => ((parse(body)?, Rules::default()), false),
            (3, body) => (parse(body)?, false),
            (_, body) => parse(body)?,
        };
        (head.terms.rules, head.terms.is_rated) = (rules, is_rated);
        Ok(head)
    }
}

impl Entrant {
    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(ENTRANT_FORMAT, self)
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let mut entrant: Self = parse(unseal(record, ENTRANT_FORMAT)?.1)?;
        // An earlier release left an erased entrant their first token.
        if entrant.standing == Standing::Erased {
            entrant.end_tokens();
        }
        Ok(entrant)
    }
}

impl Pairing {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let ended_at = self.ending.as_ref().map(|ending| ending.at);
        let of_format_1 = (self.room, self.entrants, self.round, ended_at, self.verdict());
        let setup = self.verdict().and_then(|verdict| verdict.setup.unless_ordinary());
        seal(PAIRING_FORMAT, &(of_format_1, self.earlier_meetings, setup))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let (of_format_1, earlier_meetings, setup) = match unseal(record, PAIRING_FORMAT)? {
            (1, body) => (parse(body)?, 0, None::<Setup>),
            (_, body) => parse(body)?,
        };
        let (room, entrants, round, ended_at, mut verdict): (_, _, _, Option<_>, Option<Verdict>) =
            of_format_1;
        if let Some(verdict) = &mut verdict {
            verdict.setup = setup.unwrap_or_default();
            verdict.replay().ok_or(Unreadable::Damaged("its moves"))?;
        }
        let ending = ended_at.map(|at| Ending { at, verdict });
        Ok(Self { room, entrants, earlier_meetings, round, ending })
    }
}
