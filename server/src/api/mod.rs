//! What clients meet: a socket's session, HTTP and the limits.

pub(crate) mod app;
mod belongings;
mod closing;
pub(crate) mod http;
pub(crate) mod limits;
mod restricted;
pub(crate) mod site;
mod socket;
