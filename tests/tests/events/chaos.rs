//! Bots in an event of each format, all through which the servers are killed.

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

/// What the bots and the conductor share.
#[derive(Default)]
struct World {
    /// Each node's address, while it is up.
    nodes: Vec<Option<SocketAddr>>,
    /// By room, the moves and the result that a bot was shown.
    results: HashMap<String, Value>,
    /// Each room that a bot was seated in, with its entrant and its seat.
    seats: HashSet<(String, u64, usize)>,
    is_over: bool,
}

/// Makes a test for each store of an event with these terms and so many bots.
macro_rules! every_result_counts_once {
    ($($format:ident $terms:tt $bots:literal),*) => {$(
        mod $format {
            use super::*;

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn every_result_counts_once_on_sqlite() {
                run(&mut [Server::start(&[])], json!($terms), $bots).await;
            }

            #[cfg(feature = "postgres-tests")]
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn every_result_counts_once_across_nodes() {
                let database = connect4_tests::Database::start();
                run(&mut database.two_nodes(&[]), json!($terms), $bots).await;
                assert_eq!(database.sql("SELECT count(*) FROM connect4.pending_results"), "0");
            }
        }
    )*};
}

every_result_counts_once! {
    arena {"format": "arena", "duration_s": 86_400} 100,
    round_robin {"format": "round_robin"} 4,
    swiss {"format": "swiss", "rounds": 3} 11,
    knockout {"format": "knockout"} 11
}

async fn run(nodes: &mut [Server], terms: Value, count: usize) {
    let seed = std::env::var("CONNECT4_SEED").map_or(1, |seed| seed.parse().unwrap());
    // An arena goes on until it is ended, and the others are played to their last game.
    let (format, mut rng) = (terms["format"].clone(), Rng::with_seed(seed));
    let is_arena = format == "arena";
    let (kills, between) = if is_arena {
        (short_or_full(5, 100), 5..50)
    } else {
        (short_or_full(3, 8), 1..short_or_full(5, 2))
    };
    let event = Event::create(&nodes[0], terms).await;
    let world = Arc::new(Mutex::new(World::default()));
    world.lock().unwrap().nodes = nodes.iter().map(|node| Some(node.address)).collect();
    if is_arena {
        event.start(&nodes[0]).await;
    }
    let mut bots = JoinSet::new();
    for number in 0..count {
        let entry = event.entry(json!({"new_token": format!("{number:022}")}));
        bots.spawn(bot(entry, Arc::clone(&world), rng.fork()));
    }

    if !is_arena {
        event.until(&nodes[0], "all have entered", |it| it["entrants"] == count).await;
        event.start(&nodes[0]).await;
    }
    for kill in 1..=kills {
        let results = || world.lock().unwrap().results.len();
        let enough = results() + rng.usize(between.clone());
        let is_over = || world.lock().unwrap().is_over;
        eventually("games go on", async || results() >= enough || is_over()).await;
        let victim = rng.usize(..nodes.len());
        // The last kill comes while the last games finish.
        if is_arena && kill == kills {
            event.until(&nodes[victim], "all have entered", |it| it["entrants"] == count).await;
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
    assert_eq!((&view["status"], &view["entrants"]), (&json!("over"), &json!(count)));
    assert!(last_views.iter().all(|last| last["standings"] == view["standings"]));
    let paired = |matches: &Value| {
        matches.as_array().unwrap().iter().map(|it| it["games"].as_u64().unwrap()).sum::<u64>()
    };
    let expected = match format.as_str().unwrap() {
        "round_robin" => count * (count - 1),
        "swiss" => 3 * (count / 2) * 2,
        "knockout" => view["bracket"].as_array().unwrap().iter().map(paired).sum::<u64>() as usize,
        _ => games.len(),
    };
    assert_eq!((games.len(), view.get("cut_short").is_some()), (expected, is_arena));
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
    println!("{format} chaos: seed {seed}, {kills} kills; {} games count once", games.len());
}

/// Plays until the event is over, on whichever node is up, and gives its last view of the event.
async fn bot(entry: Value, world: Arc<Mutex<World>>, mut rng: Rng) -> Value {
    loop {
        let address = rng.choice(&world.lock().unwrap().nodes).copied().flatten();
        if let Some(address) = address
            && let Ok(socket) = Socket::connect(address, &[]).await
            && let Some(last_view) = stay(socket, &entry, &world, &mut rng).await
        {
            world.lock().unwrap().is_over = true;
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
