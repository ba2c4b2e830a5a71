//! Checks that both players get each line of their chat, and get the last one again on returning.

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::{ChatLine, ChatLog, Seat};

#[derive(Default)]
pub(crate) struct ChatCheck {
    lines: i64,
    pub(crate) last_line: String,
    last_seat: Option<Seat>,
    /// By person, whether the last line has yet to reach their present socket.
    pub(crate) awaits: [bool; 2],
    /// Whether it has reached anyone.
    is_confirmed: bool,
}

impl ChatCheck {
    /// Gives the line's number, and its text, which is unlike any before.
    pub(crate) fn next_line(&mut self, seat: Seat, words: &str) -> (i64, &str) {
        let lines = self.lines + 1;
        let (last_line, last_seat) = (format!("{words} ({lines})"), Some(seat));
        *self = Self { lines, last_line, last_seat, awaits: [true; 2], is_confirmed: false };
        (lines, &self.last_line)
    }

    /// The person has a new socket.
    pub(crate) fn expect_log(&mut self, person: usize) {
        self.awaits[person] = self.lines > 0;
    }

    /// Says whether this is the first sign that the server has the last line.
    pub(crate) fn hear(&mut self, person: usize, line: &ChatLine) -> Result<bool, Fault> {
        let (heard, said) = ((line.text.as_str(), line.seat), (&*self.last_line, self.last_seat));
        if heard != said {
            let what = format!("a line's text and seat were {heard:?}, not {said:?}");
            return Err(Fault::new(Cause::WrongChat, what));
        }
        Ok(self.reach(person))
    }

    /// Like [`hear`](Self::hear). The last line may still be on its way, so a log need not have it.
    pub(crate) fn read_log(&mut self, person: usize, log: &ChatLog) -> Result<bool, Fault> {
        let texts = Vec::from_iter(log.lines.iter().map(|line| line.text.as_str()));
        // A line is sent again only before the next is said, so its copies are neighbours.
        if let Some(twice) = texts.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Fault::new(Cause::WrongChat, format!("the log has {:?} twice", twice[0])));
        }
        Ok(texts.last() == Some(&self.last_line.as_str()) && self.reach(person))
    }

    fn reach(&mut self, person: usize) -> bool {
        self.awaits[person] = false;
        !std::mem::replace(&mut self.is_confirmed, true)
    }
}
