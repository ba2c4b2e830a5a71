//! Reading the request for a new event, with an error that names the field at fault.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::time::Duration;

use connect4_protocol::event::{EventName, Format, Naming};
use connect4_protocol::request::read_rules;
use connect4_protocol::{BadTimeControl, Rules, TimeControl};
use jiff::Timestamp;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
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

const DURATION_S: RangeInclusive<u32> = 1..=86_400;
const ROUNDS: RangeInclusive<u32> = 1..=20;
const REST_S: RangeInclusive<u32> = 0..=60;

#[derive(Deserialize)]
pub(super) struct NewEvent(Map<String, Value>);

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct EventChanges(#[schemars(with = "Fields")] Map<String, Value>);

/// An event's settings. One that is absent has its default or, in a series, stays as it was.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct Fields {
    /// 1 to 60 characters.
    name: Option<Field<String>>,
    format: Option<Field<Format>>,
    clock: Option<Field<TimeControl>>,
    rules: Option<Field<Rules>>,
    /// Whether its games move the entrants' ratings.
    rated: Option<Field<bool>>,
    /// For how long an arena pairs its entrants. The default is 1,200.
    #[schemars(range(min = *DURATION_S.start(), max = *DURATION_S.end()))]
    duration_s: Option<Field<u32>>,
    /// How many rounds a Swiss has. The default is 5.
    #[schemars(range(min = *ROUNDS.start(), max = *ROUNDS.end()))]
    rounds: Option<Field<u32>>,
    /// The pause after a game. The default is 5.
    #[schemars(range(min = *REST_S.start(), max = *REST_S.end()))]
    rest_s: Option<Field<u32>>,
    /// Whether its rooms have chat. By default they have none.
    chat: Option<Field<bool>>,
    names: Option<Field<Naming>>,
    /// When it starts by itself, in RFC 3339, and at most a year ahead. It is never inherited.
    starts_at: Option<Field<String>>,
}

/// A value that should be a `T`. It is read by itself, so that an error can name it.
#[derive(Deserialize)]
#[serde(transparent)]
struct Field<T>(Value, #[serde(skip)] PhantomData<T>);

pub(super) fn read(
    NewEvent(body): NewEvent,
    today: Timestamp,
) -> Result<(EventName, Terms), HttpError> {
    let fields =
        Fields::deserialize(body).map_err(|_| HttpError::bad_request("The body is no object."))?;
    let name = required(fields.name, "name", "a string")?;
    let name =
        EventName::new(&name).map_err(|why| HttpError::bad_request(format!("`name` {why}.")))?;
    let formats = "arena, round_robin, swiss or knockout";
    let system = match required(fields.format, "format", formats)? {
        Format::Arena => System::Arena {
            duration_s: number(fields.duration_s, "duration_s", DURATION_S)?
                .unwrap_or(USUAL_DURATION_S),
        },
        Format::RoundRobin => System::RoundRobin,
        Format::Swiss => System::Swiss {
            rounds: number(fields.rounds, "rounds", ROUNDS)?.unwrap_or(USUAL_ROUNDS),
        },
        Format::Knockout => System::Knockout,
        _ => return Err(must_be("format", formats)),
    };
    let clock = required(fields.clock, "clock", &format!("a clock: {BadTimeControl}"))?;
    let rules = fields.rules.map(|Field(rules, _)| read_rules(&rules.to_string())).transpose();
    let terms = Terms {
        rules: rules.map_err(HttpError::bad_request)?.unwrap_or_default(),
        is_rated: optional(fields.rated, "rated", "true or false")?.unwrap_or(false),
        starts_at: date(fields.starts_at, "starts_at", today)?,
        system,
        clock,
        rest_s: number(fields.rest_s, "rest_s", REST_S)?.unwrap_or(USUAL_REST_S),
        has_chat: optional(fields.chat, "chat", "true or false")?.unwrap_or(false),
        generates_names: optional(fields.names, "names", "typed or generated")?
            == Some(Naming::Generated),
    };
    Ok((name, terms))
}

/// Reads the request for the event that follows one with this head. It has all of that one's
/// settings but its date, unless `changes` say otherwise.
pub(super) fn read_changes(
    head: &Head,
    EventChanges(changes): EventChanges,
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
    // A generated client sends `null` for each setting that it leaves alone.
    let changes = changes.into_iter().filter(|(_, value)| !value.is_null());
    read(NewEvent(settings.chain(changes).collect()), today)
}

fn date(
    field: Option<Field<String>>,
    name: &str,
    today: Timestamp,
) -> Result<Option<Timestamp>, HttpError> {
    let what = "a date and a time with its zone, such as 2027-05-01T19:30:00+02:00, and at most a year ahead";
    let possible = Timestamp::UNIX_EPOCH..=today.checked_add(FURTHEST_START).unwrap_or(today);
    let parse = |text: String| text.parse().ok().filter(|date| possible.contains(date));
    optional(field, name, what)?
        .map(|text| parse(text).ok_or_else(|| must_be(name, what)))
        .transpose()
}

fn required<T: DeserializeOwned>(
    field: Option<Field<T>>,
    name: &str,
    what: &str,
) -> Result<T, HttpError> {
    let missing = || HttpError::bad_request(format!("`{name}` is missing."));
    optional(field, name, what)?.ok_or_else(missing)
}

fn optional<T: DeserializeOwned>(
    field: Option<Field<T>>,
    name: &str,
    what: &str,
) -> Result<Option<T>, HttpError> {
    field.map(|Field(value, _)| T::deserialize(value).map_err(|_| must_be(name, what))).transpose()
}

fn number(
    field: Option<Field<u32>>,
    name: &str,
    range: RangeInclusive<u32>,
) -> Result<Option<u32>, HttpError> {
    let what = format!("a whole number from {} to {}", range.start(), range.end());
    match optional(field, name, &what)? {
        Some(number) if !range.contains(&number) => Err(must_be(name, &what)),
        number => Ok(number),
    }
}

fn must_be(name: &str, what: &str) -> HttpError {
    HttpError::bad_request(format!("`{name}` must be {what}."))
}

impl JsonSchema for NewEvent {
    fn schema_name() -> Cow<'static, str> {
        "NewEvent".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Fields::json_schema(generator);
        schema.insert("required".into(), json!(["name", "format", "clock"]));
        schema
    }
}

impl<T: JsonSchema> JsonSchema for Field<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}
