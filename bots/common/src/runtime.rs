//! A command's main task, and the signals that ask it to stop.

use std::io;

use tokio::sync::mpsc;

pub fn block_on<T>(command: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(cannot_start)?;
    let outcome = runtime.block_on(command);
    // This drops every task. A search or a lookup of a host name may still be running.
    runtime.shutdown_background();
    outcome
}

pub fn cannot_start(error: io::Error) -> String {
    format!("cannot start: {error}")
}

/// From now on Ctrl-C and SIGTERM do not end the process, and each arrives here.
pub fn interrupts() -> io::Result<mpsc::Receiver<()>> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    let (sender, interrupts) = mpsc::channel(1);
    for mut signal in signals {
        let sender = sender.clone();
        tokio::spawn(async move {
            while signal.recv().await.is_some() && sender.send(()).await.is_ok() {}
        });
    }
    Ok(interrupts)
}
