//! The stream that tungstenite sees, for the length of one poll. Its own writes (pongs and close
//! replies) go through the outbox, so they cannot land in the middle of another frame.

use std::io::{self, ErrorKind, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;

use super::{Frame, Outbox};

pub(super) struct Transport<'a, 'task> {
    pub(super) wire: Wire<'a, 'task>,
    pub(super) outbox: &'a Arc<Outbox>,
    /// Counts the bytes that tungstenite is given.
    pub(super) given: &'a mut usize,
}

/// The bytes as they arrive, which may be encrypted.
pub(super) struct Wire<'a, 'task> {
    pub(super) stream: &'a mut OwnedReadHalf,
    /// Bytes that may be read before the next whole message. Empty fragments and TLS's padding
    /// count against no other limit.
    pub(super) allowance: &'a mut usize,
    pub(super) task: &'a mut Context<'task>,
}

impl Read for Transport<'_, '_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let length = self.outbox.decrypt(&mut self.wire, bytes)?;
        *self.given = self.given.saturating_add(length);
        Ok(length)
    }
}

impl Write for Transport<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outbox.send(&Frame::raw(Bytes::copy_from_slice(bytes)));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Wire<'_, '_> {
    /// After `WouldBlock`, the task is woken when there is more to read.
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if *self.allowance == 0 {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let most = bytes.len().min(*self.allowance);
        let mut buffer = ReadBuf::new(&mut bytes[..most]);
        match Pin::new(&mut *self.stream).poll_read(self.task, &mut buffer) {
            Poll::Ready(outcome) => outcome?,
            Poll::Pending => return Err(ErrorKind::WouldBlock.into()),
        }
        let length = buffer.filled().len();
        *self.allowance -= length;
        Ok(length)
    }
}
