//! An event's rows as the bytes that are stored.
//!
//! Postcard goes by position, so the types that are sealed here are the format. Never reorder or
//! change a released one: a new layout takes a new format byte, and the old ones stay readable.

use connect4_protocol::Rules;
use jiff::Timestamp;

use super::entrant::Career;
use super::head::{Course, Links};
use super::{Ending, Entrant, Head, Pairing, Phase, Standing, Verdict};
use crate::domain::seal::{Unreadable, parse, seal, unseal};
use crate::domain::setup::Setup;

const HEAD_FORMAT: u8 = 4;
const ENTRANT_FORMAT: u8 = 2;
const PAIRING_FORMAT: u8 = 3;

impl Head {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let starts_at = self.terms.starts_at.map(Timestamp::as_millisecond);
        let additions = (self.terms.is_rated, starts_at, self.course, &self.links);
        seal(HEAD_FORMAT, &((self, self.terms.rules), additions))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        type Additions = (bool, Option<i64>, Course, Links);
        let ((mut head, rules), additions): ((Self, _), Option<Additions>) =
            match unseal(record, HEAD_FORMAT)? {
                // Format 1 ends before the organiser's player, and a zero is postcard's `None`.
                (1, body) => ((parse(&[body, &[0]].concat())?, Rules::default()), None),
                (2, body) => ((parse(body)?, Rules::default()), None),
                (3, body) => (parse(body)?, None),
                (_, body) => parse(body).map(|(older, additions)| (older, Some(additions)))?,
            };
        head.terms.rules = rules;
        head.course.has_first_rules = head.phase != Phase::Waiting;
        if let Some((is_rated, starts_at, course, links)) = additions {
            let starts_at = starts_at.map(Timestamp::from_millisecond).transpose();
            head.terms.starts_at = starts_at.map_err(|_| Unreadable::Damaged("its start"))?;
            (head.terms.is_rated, head.course, head.links) = (is_rated, course, links);
        }
        Ok(head)
    }
}

impl Entrant {
    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(ENTRANT_FORMAT, &(self, self.career))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let (mut entrant, career): (Self, _) = match unseal(record, ENTRANT_FORMAT)? {
            (1, body) => (parse(body)?, Career::default()),
            (_, body) => parse(body)?,
        };
        entrant.career = career;
        // An earlier release left an erased entrant their first token.
        if entrant.standing == Standing::Erased {
            entrant.end_tokens();
        }
        Ok(entrant)
    }
}

impl Pairing {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let ending = self.ending.as_ref();
        let ended_at = ending.map(|ending| ending.at);
        let of_format_1 = (self.room, self.entrants, self.round, ended_at, self.verdict());
        let setup = self.verdict().and_then(|verdict| verdict.setup.unless_ordinary());
        let rulings = ending.map_or((None, None), |it| (it.forfeit, it.correction));
        seal(PAIRING_FORMAT, &((of_format_1, self.earlier_meetings, setup), rulings))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let ((of_format_1, earlier_meetings, setup), (forfeit, correction)) =
            match unseal(record, PAIRING_FORMAT)? {
                (1, body) => ((parse(body)?, 0, None::<Setup>), (None, None::<[u8; 2]>)),
                (2, body) => (parse(body)?, (None, None)),
                (_, body) => parse(body)?,
            };
        let (room, entrants, round, ended_at, mut verdict): (_, _, _, Option<_>, Option<Verdict>) =
            of_format_1;
        if let Some(verdict) = &mut verdict {
            verdict.setup = setup.unwrap_or_default();
            verdict.replay().ok_or(Unreadable::Damaged("its moves"))?;
        }
        if correction.into_iter().flatten().any(|points| points > 2) {
            return Err(Unreadable::Damaged("its points"));
        }
        let ending = ended_at.map(|at| Ending { at, verdict, forfeit, correction });
        Ok(Self { room, entrants, earlier_meetings, round, ending })
    }
}
