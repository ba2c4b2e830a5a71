//! Routes that describe themselves in OpenAPI 3.1. What a route takes and gives is read from its
//! handler's signature, so a handler with an argument or an answer that says nothing does not compile.

mod answers;
mod document;
mod inputs;
mod operation;
mod routes;

pub(super) use self::answers::{
    Accepted, Answer, Created, File, NoContent, NotModified, Or, media,
};
pub(super) use self::document::Document;
pub(super) use self::inputs::Input;
pub(super) use self::operation::{Access, Operation};
pub(super) use self::routes::Routes;
