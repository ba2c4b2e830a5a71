//! A running program. A thread serves each of its three pipes, so that it can block none of ours,
//! and what it prints takes bounded memory. Tokio's own child cannot be waited for as it is
//! dropped, which ending all of its processes needs.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use connect4_bots_common::terminal::printable;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};

use super::family::Family;

const LONGEST_LINE: u64 = 1024;
const KEPT_BYTES: usize = 4096;
const KEPT_LINES: usize = 12;
/// How long the end of a program and the end of its output may lie apart.
const SETTLING_TIME: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(super) struct Process {
    family: Family,
    input: mpsc::Sender<String>,
    lines: mpsc::Receiver<String>,
    /// The end of its standard error.
    tail: Arc<Mutex<VecDeque<u8>>>,
    tail_keeper: JoinHandle<()>,
}

pub(super) enum Heard {
    /// Trimmed, and not blank.
    Line(String),
    /// There will be no more. A program that has only closed its output has no status.
    End(Option<ExitStatus>),
}

impl Process {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut family = Family::spawn(command)?;
        let head = &mut family.head;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (head.stdin.take(), head.stdout.take(), head.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let ((input, unwritten), (read, lines)) = (mpsc::channel(1), mpsc::channel(1));
        let tail = Arc::<Mutex<VecDeque<u8>>>::default();
        let kept = tail.clone();
        thread::Builder::new().spawn(|| write_lines(unwritten, stdin))?;
        thread::Builder::new().spawn(|| read_lines(stdout, read))?;
        let tail_keeper = thread::Builder::new().spawn(move || keep_tail(stderr, &kept))?;
        Ok(Self { family, input, lines, tail, tail_keeper })
    }

    /// A program that no longer reads will not answer either, which is how that shows.
    pub(super) fn say(&self, line: String) {
        let _ = self.input.try_send(line);
    }

    /// Cancelling the call loses nothing.
    pub(super) async fn hear(&mut self) -> Heard {
        loop {
            // A child of the program can keep the pipe open after the program has died.
            let earlier_status = self.family.status();
            match timeout(SETTLING_TIME / 5, self.lines.recv()).await {
                Ok(Some(line)) => return Heard::Line(line),
                Ok(None) => break,
                Err(_) if earlier_status.is_some() => break,
                Err(_) => {}
            }
        }
        settle(|| self.family.status().is_some()).await;
        Heard::End(self.family.status())
    }

    pub(super) fn unread_line(&mut self) -> Option<String> {
        self.lines.try_recv().ok()
    }

    /// Ends it, and gives its last lines on standard error, made safe for a terminal.
    pub(super) async fn last_words(self) -> Vec<String> {
        drop(self.family);
        settle(|| self.tail_keeper.is_finished()).await;
        let text = String::from_utf8_lossy(self.tail.lock().make_contiguous()).into_owned();
        let lines = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()));
        lines[lines.len().saturating_sub(KEPT_LINES)..].iter().map(|it| printable(it)).collect()
    }

    /// Closes its input, and waits a moment before it ends it.
    pub(super) async fn dismiss(mut self) {
        drop(self.input);
        settle(|| self.family.status().is_some()).await;
    }
}

async fn settle(mut is_done: impl FnMut() -> bool) {
    let give_up = Instant::now() + SETTLING_TIME;
    while !is_done() && Instant::now() < give_up {
        sleep(POLL_INTERVAL).await;
    }
}

fn write_lines(mut lines: mpsc::Receiver<String>, mut pipe: impl Write) {
    while lines.blocking_recv().is_some_and(|line| pipe.write_all(line.as_bytes()).is_ok()) {}
}

fn read_lines(pipe: impl Read, lines: mpsc::Sender<String>) {
    let (mut pipe, mut bytes) = (BufReader::new(pipe), Vec::new());
    while let Ok(1..) = pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes) {
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        bytes.clear();
        if lines.is_closed() || (!line.is_empty() && lines.blocking_send(line).is_err()) {
            break;
        }
    }
}

fn keep_tail(mut pipe: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut bytes = vec![0; 1 << 16];
    while let Ok(length @ 1..) = pipe.read(&mut bytes) {
        let mut tail = tail.lock();
        tail.extend(&bytes[length.saturating_sub(KEPT_BYTES)..length]);
        let surplus = tail.len().saturating_sub(KEPT_BYTES);
        tail.drain(..surplus);
    }
}
