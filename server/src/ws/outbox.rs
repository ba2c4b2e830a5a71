//! The sending side of a socket. Sending never waits: it writes at once if the kernel has room,
//! and otherwise leaves the frame in a bounded backlog.

use std::hint::black_box;
use std::io::ErrorKind::{Interrupted, WouldBlock};
use std::io::{self, Read};
use std::net::Shutdown;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use connect4_protocol::ServerMessage;
use parking_lot::Mutex;
use socket2::SockRef;
use tokio::net::tcp::OwnedWriteHalf;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::backlog::Backlog;
use super::cipher::Cipher;
use super::frame::Frame;

/// How long a client has to answer a close frame.
const CLOSING_TIME: Duration = Duration::from_secs(2);
/// A round trip is measured again when a timed state goes out at least this long after the last.
const MEASURE_INTERVAL: Duration = Duration::from_secs(2);
/// Marks the pings that measure, since those that only keep a socket alive may wait in a backlog.
const MEASURING: &[u8] = b"lag";

pub(crate) struct Outbox {
    writer: OwnedWriteHalf,
    /// The latest measurement, in microseconds.
    round_trip: AtomicU32,
    /// It spares a plain socket the lock as it reads.
    is_encrypted: bool,
    status: Mutex<Status>,
}

struct Status {
    /// Under this lock, records are numbered in the order in which they are sent.
    cipher: Option<Cipher>,
    /// Present only while the reader is behind.
    stall: Option<Box<Stall>>,
    closed_at: Option<Instant>,
    heard_at: Instant,
    pinged: bool,
    measuring: Measuring,
}

#[derive(Clone, Copy)]
enum Measuring {
    NotYet,
    Since(Instant),
    DoneAt(Instant),
}

struct Stall {
    backlog: Backlog,
    progress_at: Instant,
}

impl Outbox {
    pub(crate) fn new(writer: OwnedWriteHalf, cipher: Option<Cipher>) -> Arc<Self> {
        let is_encrypted = cipher.is_some();
        let status = Status {
            cipher,
            stall: None,
            closed_at: None,
            heard_at: Instant::now(),
            pinged: false,
            measuring: Measuring::NotYet,
        };
        Arc::new(Self {
            writer,
            round_trip: AtomicU32::new(0),
            is_encrypted,
            status: Mutex::new(status),
        })
    }

    pub(crate) fn reply(self: &Arc<Self>, message: &ServerMessage) {
        self.send(&Frame::new(message));
    }

    pub(crate) fn send(self: &Arc<Self>, frame: &Frame) {
        self.write(&mut self.status.lock(), frame);
    }

    /// Sends a frame, behind a ping if a measurement is due. The client's pong is then on its way
    /// before anything that it sends in answer to the frame.
    pub(crate) fn send_and_measure(self: &Arc<Self>, frame: &Frame) {
        let (status, now) = (&mut *self.status.lock(), Instant::now());
        let is_due = match status.measuring {
            Measuring::NotYet => true,
            Measuring::Since(_) => false,
            Measuring::DoneAt(time) => now - time >= MEASURE_INTERVAL,
        };
        if !is_due || status.stall.is_some() {
            return self.write(status, frame);
        }
        status.measuring = Measuring::Since(now);
        self.write(
            status,
            &Frame::raw([&Frame::ping(MEASURING).bytes[..], &frame.bytes].concat().into()),
        );
    }

    /// Whether the other side has gone, though messages of its may be left to read.
    pub(crate) fn is_lost(&self) -> bool {
        self.writer.peer_addr().is_err()
    }

    /// Zero until a client has answered a ping.
    pub(crate) fn round_trip(&self) -> Duration {
        Duration::from_micros(self.round_trip.load(Ordering::Relaxed).into())
    }

    /// Reads what a send will need first. In a crowd each of these is a cache miss, and done for
    /// several sockets in a row the misses overlap.
    pub(crate) fn warm_up(&self) {
        black_box((self.status.is_locked(), SockRef::from(self.writer.as_ref())));
    }

    /// Sends several frames, in one system call if the reader is keeping up.
    pub(crate) fn send_all<'a>(self: &Arc<Self>, frames: impl ExactSizeIterator<Item = &'a Frame>) {
        let status = &mut self.status.lock();
        if frames.len() > 1 && status.stall.is_none() {
            let parts: Vec<&[u8]> = frames.map(|frame| &frame.bytes[..]).collect();
            self.write(status, &Frame::raw(parts.concat().into()));
        } else {
            frames.for_each(|frame| self.write(status, frame));
        }
    }

    /// Sends a close frame, and nothing after it.
    pub(crate) fn close(self: &Arc<Self>, code: CloseCode, reason: &str) {
        let status = &mut self.status.lock();
        self.write(status, &Frame::close(code, reason));
        status.closed_at.get_or_insert_with(Instant::now);
    }

    /// Takes no more frames, and ends the stream once those it has are out.
    pub(super) async fn finish(&self) {
        self.status.lock().closed_at.get_or_insert_with(Instant::now);
        self.flush().await;
        let socket = SockRef::from(self.writer.as_ref());
        // The close frame has said as much, so this is not worth waiting for room.
        if let Some(Ok(end)) = self.status.lock().cipher.as_mut().map(Cipher::seal_end) {
            let _ = socket.send(&end.bytes);
        }
        let _ = socket.shutdown(Shutdown::Write);
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.is_encrypted
    }

    /// Reads what the client has sent. It is done here since TLS has one state for both directions.
    pub(super) fn decrypt(&self, wire: &mut impl Read, bytes: &mut [u8]) -> io::Result<usize> {
        if self.is_encrypted
            && let Some(cipher) = &mut self.status.lock().cipher
        {
            return cipher.open(wire, bytes);
        }
        wire.read(bytes)
    }

    /// Notes a sign of life, and says whether the socket is still open.
    pub(super) fn heard(&self, message: &Message, now: Instant) -> bool {
        let mut status = self.status.lock();
        if let (Message::Pong(payload), Measuring::Since(sent_at)) = (message, status.measuring) {
            // A client may answer only the last of several pings, and then nothing was measured.
            if payload == MEASURING {
                let micros = (now - sent_at).as_micros().try_into().unwrap_or(u32::MAX);
                self.round_trip.store(micros, Ordering::Relaxed);
            }
            status.measuring = Measuring::DoneAt(now);
        }
        (status.heard_at, status.pinged) = (now, false);
        status.closed_at.is_none()
    }

    /// Holds a client's next message back while it is far behind with reading, or others wait.
    pub(crate) async fn pace(&self) {
        if self.status.lock().stall.as_ref().is_some_and(|stall| stall.backlog.is_crowded()) {
            self.flush().await;
        }
        // Pipelined messages are read from a buffer, which by itself never yields.
        tokio::task::coop::consume_budget().await;
    }

    /// Pings a silent socket, and drops one that is dead, not reading or slow to close.
    /// `patience` is how long it may be quiet.
    pub(super) fn check(self: &Arc<Self>, now: Instant, patience: Duration) {
        let status = &mut *self.status.lock();
        let silent = now - status.heard_at;
        let stalled = status.stall.as_ref().map_or(Duration::ZERO, |it| now - it.progress_at);
        let lingers = status.closed_at.is_some_and(|closed_at| now - closed_at > CLOSING_TIME);
        if lingers || silent.max(stalled) >= patience {
            self.abort(status);
        } else if silent >= patience * 4 / 9 && !status.pinged {
            status.pinged = true;
            self.write(status, &Frame::ping(&[]));
        }
    }

    /// Waits until the backlog is out or the socket is lost.
    async fn flush(&self) {
        while self.write_backlog() {
            if self.writer.writable().await.is_err() {
                self.abort(&mut self.status.lock());
            }
        }
    }

    fn write(self: &Arc<Self>, status: &mut Status, frame: &Frame) {
        if status.closed_at.is_some() {
            return;
        }
        if let Some(stall) = &mut status.stall {
            stall.backlog.push(frame.clone());
            if stall.backlog.is_full() {
                self.abort(status);
            }
            return;
        }
        let sealed = status.cipher.as_mut().map(|cipher| cipher.seal(&frame.bytes));
        let frame = match &sealed {
            None => frame,
            Some(Ok(sealed)) => sealed,
            Some(Err(_)) => return self.cut(),
        };
        // This bypasses tokio, whose check of readiness would cost a cache miss for each spectator.
        let written = match SockRef::from(self.writer.as_ref()).send(&frame.bytes) {
            Ok(written) if written == frame.bytes.len() => return,
            Ok(written) => written,
            Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => 0,
            Err(_) => return self.cut(),
        };
        let backlog = Backlog::rest_of(frame.clone(), written);
        status.stall = Some(Box::new(Stall { backlog, progress_at: Instant::now() }));
        let outbox = Arc::clone(self);
        tokio::spawn(async move { outbox.flush().await });
    }

    /// Says whether anything is left.
    fn write_backlog(&self) -> bool {
        let status = &mut *self.status.lock();
        let Some(stall) = &mut status.stall else { return false };
        while let Some(bytes) = stall.backlog.front(status.cipher.as_mut()).transpose() {
            match bytes.and_then(|bytes| self.writer.try_write(bytes)) {
                Ok(written) => stall.backlog.advance(written),
                Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => return true,
                Err(_) => {
                    self.cut();
                    break;
                }
            }
            stall.progress_at = Instant::now();
        }
        status.stall = None;
        false
    }

    /// Ends the stream after a failed send. The error may pass, as a lack of memory does, and later
    /// frames would then hide the hole. The reader still gets the messages that arrived before.
    fn cut(&self) {
        let _ = SockRef::from(self.writer.as_ref()).shutdown(Shutdown::Both);
    }

    /// Ends both directions, which also wakes the socket's tasks.
    fn abort(&self, status: &mut Status) {
        status.stall = None;
        status.closed_at.get_or_insert_with(Instant::now);
        let socket = SockRef::from(self.writer.as_ref());
        // Frees the kernel's buffers now, where a plain close would keep offering them.
        let _ = socket.set_linger(Some(Duration::ZERO));
        let _ = socket.shutdown(Shutdown::Both);
    }
}
