//! Wakes games when their moves are due. Tokio's timers round up to a millisecond, which is several
//! times the latency to be measured.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};

#[derive(Default)]
pub(crate) struct Alarms {
    queue: Mutex<Queue>,
    earlier: Notify,
}

#[derive(Default)]
struct Queue {
    /// Dropping a sender rings its alarm. The number tells equal times apart.
    waiting: BTreeMap<(Instant, u64), oneshot::Sender<()>>,
    count: u64,
    released: bool,
}

impl Alarms {
    /// Waits until `due`, or until [`release`](Self::release).
    pub(crate) async fn until(&self, due: Instant) {
        if due <= Instant::now() {
            return;
        }
        let (alarm, rung) = oneshot::channel();
        {
            let mut queue = self.queue.lock();
            if queue.released {
                return;
            }
            queue.count += 1;
            let key = (due, queue.count);
            if queue.waiting.first_key_value().is_none_or(|(first, _)| key < *first) {
                self.earlier.notify_one();
            }
            queue.waiting.insert(key, alarm);
        }
        let _ = rung.await;
    }

    /// Ends every wait, now and from now on.
    pub(crate) fn release(&self) {
        *self.queue.lock() = Queue { released: true, ..Queue::default() };
    }

    /// Rings the alarms. Runs for as long as anyone waits.
    pub(crate) async fn ring(&self, timer: Timer) {
        loop {
            let Some(wait) = self.ring_due() else {
                self.earlier.notified().await;
                continue;
            };
            tokio::select! {
                () = timer.sleep(wait) => {}
                () = self.earlier.notified() => {}
            }
        }
    }

    /// Gives the time to the next alarm, which is above zero.
    fn ring_due(&self) -> Option<Duration> {
        let (now, mut queue) = (Instant::now(), self.queue.lock());
        loop {
            let first = queue.waiting.first_entry()?;
            if first.key().0 > now {
                return Some(first.key().0 - now);
            }
            first.remove();
        }
    }
}

/// A timerfd. The pipe type is Tokio's safe way to wait until a descriptor is readable.
#[cfg(target_os = "linux")]
pub(crate) struct Timer(tokio::net::unix::pipe::Receiver);

#[cfg(target_os = "linux")]
impl Timer {
    pub(crate) fn new() -> io::Result<Self> {
        use rustix::time::{TimerfdClockId, TimerfdFlags, timerfd_create};
        let flags = TimerfdFlags::NONBLOCK | TimerfdFlags::CLOEXEC;
        let timer = timerfd_create(TimerfdClockId::Monotonic, flags)?;
        tokio::net::unix::pipe::Receiver::from_owned_fd_unchecked(timer).map(Self)
    }

    /// May end early, once, after a sleep that was cancelled.
    async fn sleep(&self, time: Duration) {
        use rustix::time::{Itimerspec, TimerfdTimerFlags, Timespec, timerfd_settime};
        let it_value =
            Timespec { tv_sec: time.as_secs() as i64, tv_nsec: time.subsec_nanos().into() };
        let once = Itimerspec { it_value, it_interval: Timespec::default() };
        if timerfd_settime(&self.0, TimerfdTimerFlags::empty(), &once).is_ok()
            && self.0.readable().await.is_ok()
        {
            // Setting the timer again resets it, so it need not be read: only marked as drained.
            return drop(self.0.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into())));
        }
        tokio::time::sleep(time).await;
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) struct Timer;

#[cfg(not(target_os = "linux"))]
impl Timer {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self)
    }

    async fn sleep(&self, time: Duration) {
        tokio::time::sleep(time).await;
    }
}
