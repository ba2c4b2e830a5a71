//! WebSockets. One task reads each socket, and whoever has something to say writes to it directly.

mod backlog;
mod frame;
mod outbox;
mod registry;
mod serve;
mod session;
mod transport;

pub(crate) use self::frame::Frame;
pub(crate) use self::outbox::{Outbox, Patience};
pub(crate) use self::registry::Sockets;
pub(crate) use self::serve::serve;
