//! HTTPS, with certificates from files and from Pebble, an ACME authority for tests.

mod authority;
mod client;
mod files;
mod handshakes;
mod issuer;
mod pebble;
mod sockets;

pub(crate) use self::issuer::Site;
