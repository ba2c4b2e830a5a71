//! `load --resume`, through real restarts.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use connect4_tests::{Server, eventually};
use serde_json::Value;
use tokio::io::copy_bidirectional;

use super::front::{connect, serve};
use super::tool::{Outcome, Tool};

const MOVES: &str = "connect4_moves_total";
const STEADY: &str = "--games 4 --spectators 1 --think 20ms --clock 600+1";
const PEOPLE: &str = "--mix people --games 8 --think 30ms";

/// One address for a server whose port changes when it restarts.
struct Door {
    url: String,
    behind: Arc<Mutex<SocketAddr>>,
    scrapes: Arc<AtomicU32>,
}

impl Door {
    async fn to(server: &Server) -> Self {
        let (behind, scrapes) = (Arc::new(Mutex::new(server.address)), Arc::<AtomicU32>::default());
        let (target, counter) = (behind.clone(), scrapes.clone());
        let address = serve(move |mut tcp| {
            let (target, counter) = (*target.lock().unwrap(), counter.clone());
            async move {
                let mut start = [0; 12];
                tcp.peek(&mut start).await?;
                counter.fetch_add((&start == b"GET /metrics").into(), SeqCst);
                copy_bidirectional(&mut tcp, &mut connect(target).await?).await
            }
        });
        Self { url: format!("ws://{}/ws", address.await), behind, scrapes }
    }

    /// The tool reads the metrics once as it starts, and again once every game is set up.
    async fn start_run(&self, flags: &str) -> Tool {
        let tool = Tool::load(&self.url, &format!("--resume --duration 1h {flags}"));
        eventually("the run is set up", async || self.scrapes.load(SeqCst) >= 2).await;
        tool
    }

    fn restart(&self, server: &mut Server) {
        server.restart();
        *self.behind.lock().unwrap() = server.address;
    }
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

    let report = play_on(tool, &server, 12.0).await.passed();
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
    server.signal("STOP");
    tokio::time::sleep(Duration::from_secs(1)).await;
    door.restart(&mut server);

    let report = play_on(tool, &server, 16.0).await.passed();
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
    eventually("the run is set up", async || door.scrapes.load(SeqCst) >= 2).await;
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
        let report = play_on(tool, &kept, sockets).await.passed();
        assert!(outages(&report, "resumed") >= 4, "{report}");
    };
    tokio::join!(lose_a_node("KILL", PEOPLE, 16.0), lose_a_node("STOP", STEADY, 12.0));
}
