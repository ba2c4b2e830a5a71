//! A socket's TLS, once the handshake is done. It only turns bytes into others, so the outbox writes
//! to the TCP stream in the same way with it and without.

use std::io::{self, ErrorKind, Read, Write};

use rustls::ServerConnection;

use super::frame::Frame;

/// The longest record, which can be opened only when it is whole, and one read past its end.
pub(super) const LOOKAHEAD_BYTES: usize = (18 + 4) << 10;
/// A record's header and tag, with room to spare.
const OVERHEAD_BYTES: usize = 32;

pub(crate) struct Cipher(Box<ServerConnection>);

impl Cipher {
    pub(crate) fn new(mut connection: ServerConnection) -> Self {
        // Each frame is taken out as soon as it is put in, and the backlog bounds the rest.
        connection.set_buffer_limit(None);
        Self(Box::new(connection))
    }

    /// Records are numbered, so what this gives must be sent whole, and before anything else.
    pub(super) fn seal(&mut self, bytes: &[u8]) -> io::Result<Frame> {
        self.0.writer().write_all(bytes)?;
        let mut records = Vec::with_capacity(bytes.len() + OVERHEAD_BYTES);
        while self.0.wants_write() {
            self.0.write_tls(&mut records)?;
        }
        Ok(Frame::raw(records.into()))
    }

    /// The record that tells a client that nothing was cut off.
    pub(super) fn seal_end(&mut self) -> io::Result<Frame> {
        self.0.send_close_notify();
        self.seal(&[])
    }

    /// Reads from `wire` until it has something to give. Any answer that TLS itself owes goes out
    /// with the next frame.
    pub(super) fn open(&mut self, wire: &mut impl Read, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.reader().read(bytes) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome,
            }
            self.0.read_tls(wire)?;
            self.0.process_new_packets().map_err(io::Error::other)?;
        }
    }
}
