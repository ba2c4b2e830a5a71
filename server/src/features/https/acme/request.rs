//! What is asked of the authority, and the ways in which it can check that the name is ours.

use std::net::SocketAddr;

pub(crate) struct Request {
    pub(crate) domain: String,
    pub(crate) directory: String,
}

/// Where this node listens.
#[derive(Clone, Copy)]
pub(crate) struct Ports {
    pub(crate) main: SocketAddr,
    pub(crate) redirect: Option<SocketAddr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// TLS-ALPN-01 (RFC 8737).
    Handshake,
    /// HTTP-01.
    PlainHttp,
}

impl Ports {
    /// The ways take turns, so either port is enough. Tries count from 1.
    pub(super) fn way(self, tries: u32) -> Way {
        if self.redirect.is_some() && tries.is_multiple_of(2) {
            Way::PlainHttp
        } else {
            Way::Handshake
        }
    }

    pub(super) fn taking(self, way: Way) -> SocketAddr {
        self.redirect.filter(|_| way == Way::PlainHttp).unwrap_or(self.main)
    }
}

impl Way {
    /// The authority connects to this, wherever we listen.
    pub(super) fn port(self) -> u16 {
        match self {
            Self::Handshake => 443,
            Self::PlainHttp => 80,
        }
    }
}
