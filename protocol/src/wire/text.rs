use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthChar;

/// A player's or spectator's name: 1 to 24 characters. The default is `Guest`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Name(Arc<str>);

/// A chat line: 1 to 200 characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct ChatText(String);

/// An event's name: 1 to 60 characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct EventName(Arc<str>);

/// Why a name or a chat line is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadText {
    /// Nothing visible is left after cleaning.
    #[error("is empty")]
    Empty,
    /// It has more characters than the limit.
    #[error("has {length} characters, and at most {limit} are allowed")]
    TooLong {
        /// Unicode scalar values after cleaning.
        length: usize,
        /// The most allowed.
        limit: usize,
    },
}

impl Name {
    /// Drops control characters and bidirectional overrides, then trims. Blank gives `Guest`.
    pub fn new(typed: &str) -> Result<Self, BadText> {
        match clean(typed, 24) {
            Err(BadText::Empty) => Ok(Self::default()),
            cleaned => cleaned.map(|name| Self(name.into())),
        }
    }

    /// The cleaned name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl ChatText {
    /// Drops control characters and bidirectional overrides, then trims.
    pub fn new(typed: &str) -> Result<Self, BadText> {
        clean(typed, 200).map(Self)
    }

    /// The cleaned line.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl EventName {
    /// Drops control characters and bidirectional overrides, then trims.
    pub fn new(typed: &str) -> Result<Self, BadText> {
        clean(typed, 60).map(|name| Self(name.into()))
    }

    /// The cleaned name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub(super) fn clean(typed: &str, limit: usize) -> Result<String, BadText> {
    let kept: String = typed.chars().filter(|&c| !c.is_control() && !is_bidi_override(c)).collect();
    let trimmed = kept.trim();
    match trimmed.chars().count() {
        _ if !trimmed.chars().any(is_visible) => Err(BadText::Empty),
        length if length > limit => Err(BadText::TooLong { length, limit }),
        _ => Ok(trimmed.to_owned()),
    }
}

fn is_visible(character: char) -> bool {
    // These take up room and draw nothing: a Hangul filler, the blank Braille cell, the annotation
    // and object marks, two blank hieroglyphs and the null notehead.
    let is_blank = matches!(
        character,
        '\u{115f}' | '\u{2800}' | '\u{fff9}'..='\u{fffc}' | '\u{13441}' | '\u{13442}' | '\u{1d159}'
    );
    !is_blank && !character.is_whitespace() && character.width() > Some(0)
}

/// Embeddings, overrides and isolates: left open, each reorders the text around a name.
fn is_bidi_override(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl Default for Name {
    fn default() -> Self {
        Self("Guest".into())
    }
}

impl TryFrom<String> for Name {
    type Error = BadText;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        Self::new(&typed)
    }
}

impl TryFrom<String> for ChatText {
    type Error = BadText;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        Self::new(&typed)
    }
}

impl TryFrom<String> for EventName {
    type Error = BadText;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        Self::new(&typed)
    }
}
