//! Long trials of the server's promises. Each has a short form, and a full one that
//! `CONNECT4_PROOF=full` selects. docs/internals/reliability.md has the methods.

pub(crate) mod chaos;
mod crowd;
mod flood;
pub(crate) mod orders;
mod power;
pub(crate) mod ratings;
mod waves;

use connect4_tests::Server;

pub(crate) fn short_or_full<T>(short: T, full: T) -> T {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    match std::env::var("CONNECT4_PROOF").as_deref() {
        Ok("full") => full,
        Ok("short") | Err(_) => short,
        Ok(other) => panic!("CONNECT4_PROOF is `short` or `full`, not `{other}`"),
    }
}

/// A line of the server's `/proc/PID/status`, such as `VmRSS`, in MiB.
fn memory_mib(server: &Server, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let kib = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB")).unwrap();
    kib.trim_start_matches(':').trim().parse::<f64>().unwrap() / 1024.0
}
