//! The description of one method at one path, as it is being put together.

use connect4_protocol::Schemas;
use schemars::JsonSchema;
use serde_json::{Map, Value, json};

/// Which secret a route takes as `Authorization: Bearer`.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::api::http) enum Access {
    Open,
    Key,
    /// A key makes a difference, and is not needed.
    MaybeKey,
    Organiser,
    Search,
    Admin,
    /// The admin token, which some addresses do not need.
    MaybeAdmin,
}

pub(in crate::api::http) struct Operation<'a> {
    schemas: &'a mut Schemas,
    parameters: Vec<Value>,
    responses: Map<String, Value>,
    body: Option<Value>,
}

impl Access {
    pub(super) fn schemes() -> Value {
        let bearer = |what| json!({"type": "http", "scheme": "bearer", "description": what});
        json!({
            "key": bearer("A player's key: 22 to 128 characters that the client makes up."),
            "organiser": bearer("An event's token, a key of its organiser, or the admin token."),
            "search": bearer("The `new_token` of a `quick`, or with `room` of a `join`."),
            "admin": bearer("The server's `--admin-token`."),
        })
    }

    pub(super) fn security(self) -> Value {
        match self {
            Self::Open => json!([]),
            Self::Key => json!([{"key": []}]),
            Self::MaybeKey => json!([{"key": []}, {}]),
            Self::Organiser => json!([{"organiser": []}]),
            Self::Search => json!([{"search": []}]),
            Self::Admin => json!([{"admin": []}]),
            Self::MaybeAdmin => json!([{"admin": []}, {}]),
        }
    }
}

impl<'a> Operation<'a> {
    pub(super) fn new(schemas: &'a mut Schemas, path: &str) -> Self {
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters = names.map(path_parameter).collect();
        Self { schemas, parameters, responses: Map::new(), body: None }
    }

    /// Each field of `T` is a parameter.
    pub(in crate::api::http) fn takes_query<T: JsonSchema>(&mut self) {
        let mut query = self.schemas.spell_out::<T>();
        let required = query["required"].as_array().cloned().unwrap_or_default();
        for (name, schema) in query["properties"].as_object_mut().into_iter().flatten() {
            // A query can leave a value out, but has no `null`.
            if let Some(kind) = schema["type"].get(0) {
                schema["type"] = kind.clone();
            }
            let description = schema.as_object_mut().and_then(|it| it.remove("description"));
            self.parameters.push(json!({
                "name": name,
                "in": "query",
                "description": description.unwrap_or("".into()),
                "required": required.iter().any(|it| it == name),
                "schema": schema,
            }));
        }
    }

    pub(in crate::api::http) fn takes_body<T: JsonSchema>(&mut self, is_required: bool) {
        let content = json!({"application/json": {"schema": self.schemas.refer_to::<T>()}});
        self.body = Some(json!({"required": is_required, "content": content}));
    }

    pub(in crate::api::http) fn gives_json<T: JsonSchema>(&mut self, status: &str, meaning: &str) {
        let schema = self.schemas.refer_to::<T>();
        self.gives(status, meaning)["content"]["application/json"] = json!({"schema": schema});
    }

    pub(super) fn gives(&mut self, status: &str, meaning: &str) -> &mut Value {
        self.responses.entry(status).or_insert(json!({"description": meaning}))
    }

    pub(super) fn into_json(self) -> Value {
        let mut operation = json!({"parameters": self.parameters, "responses": self.responses});
        if let Some(body) = self.body {
            operation["requestBody"] = body;
        }
        operation
    }
}

fn path_parameter(name: &str) -> Value {
    let (kind, description) = match name {
        "room" => ("string", "A room's code. Under `/admin` it may be an event's."),
        "event" => ("string", "An event's code."),
        "code" => ("string", "A room's or an event's code."),
        "game" => ("integer", "A game's number in its room, from 1."),
        "entrant" => ("integer", "An entrant's number, from 1 in the order of entry."),
        "seat" => (
            "string",
            "`1`, `2`, `host` or `guest`. With an event's code, an entrant's number or `organiser`.",
        ),
        "player" => ("string", "A player's public id."),
        "device" => ("string", "An `id` from `/api/me/push`."),
        "id" => ("integer", "An `id` from the list."),
        "square" => ("string", "`A1` to `H8`, in either letter case."),
        _ => ("string", ""),
    };
    json!({
        "name": name,
        "in": "path",
        "description": description,
        "required": true,
        "schema": {"type": kind},
    })
}
