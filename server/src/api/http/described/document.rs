//! `/api/openapi.json`.

use std::sync::OnceLock;

use axum::body::Bytes;
use axum::http::Method;
use connect4_protocol::{Dialect, Schemas};
use serde_json::{Value, json};

use super::operation::{Access, Operation};
use crate::api::http::error::HttpError;

const ABOUT: &str = "The HTTP routes of a connect4 server. Games are played over the WebSocket at \
    `/ws`, whose frames are the schemas `Request` and `ServerMessage`. Later releases may add \
    fields, values and routes. `/admin` answers only on a server that has an `--admin-token`.";

#[derive(Default)]
pub(in crate::api::http) struct Document {
    entries: Vec<Entry>,
    /// Most servers are never asked for it.
    text: OnceLock<Bytes>,
}

pub(super) struct Entry {
    pub(super) method: Method,
    pub(super) path: String,
    pub(super) access: Access,
    pub(super) name: &'static str,
    pub(super) summary: &'static str,
    pub(super) describe: fn(&mut Operation<'_>),
}

impl Document {
    pub(in crate::api::http) fn text(&self) -> Bytes {
        self.text.get_or_init(|| self.json().to_string().into()).clone()
    }

    pub(super) fn add(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    fn json(&self) -> Value {
        let (mut schemas, mut paths) = (Schemas::new(Dialect::OpenApi), json!({}));
        for Entry { method, path, access, name, summary, describe } in &self.entries {
            let mut operation = Operation::new(&mut schemas, path);
            describe(&mut operation);
            operation.gives_json::<HttpError>("default", "A refusal.");
            let mut operation = operation.into_json();
            operation["operationId"] = json!(name);
            operation["summary"] = json!(summary);
            operation["security"] = access.security();
            paths[path][method.as_str().to_lowercase()] = operation;
        }
        json!({
            "openapi": "3.1.0",
            "info": {
                "title": "connect4",
                "version": env!("CARGO_PKG_VERSION"),
                "description": ABOUT,
                "license": {"name": "MIT", "identifier": "MIT"},
            },
            "servers": [{"url": "/"}],
            "paths": paths,
            "components": {
                "schemas": schemas.into_definitions(),
                "securitySchemes": Access::schemes(),
            },
        })
    }
}
