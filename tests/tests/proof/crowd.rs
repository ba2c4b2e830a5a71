//! Spectators who never read and a client that floods cost two players nothing.

use std::net::SocketAddr;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use connect4_bots::Client;
use connect4_tests::{PATIENCE, Server, Socket, TIE, Table, command, eventually};
use futures_util::SinkExt;
use serde_json::json;
use tokio::net::TcpSocket;
use tokio::runtime::{Builder, Handle};
use tokio_tungstenite::tungstenite::Message;

use super::{memory_mib, short_or_full};

/// On the server's heap and stacks together. An allocation past it ends the process.
const CAP_MIB: u32 = 64;
/// Keeps each player within the default message rate.
const PAUSE: Duration = Duration::from_millis(40);

#[test]
fn stalled_spectators_and_a_flooder_do_not_reach_the_players() {
    // The players have a runtime to themselves, so that their times are the server's.
    let others = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let players = Builder::new_current_thread().enable_all().build().unwrap();
    players.block_on(trial(others.handle()));
}

async fn trial(others: &Handle) {
    let (readers, stalled, stall_s, calm_games) = short_or_full((45, 5, 8, 1), (450, 50, 45, 10));
    let server = capped_server(stall_s);
    let mut table = server.table(json!({})).await;
    let mut versions = Vec::new();
    for _ in 0..readers {
        let version = Arc::new(AtomicU64::new(0));
        others.spawn(read(server.ws_url(), table.room.clone(), version.clone()));
        versions.push(version);
    }
    eventually("all watch", async || versions.iter().all(|version| version.load(Relaxed) > 0))
        .await;
    let mut calm = Vec::new();
    for _ in 0..calm_games {
        calm.extend(play_game(&mut table).await);
    }

    let mut silent = Vec::new();
    for _ in 0..stalled {
        silent.push(watch_without_reading(server.address, &table.room).await);
    }
    let cut_off = Arc::new(AtomicU64::new(0));
    let flooder = others.spawn(flood(server.address, table.room.clone(), cut_off.clone()));
    let (mut stormy, start) = (Vec::new(), Instant::now());
    while start.elapsed().as_secs() < stall_s {
        stormy.extend(play_game(&mut table).await);
    }
    assert!(!flooder.is_finished() && cut_off.load(Relaxed) > 0, "the flooder is cut off");
    flooder.abort();
    while server.metric("connect4_sockets").await != f64::from(2 + readers) {
        assert!(
            start.elapsed() < PATIENCE + Duration::from_secs(stall_s),
            "only the silent are dropped"
        );
        play_game(&mut table).await;
    }
    let last = table.sync().await["version"].as_u64().unwrap();
    let caught_up = async || versions.iter().all(|version| version.load(Relaxed) == last);
    eventually("every reader has the last state", caught_up).await;

    let refused = server.metric("connect4_refusals_total{code=\"rate_limited\"}").await;
    assert!(refused > 0.0);
    println!("crowd: with {readers} readers: {}", summary(calm));
    println!("crowd: and {stalled} who never read, and the flooder: {}", summary(stormy));
    println!("crowd: the flooder was refused {refused} times and cut off {cut_off:?} times");
    println!(
        "crowd: peak {:.1} MiB resident, under a cap of {CAP_MIB}",
        memory_mib(&server, "VmHWM")
    );
}

fn capped_server(stall_s: u64) -> Server {
    let mut capped = Command::new("sh");
    let script = format!("ulimit -d {} && exec \"$0\" \"$@\"", CAP_MIB * 1024);
    // Each thread's stack counts, so the cap must not depend on the machine's cores.
    capped.args(["-c", &script]).arg(command().get_program()).env("TOKIO_WORKER_THREADS", "2");
    Server::start_from(
        capped,
        &["--limit-exempt", "none", "--stall-timeout-s", &stall_s.to_string()],
    )
}

/// Any error or lost state fails the test. Gives each move's time until both players had it.
async fn play_game(table: &mut Table) -> Vec<Duration> {
    let mut times = Vec::new();
    for column in TIE.split_inclusive(|_| true) {
        tokio::time::sleep(PAUSE).await;
        let sent = Instant::now();
        table.play(column).await;
        times.push(sent.elapsed());
    }
    table.restart().await;
    times
}

async fn read(url: String, room: String, version: Arc<AtomicU64>) {
    let mut client = Client::connect(&url).await.unwrap();
    let mut state = client.watch(room.parse().unwrap()).await;
    while let Ok(current) = state {
        assert!(version.swap(current.version, Relaxed) <= current.version);
        state = client.next_state().await;
    }
}

/// A small receive buffer soon leaves the server with states that it cannot send.
async fn watch_without_reading(server: SocketAddr, room: &str) -> Socket {
    let tcp = TcpSocket::new_v4().unwrap();
    tcp.set_recv_buffer_size(1024).unwrap();
    let mut socket = Socket::over(tcp.connect(server).await.unwrap(), &[]).await.unwrap();
    socket.enter(json!({"type": "watch", "room": room})).await;
    socket
}

/// Sends to the players' room as fast as it can, never reads, and comes back when cut off.
async fn flood(server: SocketAddr, room: String, cut_off: Arc<AtomicU64>) {
    let frames = [
        json!({"type": "watch", "room": room}),
        json!({"type": "chat", "text": "x".repeat(200)}),
        json!({"type": "move", "column": 4}),
        json!({"type": "ping", "padding": "x".repeat(4000)}),
    ];
    let frames = frames.map(|frame| Message::text(frame.to_string()));
    loop {
        let mut socket = Socket::connect(server, &[]).await.unwrap();
        for frame in frames.iter().cycle() {
            if socket.stream.send(frame.clone()).await.is_err() {
                break;
            }
        }
        cut_off.fetch_add(1, Relaxed);
    }
}

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let [p50, p99, max] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    format!("{} moves, p50 {p50:.2?}, p99 {p99:.2?}, max {max:.2?}", times.len())
}
