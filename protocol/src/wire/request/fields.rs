//! Reads a client's frame one field at a time, so that an error names the field, keeps the `id`
//! and never quotes a value, which could be a token.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Number;
use serde_json::value::RawValue;

use crate::{
    BadRules, BadTimeControl, ChatText, Days, First, Name, OfferKind, RoomCode, Rules, Seat, Size,
    Start, TimeControl, Token,
};

/// The fields of a JSON object, with their values still unread.
pub(super) struct Fields<'a>(Vec<(Text<'a>, &'a RawValue)>);

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

/// A type that a message's field can have.
pub(super) trait Field<'a>: Sized {
    /// The error is a sentence about the field, without its name.
    fn read(json: &'a str) -> Result<Self, String>;
}

impl<'a> Fields<'a> {
    pub(super) fn parse(frame: &'a str) -> Result<Self, String> {
        if !frame.trim_start().starts_with('{') {
            return Err("A message must be a JSON object.".into());
        }
        serde_json::from_str(frame)
            .map_err(|error| format!("The message is not valid JSON: {error}."))
    }

    pub(super) fn required<T: Field<'a>>(&self, name: &str) -> Result<T, String> {
        self.optional(name)?.ok_or_else(|| format!("`{name}` is missing."))
    }

    /// A field that is `null` counts as absent.
    pub(super) fn optional<T: Field<'a>>(&self, name: &str) -> Result<Option<T>, String> {
        let mut values = self.0.iter().filter(|(key, _)| key.0 == name).map(|(_, it)| it.get());
        match (values.next(), values.next()) {
            (_, Some(_)) => Err(format!("`{name}` is given twice.")),
            (None | Some("null"), None) => Ok(None),
            (Some(json), None) => T::read(json).map(Some).map_err(|why| format!("`{name}` {why}.")),
        }
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(field) = object.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

fn expecting<'a, T: Deserialize<'a>>(what: &str, json: &'a str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|_| format!("must be {what}"))
}

fn one_of<'a, T: Deserialize<'a>>(words: &str, json: &'a str) -> Result<T, String> {
    // Serde would also take an enum written as an object.
    expecting(words, if json.starts_with('"') { json } else { "" })
}

impl<'a> Field<'a> for Text<'a> {
    fn read(json: &'a str) -> Result<Self, String> {
        expecting("a string of valid Unicode", json)
    }
}

impl Field<'_> for String {
    fn read(json: &str) -> Result<Self, String> {
        Ok(Text::read(json)?.0.into_owned())
    }
}

impl Field<'_> for Vec<String> {
    fn read(json: &str) -> Result<Self, String> {
        expecting("a list of strings", json)
    }
}

impl Field<'_> for Token {
    fn read(json: &str) -> Result<Self, String> {
        String::read(json).map(Self::new)
    }
}

impl Field<'_> for RoomCode {
    fn read(json: &str) -> Result<Self, String> {
        Text::read(json)?.0.parse().map_err(|_| "must be a room code".into())
    }
}

impl Field<'_> for Name {
    fn read(json: &str) -> Result<Self, String> {
        Self::new(&Text::read(json)?.0).map_err(|fault| fault.to_string())
    }
}

impl Field<'_> for ChatText {
    fn read(json: &str) -> Result<Self, String> {
        Self::new(&Text::read(json)?.0).map_err(|fault| fault.to_string())
    }
}

impl Field<'_> for bool {
    fn read(json: &str) -> Result<Self, String> {
        expecting("true or false", json)
    }
}

impl Field<'_> for Days {
    fn read(json: &str) -> Result<Self, String> {
        expecting("a whole number from 1 to 14", json)
    }
}

impl Field<'_> for Seat {
    fn read(json: &str) -> Result<Self, String> {
        expecting("1 or 2", json)
    }
}

impl Field<'_> for OfferKind {
    fn read(json: &str) -> Result<Self, String> {
        one_of("draw, restart or takeback", json)
    }
}

impl Field<'_> for First {
    fn read(json: &str) -> Result<Self, String> {
        one_of("host, guest or random", json)
    }
}

impl Field<'_> for Start {
    fn read(json: &str) -> Result<Self, String> {
        one_of("empty, swap or balanced", json)
    }
}

impl Field<'_> for Number {
    fn read(json: &str) -> Result<Self, String> {
        let whole = serde_json::from_str(json).ok().filter(|number: &Self| !number.is_f64());
        whole.ok_or_else(|| "must be an integer of at most 64 bits".into())
    }
}

/// Saturates, since a column or a guard above `i64::MAX` is as wrong as `i64::MAX` is.
impl Field<'_> for i64 {
    fn read(json: &str) -> Result<Self, String> {
        Ok(Number::read(json)?.as_i64().unwrap_or(Self::MAX))
    }
}

impl Field<'_> for TimeControl {
    fn read(json: &str) -> Result<Self, String> {
        // Serde would also fill a struct from an array.
        let control = serde_json::from_str(json).ok().filter(|_| json.starts_with('{'));
        control.ok_or_else(|| format!("is wrong: {BadTimeControl}"))
    }
}

/// An unknown key is refused, since a game under other rules than were asked for is worse than none.
impl Field<'_> for Rules {
    fn read(json: &str) -> Result<Self, String> {
        const KEYS: [&str; 4] = ["columns", "rows", "pop_out", "start"];
        let fields = Fields::parse(json).map_err(|_| "must be an object")?;
        if fields.0.iter().any(|(key, _)| !KEYS.contains(&&*key.0)) {
            return Err(format!("has an unknown key; the keys are {}", KEYS.join(", ")));
        }
        let read = || {
            let columns = fields.optional("columns")?.unwrap_or(Size::CLASSIC.columns().into());
            let rows = fields.optional("rows")?.unwrap_or(Size::CLASSIC.rows().into());
            let (pop_out, start) = (fields.optional("pop_out")?, fields.optional("start")?);
            let on = |size| Self::new(size, pop_out == Some(true), start.unwrap_or_default());
            Size::new(columns, rows)
                .map_err(BadRules::from)
                .and_then(on)
                .map_err(|it| it.to_string())
        };
        read().map_err(|why: String| format!("is wrong: {}", why.trim_end_matches('.')))
    }
}
