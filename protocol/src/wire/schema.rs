use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use crate::event::{EventGames, EventView, Series};
use crate::request::Frame;
use crate::{
    AdminStatus, Careers, Devices, Findings, FinishedGame, History, Leaders, Notice, Overview,
    Reports, Restrictions, RoomGames, ServerInfo, ServerMessage, Writings,
};

/// A JSON Schema that every frame matches. `$defs` holds `Request` for a client's frames,
/// `ServerMessage` for the server's, and the routes' `FinishedGame`, `RoomGames`, `ServerInfo`,
/// `Overview`, `History`, `Devices`, `Careers`, `Leaders`, `EventView`, `EventGames` and `Series`,
/// `Notice` for a push message, and the operator's answers.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(bound_integer));
    let dialect = settings.meta_schema.clone();
    let mut generator = settings.into_generator();
    let frames = [generator.subschema_for::<Frame>(), generator.subschema_for::<ServerMessage>()];
    generator.subschema_for::<FinishedGame>();
    generator.subschema_for::<RoomGames>();
    generator.subschema_for::<ServerInfo>();
    generator.subschema_for::<Overview>();
    generator.subschema_for::<History>();
    generator.subschema_for::<Devices>();
    generator.subschema_for::<Careers>();
    generator.subschema_for::<Leaders>();
    generator.subschema_for::<Notice>();
    generator.subschema_for::<EventGames>();
    generator.subschema_for::<EventView>();
    generator.subschema_for::<Series>();
    generator.subschema_for::<AdminStatus>();
    generator.subschema_for::<Findings>();
    generator.subschema_for::<Reports>();
    generator.subschema_for::<Restrictions>();
    generator.subschema_for::<Writings>();
    json!({
        "$schema": dialect,
        "title": "connect4 wire protocol, version 1",
        "anyOf": frames,
        "$defs": generator.take_definitions(true),
    })
}

/// schemars gives an integer's width as a format, such as `uint32`. JSON Schema has no such formats,
/// and a strict validator refuses them.
fn bound_integer(schema: &mut Schema) {
    if schema.remove("format").is_some_and(|format| format == "uint32")
        && schema.get("maximum").is_none()
    {
        schema.insert("maximum".into(), u32::MAX.into());
    }
}
