//! The signals that stop the server.

use std::io;

/// Takes over SIGTERM, Ctrl-C and a terminal's closing at once, and resolves when one comes.
#[cfg(unix)]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use futures_util::future::select_all;
    use tokio::signal::unix::{SignalKind, signal};

    let mut signals = vec![signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?];
    // A handler would undo what `nohup` has asked for.
    if !is_hangup_ignored() {
        signals.push(signal(SignalKind::hangup())?);
    }
    // Handled, a file-size limit fails the write as a full disk does, instead of ending the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    Ok(async move { _ = select_all(signals.iter_mut().map(|it| Box::pin(it.recv()))).await })
}

/// Only Linux tells safe code. Elsewhere the sign is that `nohup` never leaves output on a terminal.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & (1 << (libc::SIGHUP - 1)) != 0,
        None => !io::stdout().is_terminal(),
    }
}

/// Takes over Ctrl-C and the console's closing at once, and resolves when either comes.
#[cfg(not(unix))]
pub(crate) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};

    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}
