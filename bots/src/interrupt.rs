//! Ctrl-C and, where there is one, SIGTERM.

use std::io;

use tokio::sync::mpsc;

/// From now on these signals do not end the process, and each arrives here. It needs a runtime.
pub(crate) fn listen() -> io::Result<mpsc::Receiver<()>> {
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
