use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::{FinishedGame, Request, ServerMessage};

/// A JSON Schema that every frame matches. `$defs` holds `Request` for a client's frames,
/// `ServerMessage` for the server's, and `FinishedGame`.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft2020_12();
    let dialect = settings.meta_schema.clone();
    let mut generator = settings.into_generator();
    let frames = [generator.subschema_for::<Request>(), generator.subschema_for::<ServerMessage>()];
    generator.subschema_for::<FinishedGame>();
    json!({
        "$schema": dialect,
        "title": "connect4 wire protocol, version 1",
        "anyOf": frames,
        "$defs": generator.take_definitions(true),
    })
}
