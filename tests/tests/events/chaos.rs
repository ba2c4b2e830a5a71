//! An arena of a hundred bots, all through which the servers are killed.

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use connect4_tests::PATIENCE;
use fastrand::Rng;
use futures_util::{SinkExt, StreamExt};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::*;
use crate::proof::short_or_full;

const BOTS: usize = 100;

/// What the bots and the conductor share.
#[derive(Default)]
struct World {
    /// Each node's address, while it is up.
    nodes: Vec<Option<SocketAddr>>,
    /// By room, the moves and the result that a bot was shown.
    results: HashMap<String, Value>,
    /// Each room that a bot was seated in, with its entrant and its seat.
    seats: HashSet<(String, u64, usize)>,
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_result_counts_once_on_sqlite() {
    run(&mut [Server::start(&[])]).await;
}

#[cfg(feature = "postgres-tests")]
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_result_counts_once_across_nodes() {
    let database = connect4_tests::Database::start();
    run(&mut database.two_nodes(&[])).await;
    assert_eq!(database.sql("SELECT count(*) FROM connect4.pending_results"), "0");
}

async fn run(nodes: &mut [Server]) {
    let seed = std::env::var("CONNECT4_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (kills, mut rng) = (short_or_full(5, 100), Rng::with_seed(seed));
    let event = Event::create(&nodes[0], json!({"duration_s": 86_400})).await;
    let world = Arc::new(Mutex::new(World::default()));
    world.lock().unwrap().nodes = nodes.iter().map(|node| Some(node.address)).collect();
    event.start(&nodes[0]).await;
    let mut bots = JoinSet::new();
    for number in 0..BOTS {
        let entry = event.entry(json!({"new_token": format!("{number:022}")}));
        bots.spawn(bot(entry, Arc::clone(&world), rng.fork()));
    }

    for kill in 1..=kills {
        let results = || world.lock().unwrap().results.len();
        let enough = results() + rng.usize(5..50);
        eventually("games go on", async || results() >= enough).await;
        let victim = rng.usize(..nodes.len());
        // The last kill comes while the last games finish.
        if kill == kills {
            event.until(&nodes[victim], "all have entered", |it| it["entrants"] == BOTS).await;
            assert_eq!(event.order(&nodes[victim], "POST", "/end").await, 204);
        }
        world.lock().unwrap().nodes[victim] = None;
        nodes[victim].restart();
        world.lock().unwrap().nodes[victim] = Some(nodes[victim].address);
    }
    let last_views = bots.join_all().await;

    // The audit must read the store, and not what a node remembers.
    nodes.iter_mut().for_each(Server::kill);
    nodes[0].restart();
    let (games, view) = (event.audit(&nodes[0]).await, event.read(&nodes[0], "").await);
    assert_eq!((&view["status"], &view["entrants"]), (&json!("over"), &json!(BOTS)));
    assert!(last_views.iter().all(|last| last["standings"] == view["standings"]));
    let by_room =
        HashMap::<_, _>::from_iter(games.iter().map(|it| (it["room"].as_str().unwrap(), it)));
    assert_eq!(by_room.len(), games.len());
    let World { results, seats, .. } = std::mem::take(&mut *world.lock().unwrap());
    for (room, seen) in &results {
        let game = by_room[room.as_str()];
        assert_eq!(*seen, json!([game["moves"], game["result"]]), "{room}");
    }
    for (room, entrant, seat) in &seats {
        assert_eq!(by_room[room.as_str()]["entrants"][seat - 1], *entrant, "{room}");
    }
    for (room, game) in by_room {
        let replay = nodes[0].get(&format!("/api/rooms/{room}/games/1")).await.json();
        assert_eq!((&replay["moves"], &replay["result"]), (&game["moves"], &game["result"]));
    }
    println!("arena chaos: seed {seed}, {kills} kills; {} games count once", games.len());
}

/// Plays until the event is over, on whichever node is up, and gives its last view of the event.
async fn bot(entry: Value, world: Arc<Mutex<World>>, mut rng: Rng) -> Value {
    loop {
        let address = rng.choice(&world.lock().unwrap().nodes).copied().flatten();
        if let Some(address) = address
            && let Ok(socket) = Socket::connect(address, &[]).await
            && let Some(last_view) = stay(socket, &entry, &world, &mut rng).await
        {
            return last_view;
        }
        sleep(Duration::from_millis(rng.u64(20..200))).await;
    }
}

/// `None` once the socket is of no more use.
async fn stay(
    mut socket: Socket,
    entry: &Value,
    world: &Mutex<World>,
    rng: &mut Rng,
) -> Option<Value> {
    let (mut next, mut entrant, mut answered) = (Some(entry.clone()), 0, Value::Null);
    loop {
        if let Some(message) = next.take() {
            socket.stream.send(Message::text(message.to_string())).await.ok()?;
        }
        let frame = timeout(PATIENCE, socket.stream.next()).await.expect("something comes");
        let Message::Text(text) = frame?.ok()? else { continue };
        // Reading every list of standings would keep a debug build too busy to play.
        if text.starts_with(r#"{"type":"event""#) && !text[..200].contains(r#""status":"over""#) {
            let is_paused = text[text.len() - 200..].contains(r#""waiting":"paused""#);
            next = is_paused.then(|| json!({"type": "pause", "paused": false}));
            continue;
        }
        let message: Value = serde_json::from_str(&text).unwrap();
        if message["type"] == "joined" {
            socket.joined = message.clone();
        }
        let (seat, room) = (&socket.joined["seat"], message["room"].as_str().map(String::from));
        match message["type"].as_str()? {
            "entered" => entrant = message["entrant"].as_u64()?,
            "event" => return Some(message),
            "joined" => {
                _ = world.lock().unwrap().seats.insert((room?, entrant, seat.as_u64()? as usize))
            }
            "state" if message["status"] == "over" => {
                let seen = json!([message["moves"], message["result"]]);
                let earlier = world.lock().unwrap().results.insert(room?, seen.clone());
                assert!(earlier.is_none_or(|earlier| earlier == seen));
            }
            "state" if message["turn"] == *seat && answered != json!([room, message["moves"]]) => {
                answered = json!([room, message["moves"]]);
                // Three columns make for short games, and one move in a hundred drops the socket.
                let open = message["board"][0].as_str()?.match_indices('.').take(3);
                let (column, ply) =
                    (rng.choice(Vec::from_iter(open))?.0 + 1, message["moves"].as_str()?.len());
                next = Some(json!({"type": "move", "column": column, "ply": ply}));
                (rng.u8(..100) > 0).then_some(())?;
                sleep(Duration::from_millis(rng.u64(..60))).await;
            }
            "error" if message["code"] == "unavailable" => return None,
            "error" => {
                assert!(matches!(message["code"].as_str()?, "stale" | "not_playing"), "{message}")
            }
            _ => {}
        }
    }
}
