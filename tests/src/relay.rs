use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Builder;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

/// A TCP link on loopback that a test can slow down or cut. It has a thread of its own, so it
/// works while the test is blocked. Dropping it ends every connection.
pub struct Relay {
    pub address: SocketAddr,
    link: watch::Sender<Link>,
    target: watch::Sender<SocketAddr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Bytes arrive this much later, in each direction.
    Delays(Duration),
    /// Connections are closed, and so are new ones.
    Refuses,
    /// Connections stay open and nothing arrives, until the link works again.
    Swallows,
}

impl Link {
    pub const WORKS: Self = Self::Delays(Duration::ZERO);
}

impl Relay {
    pub fn to(target: SocketAddr, link: Link) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (address, (link, mut changes)) = (listener.local_addr().unwrap(), watch::channel(link));
        let shared = Arc::new(changes.clone());
        let (target, targets) = watch::channel(target);
        let serve = async move {
            let listener = TcpListener::from_std(listener).unwrap();
            tokio::spawn(async move {
                while let Ok((near, _)) = listener.accept().await {
                    tokio::spawn(connect(near, targets.clone(), (*shared).clone()));
                }
            });
            while changes.changed().await.is_ok() {}
        };
        std::thread::spawn(|| {
            Builder::new_current_thread().enable_all().build().unwrap().block_on(serve)
        });
        Self { address, link, target }
    }

    /// Ends every connection, and leads new ones to another address.
    pub fn redirect(&self, target: SocketAddr) {
        self.target.send_replace(target);
    }

    pub fn set(&self, link: Link) {
        self.link.send_replace(link);
    }
}

async fn connect(
    near: TcpStream,
    mut target: watch::Receiver<SocketAddr>,
    mut link: watch::Receiver<Link>,
) {
    let address = *target.borrow_and_update();
    let Ok(far) = TcpStream::connect(address).await else { return };
    let [near, far] = [near, far].map(|stream| {
        stream.set_nodelay(true).unwrap();
        stream.into_split()
    });
    let (out, back) = (carry(near.0, far.1, link.clone()), carry(far.0, near.1, link.clone()));
    tokio::select! {
        biased;
        _ = link.wait_for(|link| *link == Link::Refuses) => {}
        _ = target.changed() => {}
        _ = async { tokio::join!(out, back) } => {}
    }
}

async fn carry(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, mut link: watch::Receiver<Link>) {
    let (send, mut under_way) = mpsc::unbounded_channel();
    let read = async move {
        let mut buffer = vec![0; 1 << 14];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            let _ = send.send((Instant::now(), buffer[..length].to_vec()));
        }
    };
    let write = async move {
        loop {
            let next = under_way.recv().await;
            let open = link.wait_for(|link| *link != Link::Swallows).await.map(|link| *link);
            let (Some((read_at, bytes)), Ok(Link::Delays(delay))) = (next, open) else { break };
            if !delay.is_zero() {
                sleep_until(read_at + delay).await;
            }
            if to.write_all(&bytes).await.is_err() {
                break;
            }
        }
    };
    tokio::join!(read, write);
}
