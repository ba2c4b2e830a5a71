use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

/// Digits and letters that are not mistaken for one another when read aloud or copied by hand.
const ALPHABET: &[u8; 31] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// The eight characters that name a room, or an event.
///
/// Parsing ignores letter case, spaces and hyphens, and accepts a whole invite link, also with
/// the words and punctuation of a sentence around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct RoomCode([u8; 8]);

/// A text that is neither a room code nor an invite link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a room code is 8 letters and digits (never 0, 1, i, l or o), or an invite link")]
pub struct BadRoomCode;

impl RoomCode {
    /// The code that `random` selects.
    pub fn from_random(mut random: u64) -> Self {
        let base = ALPHABET.len() as u64;
        Self(std::array::from_fn(|_| {
            let character = ALPHABET[(random % base) as usize];
            random /= base;
            character
        }))
    }

    /// The code in lower case.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl FromStr for RoomCode {
    type Err = BadRoomCode;

    fn from_str(input: &str) -> Result<Self, Self::Err> {
        let input = input.to_ascii_lowercase().replace("%20", " ");
        let segments: Vec<&str> = input.split('/').collect();
        let mut linked =
            segments.windows(2).filter(|it| matches!(it[0], "r" | "e")).map(|it| it[1]);
        linked.find_map(leading_code).or_else(|| leading_code(&input)).ok_or(BadRoomCode)
    }
}

/// The code that `text` starts with. A sentence may go on after it, but not a longer word.
fn leading_code(text: &str) -> Option<RoomCode> {
    let mut characters = text.trim_start_matches(|c: char| !c.is_alphanumeric()).chars();
    let code: String = characters.by_ref().filter(|&c| !is_separator(c)).take(8).collect();
    let code: [u8; 8] = code.as_bytes().try_into().ok()?;
    let ends_here = !characters.next().is_some_and(|c| c.is_ascii_alphanumeric());
    (ends_here && code.iter().all(|byte| ALPHABET.contains(byte))).then_some(RoomCode(code))
}

/// Phone keyboards and word processors turn hyphens into dashes.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, '-' | '\u{2010}'..='\u{2015}')
}

impl TryFrom<String> for RoomCode {
    type Error = BadRoomCode;

    fn try_from(input: String) -> Result<Self, Self::Error> {
        input.parse()
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for RoomCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl JsonSchema for RoomCode {
    fn schema_name() -> Cow<'static, str> {
        "RoomCode".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^[2-9a-hjkmnp-z]{8}$" })
    }
}
