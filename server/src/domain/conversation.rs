//! What a room's two players have said. It is stored beside the room, so that a move does not
//! write it again and a line does not change the room's version.

use connect4_protocol::{ChatLine, ChatText};
use serde::{Deserialize, Serialize};

use super::room::{Person, Room};
use super::seal::{Unreadable, parse, seal, unseal};

const KEPT_LINES: usize = 50;
/// Format 2 ends with the versions of the lines that are withheld.
const FORMAT: u8 = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Conversation {
    /// Counts the lines that were ever said, and the erasures. It is the conversation's version.
    said: u64,
    /// The version that last took lines away, or 0.
    erased_in: u64,
    /// Each with the version that added it.
    kept: Vec<(u64, Line)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub(crate) by: Person,
    /// What the speaker's client calls the line, so that it can send it again.
    pub(crate) id: Option<i64>,
    pub(crate) text: ChatText,
    /// The other person had blocked the speaker, who alone is shown it.
    pub(crate) is_withheld: bool,
}

/// Postcard goes by position, so this struct is the format. Never reorder or change it.
#[derive(Serialize, Deserialize)]
struct StoredLine<'a> {
    version: u64,
    by_host: bool,
    id: Option<i64>,
    text: &'a str,
}

impl Conversation {
    /// A conversation of `said` lines, none of which is kept.
    pub(crate) fn forgotten(said: u64) -> Self {
        Self { said, ..Self::default() }
    }

    pub(crate) fn said(&self) -> u64 {
        self.said
    }

    /// The conversation with one more line, or `None` if that line is in it already.
    pub(crate) fn with(&self, line: &Line) -> Option<Self> {
        let is_repeat = |kept: &Line| line.id.is_some() && (kept.by, kept.id) == (line.by, line.id);
        if self.kept.iter().map(|(_, line)| line).any(is_repeat) {
            return None;
        }
        let forgotten = (self.kept.len() + 1).saturating_sub(KEPT_LINES);
        let said = self.said.saturating_add(1);
        let kept = self.kept[forgotten..].iter().cloned().chain([(said, line.clone())]).collect();
        Some(Self { said, kept, ..*self })
    }

    /// The conversation with no line by `people`, or `None` if it has none. A full one always
    /// changes, since a client may still show older lines of theirs.
    pub(crate) fn without(&self, people: &[Person]) -> Option<Self> {
        let (said, mut kept) = (self.said.saturating_add(1), self.kept.clone());
        kept.retain(|(_, line)| !people.contains(&line.by));
        let may_be_shown = self.kept.len() == KEPT_LINES && !people.is_empty();
        (kept.len() < self.kept.len() || may_be_shown).then_some(Self {
            said,
            erased_in: said,
            kept,
        })
    }

    pub(crate) fn has_lost_lines_since(&self, heard: u64) -> bool {
        self.erased_in > heard
    }

    /// The kept lines that came after version `heard`, under the names and seats of `room`.
    pub(crate) fn lines_after(&self, heard: u64, room: &Room) -> Vec<ChatLine> {
        self.lines_that(|_| true, heard, room)
    }

    /// Those of [`lines_after`](Self::lines_after) that one of the two is shown.
    pub(crate) fn lines_for(&self, reader: Person, heard: u64, room: &Room) -> Vec<ChatLine> {
        self.lines_that(|line| line.by == reader || !line.is_withheld, heard, room)
    }

    pub(crate) fn has_text(&self, matches: impl Fn(&str) -> bool) -> bool {
        self.kept.iter().any(|(_, line)| matches(line.text.as_str()))
    }

    fn lines_that(&self, are: impl Fn(&Line) -> bool, heard: u64, room: &Room) -> Vec<ChatLine> {
        let as_chat = |(_, line): &(u64, Line)| ChatLine {
            name: room.name_of(line.by).cloned().unwrap_or_default(),
            seat: Some(room.seat_of(line.by)),
            text: line.text.clone(),
        };
        let is_shown = |(version, line): &&(u64, Line)| {
            *version > heard && !room.is_erased(line.by) && are(line)
        };
        self.kept.iter().filter(is_shown).map(as_chat).collect()
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let lines = self.kept.iter().map(|(version, line)| StoredLine {
            version: *version,
            by_host: line.by == Person::Host,
            id: line.id,
            text: line.text.as_str(),
        });
        let withheld =
            Vec::from_iter(self.kept.iter().filter(|it| it.1.is_withheld).map(|it| it.0));
        seal(FORMAT, &(self.said, self.erased_in, Vec::from_iter(lines), withheld))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let ((said, erased_in, lines), withheld): ((u64, u64, Vec<StoredLine<'_>>), Vec<u64>) =
            match unseal(record, FORMAT)? {
                (1, body) => (parse(body)?, Vec::new()),
                (_, body) => parse(body)?,
            };
        // A later release may find nothing visible in a line that this one kept.
        let kept = lines.into_iter().filter_map(|StoredLine { version, by_host, id, text }| {
            let by = if by_host { Person::Host } else { Person::Guest };
            let is_withheld = withheld.contains(&version);
            Some((version, Line { by, id, text: ChatText::new(text).ok()?, is_withheld }))
        });
        Ok(Self { said, erased_in, kept: kept.collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::room::tests::Bench;

    fn line(by: Person, id: Option<i64>) -> Line {
        Line { by, id, text: ChatText::new(&format!("{id:?}")).unwrap(), is_withheld: false }
    }

    #[test]
    fn keeps_the_last_fifty_lines() {
        let say = |talk: Conversation, id| talk.with(&line(Person::Host, Some(id))).unwrap();
        let talk = (1..=60).fold(Conversation::default(), say);
        let room = Bench::playing(None).room;
        let lines = talk.lines_after(0, &room);
        assert_eq!((lines.len(), lines[0].text.as_str()), (50, "Some(11)"));
        assert_eq!(talk.lines_after(59, &room), lines[49..]);
        assert_eq!(Conversation::decode(&talk.encode()), Ok(talk));
    }

    #[test]
    fn only_the_same_speakers_same_id_is_a_repeat() {
        let talk = Conversation::default().with(&line(Person::Host, Some(1))).unwrap();
        assert_eq!(talk.with(&line(Person::Host, Some(1))), None);
        assert!(talk.with(&line(Person::Guest, Some(1))).is_some());
        let unnamed = line(Person::Host, None);
        assert_eq!(talk.with(&unnamed).unwrap().with(&unnamed).unwrap().said(), 3);
    }
}
