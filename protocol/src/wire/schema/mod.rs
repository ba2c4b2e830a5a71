//! The wire's types as JSON Schema, in the forms from which the usual generators make good code.

mod spelling;
mod unions;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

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
    let mut schemas = Schemas::new(Dialect::JsonSchema);
    let frames = [schemas.refer_to::<Frame>(), schemas.refer_to::<ServerMessage>()];
    schemas.refer_to::<FinishedGame>();
    schemas.refer_to::<RoomGames>();
    schemas.refer_to::<ServerInfo>();
    schemas.refer_to::<Overview>();
    schemas.refer_to::<History>();
    schemas.refer_to::<Devices>();
    schemas.refer_to::<Careers>();
    schemas.refer_to::<Leaders>();
    schemas.refer_to::<EventGames>();
    schemas.refer_to::<EventView>();
    schemas.refer_to::<Series>();
    schemas.refer_to::<AdminStatus>();
    schemas.refer_to::<Findings>();
    schemas.refer_to::<Reports>();
    schemas.refer_to::<Restrictions>();
    schemas.refer_to::<Writings>();
    json!({
        "$schema": schemas.generator.settings().meta_schema,
        "title": "Frame",
        "description": "A frame of the connect4 wire protocol, version 1.",
        "anyOf": frames,
        "$defs": schemas.into_definitions(),
    })
}

/// The kind of document that schemas are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Draft 2020-12.
    JsonSchema,
    /// OpenAPI 3.1.
    OpenApi,
}

/// The named types of one document. They begin with those of the socket, and of a push message.
pub struct Schemas {
    generator: SchemaGenerator,
    dialect: Dialect,
}

impl Dialect {
    fn definitions_path(self) -> &'static str {
        match self {
            Self::JsonSchema => "/$defs",
            Self::OpenApi => "/components/schemas",
        }
    }
}

impl Schemas {
    /// One for each document.
    pub fn new(dialect: Dialect) -> Self {
        let mut settings = SchemaSettings::draft2020_12();
        settings.definitions_path = dialect.definitions_path().into();
        let mut schemas = Self { generator: settings.into_generator(), dialect };
        schemas.refer_to::<Frame>();
        schemas.refer_to::<ServerMessage>();
        schemas.refer_to::<Notice>();
        schemas
    }

    /// Adds `T`, and gives a reference to it.
    pub fn refer_to<T: JsonSchema>(&mut self) -> Value {
        respelt(self.generator.subschema_for::<T>())
    }

    /// Gives the schema of `T` itself, and adds only the types within it.
    pub fn spell_out<T: JsonSchema>(&mut self) -> Value {
        respelt(T::json_schema(&mut self.generator))
    }

    /// By name, to stand where the dialect keeps them.
    pub fn into_definitions(mut self) -> Map<String, Value> {
        let mut definitions = self.generator.take_definitions(false);
        let path = self.dialect.definitions_path();
        for (union, suffix) in [("Request", "Request"), ("ServerMessage", "Message")] {
            let mapping = unions::name_members(&mut definitions, path, union, suffix);
            // A strict validator of JSON Schema would refuse this keyword.
            if self.dialect == Dialect::OpenApi {
                definitions[union]["discriminator"] =
                    json!({"propertyName": "type", "mapping": mapping});
            }
        }
        let respell = |(name, schema)| Some((name, respelt(Schema::try_from(schema).ok()?)));
        definitions.into_iter().filter_map(respell).collect()
    }
}

fn respelt(mut schema: Schema) -> Value {
    RecursiveTransform(spelling::respell).transform(&mut schema);
    schema.into()
}
