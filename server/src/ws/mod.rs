//! WebSockets. One task reads each socket, and whoever has something to say writes to it directly.
//! Nothing here knows of rooms.

mod backlog;
mod cipher;
mod frame;
mod outbox;
mod reader;
mod registry;
mod transport;

pub(crate) use self::cipher::Cipher;
pub(crate) use self::frame::Frame;
pub(crate) use self::outbox::Outbox;
pub(crate) use self::reader::Reader;
pub(crate) use self::registry::Sockets;
