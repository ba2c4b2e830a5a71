//! One address floods each HTTP route in turn, while two people play.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use connect4_tests::{Server, TIE, Table, WIN, eventually};
use futures_util::{StreamExt, stream};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::oneshot;

use super::short_or_full;

const KEY: &str = "the-key-of-one-who-floods";
/// An event that is read takes a round among the games every 10 ms, whatever its size. Its routes
/// need a field to have work of their own beside that.
const ENTRANTS: usize = 1000;
/// Each thread's count is rounded, which must be small beside this.
const TICKS_TO_COMPARE: u64 = 40;

#[tokio::test]
async fn no_route_runs_on_the_threads_that_serve_games() {
    let (connections, moves) = short_or_full((50, 10), (500, 42));
    // Many addresses together could ask for this much.
    let server = Server::start(&["--limit-exempt", "none", "--request-rate", "1000M/s"]);
    let mut finished = server.table(json!({"public": true})).await;
    finished.host.act(json!({"type": "hello", "key": KEY})).await;
    finished
        .host
        .enter(
            json!({"type": "join", "room": finished.room, "token": finished.host.joined["token"]}),
        )
        .await;
    finished.play(WIN).await;
    let room = &finished.room;
    let long_origin = format!("http://{}.example", "a".repeat(260));
    println!("no flood: {}", time_moves(server.table(json!({})).await, moves).await);
    let threads = fs::read_dir(format!("/proc/{}/task", server.pid())).unwrap();
    let mut for_games: Vec<PathBuf> = threads.map(|thread| thread.unwrap().path()).collect();
    // No move waits for either of these.
    let apart = ["http\n", "sqlite-archive\n"];
    for_games.retain(|it| !apart.contains(&&*fs::read_to_string(it.join("comm")).unwrap()));
    let process = [PathBuf::from(format!("/proc/{}", server.pid()))];
    // Loading it starts a thread for slow work, which must not be among those just listed.
    let event = crate::events::Event::create(&server, json!({})).await;
    let entries = stream::iter(0..ENTRANTS).map(|_| event.enter(&server, "Ada"));
    entries.buffer_unordered(100).for_each(async |socket| drop(socket)).await;
    let event = event.code;

    for path in [
        format!("/invite/{room}?origin={long_origin}"),
        "/".into(),
        format!("/r/{room}"),
        "/api/rooms".into(),
        format!("/api/rooms/{room}/games/1"),
        format!("/api/rooms/{room}/board.png"),
        format!("/api/rooms/{room}/games/1/board.svg"),
        format!("/embed/{room}"),
        "/api/knight/d4".into(),
        "/api/me".into(),
        "/api/me/games".into(),
        "/api/me/games.csv".into(),
        format!("/e/{event}"),
        format!("/api/codes/{event}"),
        format!("/api/events/{event}"),
        format!("/api/events/{event}/games"),
        format!("/api/events/{event}/games.csv"),
        format!("/api/events/{event}/standings.csv"),
        format!("/api/events/{event}/series"),
        "/api/leaders".into(),
        "/api/schema".into(),
        "/api/openapi.json".into(),
        "/metrics".into(),
    ] {
        assert_eq!(server.call("GET", &path, KEY, json!(null)).await.status, 200, "{path}");
        let table = server.table(json!({})).await;
        let sockets_before = open_sockets(&server);
        let (stop, stopped) = oneshot::channel();
        let (begun, beginning) = oneshot::channel();
        let (address, target) = (server.address, path.clone());
        let flooder =
            std::thread::spawn(move || flood(address, &target, connections, begun, stopped));
        beginning.await.unwrap();
        println!("{path:.32}: {}", time_moves(table, moves).await);

        // The times are only reported. What is asserted is where the work is done.
        let (all_before, games_before) = (cpu_ticks(&process), cpu_ticks(&for_games));
        let enough = all_before + TICKS_TO_COMPARE;
        eventually("the flood has cost something", async || cpu_ticks(&process) >= enough).await;
        let (games, all) = (cpu_ticks(&for_games) - games_before, cpu_ticks(&process) - all_before);
        assert!(games * 2 < all, "{path} took {games} of its {all} ticks from games");
        stop.send(()).unwrap();
        flooder.join().unwrap();
        // What is left of one flood would keep the next route waiting, and count as its work.
        eventually("the flood has drained", async || open_sockets(&server) <= sockets_before).await;
    }
    assert_eq!(server.get("/healthz").await.status, 200);
}

async fn time_moves(mut table: Table, moves: usize) -> String {
    let mut times = Vec::new();
    for column in TIE[..moves].split_inclusive(char::is_numeric) {
        tokio::time::sleep(Duration::from_millis(25)).await;
        let began = Instant::now();
        table.play(column).await;
        times.push(began.elapsed());
    }
    times.sort();
    format!("median {:.1?}, slowest {:.1?}", times[moves / 2], times[moves - 1])
}

/// Keeps eight requests under way on each connection, from a thread of its own.
#[tokio::main(flavor = "current_thread")]
async fn flood(
    address: SocketAddr,
    path: &str,
    connections: usize,
    begun: oneshot::Sender<()>,
    stop: oneshot::Receiver<()>,
) {
    let request =
        format!("GET {path} HTTP/1.1\r\nhost: flood\r\nauthorization: Bearer {KEY}\r\n\r\n");
    let mut streams = Vec::new();
    for _ in 0..connections {
        streams.push(TcpStream::connect(address).await.unwrap());
    }
    for mut stream in streams {
        let request = request.clone();
        stream.write_all(request.repeat(8).as_bytes()).await.unwrap();
        tokio::spawn(async move {
            let mut bytes = vec![0; 64 << 10];
            while let Ok(length @ 1..) = stream.read(&mut bytes).await {
                let answers =
                    String::from_utf8_lossy(&bytes[..length]).matches("HTTP/1.1 ").count();
                let _ = stream.write_all(request.repeat(answers).as_bytes()).await;
            }
        });
    }
    begun.send(()).unwrap();
    let _ = stop.await;
}

fn open_sockets(server: &Server) -> usize {
    let files = fs::read_dir(format!("/proc/{}/fd", server.pid())).unwrap();
    let targets = files.flatten().flat_map(|file| fs::read_link(file.path()));
    targets.filter(|target| target.to_string_lossy().starts_with("socket:")).count()
}

/// The processor time of processes or threads, given by their folders in `/proc`.
fn cpu_ticks(folders: &[PathBuf]) -> u64 {
    let ticks = |stat: String| {
        let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
        fields.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
    };
    folders.iter().flat_map(|folder| fs::read_to_string(folder.join("stat"))).map(ticks).sum()
}
