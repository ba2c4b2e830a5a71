//! Reading the request for a new event, with an error that names the field at fault.

use std::ops::RangeInclusive;
use std::time::Duration;

use connect4_protocol::event::{EventName, Format, Naming};
use connect4_protocol::request::read_rules;
use connect4_protocol::{BadTimeControl, TimeControl};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::api::http::error::HttpError;
use crate::domain::event::{Head, System, Terms};

pub(super) const EXAMPLE: &str =
    r#"{"name": "…", "format": "arena", "clock": {"initial_s": 60, "increment_s": 1}}"#;

const USUAL_DURATION_S: u32 = 20 * 60;
const USUAL_ROUNDS: u32 = 5;
const USUAL_REST_S: u32 = 5;
/// An event is kept until its start.
const FURTHEST_START: Duration = Duration::from_secs(366 * 24 * 60 * 60);

struct Fields(Map<String, Value>);

pub(super) fn read(
    body: Map<String, Value>,
    today: Timestamp,
) -> Result<(EventName, Terms), HttpError> {
    let mut fields = Fields(body);
    let name: String = fields.required("name", "a string")?;
    let name =
        EventName::new(&name).map_err(|why| HttpError::bad_request(format!("`name` {why}.")))?;
    let formats = "arena, round_robin, swiss or knockout";
    let system = match fields.required("format", formats)? {
        Format::Arena => System::Arena {
            duration_s: fields.number("duration_s", 1..=86_400)?.unwrap_or(USUAL_DURATION_S),
        },
        Format::RoundRobin => System::RoundRobin,
        Format::Swiss => {
            System::Swiss { rounds: fields.number("rounds", 1..=20)?.unwrap_or(USUAL_ROUNDS) }
        }
        Format::Knockout => System::Knockout,
        _ => return Err(must_be("format", formats)),
    };
    let clock: TimeControl = fields.required("clock", &format!("a clock: {BadTimeControl}"))?;
    let rules = fields.optional::<Value>("rules", "an object")?;
    let rules = rules.map(|it| read_rules(&it.to_string())).transpose();
    let terms = Terms {
        rules: rules.map_err(HttpError::bad_request)?.unwrap_or_default(),
        is_rated: fields.optional("rated", "true or false")?.unwrap_or(false),
        starts_at: fields.date("starts_at", today)?,
        system,
        clock,
        rest_s: fields.number("rest_s", 0..=60)?.unwrap_or(USUAL_REST_S),
        has_chat: fields.optional("chat", "true or false")?.unwrap_or(false),
        generates_names: fields.optional("names", "typed or generated")? == Some(Naming::Generated),
    };
    Ok((name, terms))
}

/// Reads the request for the event that follows one with this head. It has all of that one's
/// settings but its date, unless `changes` say otherwise.
pub(super) fn read_changes(
    head: &Head,
    changes: Map<String, Value>,
    today: Timestamp,
) -> Result<(EventName, Terms), HttpError> {
    let terms = head.terms;
    let length = match terms.system {
        System::Arena { duration_s } => Some(("duration_s", json!(duration_s))),
        System::Swiss { rounds } => Some(("rounds", json!(rounds))),
        System::RoundRobin | System::Knockout => None,
    };
    let settings = [
        ("name", json!(head.name)),
        ("format", json!(terms.system.format())),
        ("clock", json!(terms.clock)),
        ("rules", json!(terms.rules)),
        ("rated", json!(terms.is_rated)),
        ("rest_s", json!(terms.rest_s)),
        ("chat", json!(terms.has_chat)),
        ("names", json!(terms.naming())),
    ];
    let settings = settings.into_iter().chain(length).map(|(name, value)| (name.into(), value));
    read(settings.chain(changes).collect(), today)
}

impl Fields {
    fn date(&mut self, name: &str, today: Timestamp) -> Result<Option<Timestamp>, HttpError> {
        let what = "a date and a time with its zone, such as 2027-05-01T19:30:00+02:00, and at most a year ahead";
        let possible = Timestamp::UNIX_EPOCH..=today.checked_add(FURTHEST_START).unwrap_or(today);
        let parse = |text: String| text.parse().ok().filter(|date| possible.contains(date));
        self.optional(name, what)?
            .map(|text| parse(text).ok_or_else(|| must_be(name, what)))
            .transpose()
    }

    fn required<T: DeserializeOwned>(&mut self, name: &str, what: &str) -> Result<T, HttpError> {
        let missing = || HttpError::bad_request(format!("`{name}` is missing."));
        self.optional(name, what)?.ok_or_else(missing)
    }

    /// A field that is `null` counts as absent.
    fn optional<T: DeserializeOwned>(
        &mut self,
        name: &str,
        what: &str,
    ) -> Result<Option<T>, HttpError> {
        let value = self.0.remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|_| must_be(name, what))
    }

    fn number(&mut self, name: &str, range: RangeInclusive<u32>) -> Result<Option<u32>, HttpError> {
        let what = format!("a whole number from {} to {}", range.start(), range.end());
        match self.optional(name, &what)? {
            Some(number) if !range.contains(&number) => Err(must_be(name, &what)),
            number => Ok(number),
        }
    }
}

fn must_be(name: &str, what: &str) -> HttpError {
    HttpError::bad_request(format!("`{name}` must be {what}."))
}
