//! Players and spectators run on separate threads, so that reading 5,000 copies of a move does not
//! hold up the one copy that is timed.

use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

use crate::Options;

/// Fewer spectators than this are read too quickly to be in anyone's way.
const CROWD: u64 = 1000;

pub(crate) struct Threads {
    pub(crate) players: Runtime,
    pub(crate) spectators: Runtime,
}

impl Threads {
    pub(crate) fn start(options: &Options) -> io::Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = options.threads.map_or((cores / 2).max(1), usize::from);
        let builder = |name| {
            let mut builder = Builder::new_multi_thread();
            builder.worker_threads(threads).thread_name(name).enable_all();
            builder
        };
        let mut spectators = builder("spectators");
        // An unpaced run leaves no idle time, so spectators that gave way would never be read.
        // Among people, a game waits for its spectators before its players go on to the next.
        let is_paced = !options.interval().is_zero() && !options.has_people();
        if options.all_spectators() >= CROWD && is_paced {
            spectators.on_thread_start(give_way);
        }
        Ok(Self { players: builder("players").build()?, spectators: spectators.build()? })
    }

    /// The time that the players' and the spectators' average thread has had work to do.
    pub(crate) fn busy(&self) -> [Duration; 2] {
        [&self.players, &self.spectators].map(|runtime| {
            let (metrics, workers) = (runtime.metrics(), runtime.metrics().num_workers());
            let total: Duration = (0..workers).map(|n| metrics.worker_total_busy_duration(n)).sum();
            total / workers as u32
        })
    }
}

/// Lets any other thread, a player's or a local server's, take this one's core at once.
fn give_way() {
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{
            NormalThreadSchedulePolicy::Idle, ThreadPriority, ThreadSchedulePolicy::Normal,
            set_thread_priority_and_policy, thread_native_id,
        };
        // Where this is forbidden, the lag in the report shows what it costs.
        let _ =
            set_thread_priority_and_policy(thread_native_id(), ThreadPriority::Min, Normal(Idle));
    }
}
