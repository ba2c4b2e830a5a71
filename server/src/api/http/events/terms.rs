//! Reading the request for a new event, with an error that names the field at fault.

use std::ops::RangeInclusive;

use connect4_protocol::event::{EventName, Format, Naming};
use connect4_protocol::request::read_rules;
use connect4_protocol::{BadTimeControl, TimeControl};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::api::http::error::HttpError;
use crate::domain::event::{System, Terms};

pub(super) const EXAMPLE: &str =
    r#"{"name": "…", "format": "arena", "clock": {"initial_s": 60, "increment_s": 1}}"#;

const USUAL_DURATION_S: u32 = 20 * 60;
const USUAL_REST_S: u32 = 5;

struct Fields(Map<String, Value>);

pub(super) fn read(body: Map<String, Value>) -> Result<(EventName, Terms), HttpError> {
    let mut fields = Fields(body);
    let name: String = fields.required("name", "a string")?;
    let name =
        EventName::new(&name).map_err(|why| HttpError::bad_request(format!("`name` {why}.")))?;
    let formats = "arena or round_robin";
    let system = match fields.required("format", formats)? {
        Format::Arena => System::Arena {
            duration_s: fields.seconds("duration_s", 1..=86_400)?.unwrap_or(USUAL_DURATION_S),
        },
        Format::RoundRobin => System::RoundRobin,
        _ => return Err(must_be("format", formats)),
    };
    let clock: TimeControl = fields.required("clock", &format!("a clock: {BadTimeControl}"))?;
    let rules = fields.optional::<Value>("rules", "an object")?;
    let rules = rules.map(|it| read_rules(&it.to_string())).transpose();
    let terms = Terms {
        rules: rules.map_err(HttpError::bad_request)?.unwrap_or_default(),
        is_rated: fields.optional("rated", "true or false")?.unwrap_or(false),
        system,
        clock,
        rest_s: fields.seconds("rest_s", 0..=60)?.unwrap_or(USUAL_REST_S),
        has_chat: fields.optional("chat", "true or false")?.unwrap_or(false),
        generates_names: fields.optional("names", "typed or generated")? == Some(Naming::Generated),
    };
    Ok((name, terms))
}

impl Fields {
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

    fn seconds(
        &mut self,
        name: &str,
        range: RangeInclusive<u32>,
    ) -> Result<Option<u32>, HttpError> {
        let what = format!("a whole number from {} to {}", range.start(), range.end());
        match self.optional(name, &what)? {
            Some(seconds) if !range.contains(&seconds) => Err(must_be(name, &what)),
            seconds => Ok(seconds),
        }
    }
}

fn must_be(name: &str, what: &str) -> HttpError {
    HttpError::bad_request(format!("`{name}` must be {what}."))
}
