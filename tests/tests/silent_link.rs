//! A link that can die without a word to either end.

use std::net::SocketAddr;

use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

pub(crate) struct SilentLink {
    pub(crate) address: SocketAddr,
    silence: watch::Sender<bool>,
}

impl SilentLink {
    pub(crate) async fn to(target: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, (silence, silent)) = (listener.local_addr().unwrap(), watch::channel(false));
        tokio::spawn(async move {
            while let Ok((mut near, _)) = listener.accept().await {
                let mut far = TcpStream::connect(target).await.unwrap();
                let mut silent = silent.clone();
                tokio::spawn(async move {
                    tokio::select! {
                        biased;
                        _ = silent.wait_for(|&silent| silent) => {}
                        _ = copy_bidirectional(&mut near, &mut far) => return,
                    }
                    drop(far);
                    std::future::pending::<()>().await;
                });
            }
        });
        Self { address, silence }
    }

    /// From now on the target sees each connection close, and the other end sees nothing at all.
    pub(crate) fn fall_silent(&self) {
        self.silence.send_replace(true);
    }

    /// New connections work again. Those that fell silent stay so.
    pub(crate) fn recover(&self) {
        self.silence.send_replace(false);
    }
}
