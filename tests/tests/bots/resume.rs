//! `load --resume`, through real restarts.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use connect4_tests::{Server, eventually};
use futures_util::StreamExt;
use serde_json::Value;
use tokio::io::copy_bidirectional;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::front::{connect, serve};
use super::tool::{Outcome, Tool};

const MOVES: &str = "connect4_moves_total";
const STEADY: &str = "--games 4 --spectators 1 --think 20ms --clock 600+1";
const PEOPLE: &str = "--mix people --games 8 --think 30ms";

/// One address for a server whose port changes when it restarts.
struct Door {
    url: String,
    /// While this is empty, the door reads what its sockets say and passes nothing on.
    behind: watch::Sender<Option<SocketAddr>>,
    counts: Arc<Counts>,
}

#[derive(Default)]
struct Counts {
    scrapes: AtomicU32,
    swallowed_moves: AtomicU32,
}

impl Door {
    async fn to(server: &Server) -> Self {
        let ((behind, target), counts) = (watch::channel(Some(server.address)), Arc::default());
        let counter = Arc::clone(&counts);
        let address = serve(move |tcp| pass(tcp, target.clone(), Arc::clone(&counter)));
        Self { url: format!("ws://{}/ws", address.await), behind, counts }
    }

    /// The tool reads the metrics once as it starts, and again once every game is set up.
    async fn start_run(&self, flags: &str) -> Tool {
        let tool = Tool::load(&self.url, &format!("--resume --duration 1h {flags}"));
        eventually("the run is set up", async || self.counts.scrapes.load(SeqCst) >= 2).await;
        tool
    }

    fn restart(&self, server: &mut Server) {
        server.restart();
        self.behind.send_replace(Some(server.address));
    }
}

async fn pass(
    mut tcp: TcpStream,
    mut behind: watch::Receiver<Option<SocketAddr>>,
    counts: Arc<Counts>,
) -> std::io::Result<()> {
    let mut start = [0; 12];
    tcp.peek(&mut start).await?;
    counts.scrapes.fetch_add((&start == b"GET /metrics").into(), SeqCst);
    let target = behind.borrow().ok_or(std::io::ErrorKind::NotConnected)?;
    let mut server = connect(target).await?;
    tokio::select! {
        ended = copy_bidirectional(&mut tcp, &mut server) => return ended.map(drop),
        _ = behind.wait_for(Option::is_none) => {}
    }
    let frames = WebSocketStream::from_raw_socket(tcp, Role::Server, None).await;
    let mut frames = std::pin::pin!(frames.take_until(behind.changed()));
    while let Some(Ok(frame)) = frames.next().await {
        counts.swallowed_moves.fetch_add(frame.to_string().contains("\"move\"").into(), SeqCst);
    }
    Ok(())
}

/// Ends the run once the server has that many sockets, and has taken some more moves.
async fn play_on(tool: Tool, server: &Server, sockets: f64) -> Outcome {
    eventually("all are back", async || server.metric("connect4_sockets").await >= sockets).await;
    let enough = server.metric(MOVES).await + 150.0;
    eventually("play goes on", async || server.metric(MOVES).await >= enough).await;
    tool.signal("INT");
    tool.finish().await
}

fn outages(report: &Value, field: &str) -> u64 {
    report["outages"][field].as_u64().unwrap()
}

#[tokio::test]
async fn a_graceful_restart_loses_nothing_and_replaces_no_game() {
    let mut server = Server::start(&[]);
    let door = Door::to(&server).await;
    let tool = door.start_run(STEADY).await;
    server.signal("TERM");
    // The door must go on working while the server says goodbye.
    let mut server =
        tokio::task::spawn_blocking(|| (server.wait_for_exit(), server).1).await.unwrap();
    door.restart(&mut server);

    let report = play_on(tool, &server, 12.0).await.stopped();
    assert!(outages(&report, "dropped") >= 12, "{report}");
    assert_eq!(outages(&report, "resumed"), outages(&report, "dropped"));
    assert_eq!(outages(&report, "games_lost"), 0);
    assert!(report["outages"]["gap_ms"]["p50"].as_f64() >= Some(200.0), "{report}");
    assert!(report["server"].is_null(), "two processes' CPU times were compared");
    let rooms = server.open_store().query_row("SELECT count(*) FROM rooms", [], |row| row.get(0));
    assert_eq!(rooms, Ok(4));
}

#[tokio::test]
async fn people_repeat_what_a_killed_server_never_read() {
    let mut server = Server::start(&[]);
    let door = Door::to(&server).await;
    let tool = door.start_run(PEOPLE).await;
    door.behind.send_replace(None);
    eventually("a move is lost", async || door.counts.swallowed_moves.load(SeqCst) > 0).await;
    door.restart(&mut server);

    let report = play_on(tool, &server, 16.0).await.stopped();
    assert!(outages(&report, "repeated") > 0 && outages(&report, "resumed") >= 8, "{report}");
}

#[tokio::test]
async fn a_store_that_forgets_is_reported() {
    let mut server = Server::start(&["--store", "memory"]);
    let door = Door::to(&server).await;
    let tool = door.start_run(STEADY).await;
    door.restart(&mut server);

    let outcome = play_on(tool, &server, 12.0).await;
    outcome.failed("lost_state", "the room or the seat was gone");
    assert_eq!(outages(&outcome.json(), "games_lost"), 4);
}

#[tokio::test]
async fn a_server_that_stays_away_fails_the_run() {
    let mut server = Server::start(&[]);
    let door = Door::to(&server).await;
    let tool = Tool::load(&door.url, "--resume --max-gap 1s --games 2 --think 20ms --duration 4s");
    eventually("the run is set up", async || door.counts.scrapes.load(SeqCst) >= 2).await;
    server.kill();
    let outcome = tool.finish().await;
    assert!(outcome.status == Some(1) && outcome.err.contains("not back within 1s"), "{outcome:?}");
    assert_eq!(outages(&outcome.json(), "games_lost"), 2);
}

#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn a_node_that_dies_or_freezes_is_left_for_another() {
    let lose_a_node = async |signal, load, sockets| {
        let database = connect4_tests::Database::start();
        let [lost, kept] = database.two_nodes(&[]);
        let door = Door::to(&lost).await;
        let tool = door.start_run(&format!("--url {} {load}", kept.ws_url())).await;
        lost.signal(signal);
        let report = play_on(tool, &kept, sockets).await.stopped();
        assert!(outages(&report, "resumed") >= 4, "{report}");
    };
    tokio::join!(lose_a_node("KILL", PEOPLE, 16.0), lose_a_node("STOP", STEADY, 12.0));
}
