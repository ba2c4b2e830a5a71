//! Bots in an event of each format, all through which the servers are killed.

mod audit;
mod bot;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use tokio::task::JoinSet;

use super::*;
use crate::proof::orders::{ADMIN, Merge, key, restrict};
use crate::proof::{ratings, short_or_full};

const FLAGS: [&str; 2] = ["--admin-token", ADMIN];
/// Each name that a bot gives begins with this, and no generated one does.
const TYPED: &str = "Typed";

/// What the bots and the conductor share.
#[derive(Default)]
struct World {
    /// Each node's address, while it is up.
    nodes: Vec<Option<SocketAddr>>,
    /// By room, the moves and the result that a bot was shown.
    results: HashMap<String, Value>,
    /// Each room that a bot was seated in, with its entrant.
    entrants: HashSet<(String, u64)>,
    /// The same, with the seat in which it saw the result.
    seats: HashSet<(String, u64, usize)>,
    /// The keys that were merged into others.
    merged: Vec<String>,
    is_over: bool,
    kills: usize,
    last_views: Vec<Value>,
}

/// Makes a test for each store of an event with these terms and so many bots.
macro_rules! every_result_counts_once {
    ($($format:ident $terms:tt $bots:literal),*) => {$(
        mod $format {
            use super::*;

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn every_result_counts_once_on_sqlite() {
                run(&mut [Server::start(&FLAGS)], json!($terms), $bots).await;
            }

            #[cfg(feature = "postgres-tests")]
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn every_result_counts_once_across_nodes() {
                let database = connect4_tests::Database::start();
                run(&mut database.two_nodes(&FLAGS), json!($terms), $bots).await;
                assert_eq!(database.sql("SELECT count(*) FROM connect4.pending_results"), "0");
            }
        }
    )*};
}

every_result_counts_once! {
    arena {"format": "arena", "duration_s": 86_400, "rated": true, "rules": {"start": "balanced"}} 100,
    round_robin {"format": "round_robin", "rated": true, "rules": {"columns": 4, "rows": 4, "pop_out": true}} 4,
    swiss {"format": "swiss", "rounds": 3, "rated": true, "rules": {"start": "swap"}} 11,
    knockout {"format": "knockout", "rated": true, "rules": {"columns": 9, "rows": 7, "start": "swap"}} 11
}

/// A round robin is run twice, which makes a series.
async fn run(nodes: &mut [Server], terms: Value, count: usize) {
    let seed = std::env::var("CONNECT4_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (format, mut rng) = (terms["format"].as_str().unwrap().to_owned(), Rng::with_seed(seed));
    let mut events = vec![Event::create(&nodes[0], terms).await];
    let (keys, mut rated) = (Vec::from_iter((0..count).map(key)), BTreeSet::new());
    let (mut kills, mut merged) = (0, HashSet::new());
    for number in 0..if format == "round_robin" { 2 } else { 1 } {
        if number > 0 {
            events.push(events[0].next(&nodes[0], json!({})).await);
        }
        let (event, is_arena) = (&events[number], format == "arena");
        let world = play_through(nodes, event, &keys, is_arena, &mut rng).await;
        kills += world.kills;
        merged.extend(world.merged.iter().cloned());

        // The audit must read the store, and not what a node remembers.
        nodes.iter_mut().for_each(Server::restart);
        for game in audit::event(&nodes[0], event, count, &world).await {
            let room = game["room"].as_str().unwrap().to_owned();
            rated.extend(game["forfeit"].is_null().then_some((room, 1)));
        }
        let players = ratings::read(&nodes[0], &keys).await;
        ratings::audit_after_merges(players, &rated, |key, _| merged.contains(key));
    }
    if events.len() > 1 {
        audit::series(&nodes[0], &events, count).await;
    }
    println!("{format} chaos: seed {seed}, {kills} kills; {} games count once", rated.len());
}

/// An arena goes on until it is ended, and the others are played to their last game.
async fn play_through(
    nodes: &mut [Server],
    event: &Event,
    keys: &[String],
    is_arena: bool,
    rng: &mut Rng,
) -> World {
    let (kills, between) = if is_arena {
        (short_or_full(5, 100), 5..50)
    } else {
        (short_or_full(3, 8), 1..short_or_full(5, 2))
    };
    let world = Arc::new(Mutex::new(World { kills, ..World::default() }));
    world.lock().unwrap().nodes = nodes.iter().map(|node| Some(node.address)).collect();
    if is_arena {
        event.start(&nodes[0]).await;
    }
    let mut bots = JoinSet::new();
    for (number, key) in keys.iter().enumerate() {
        let (name, token) = (format!("{TYPED} {number}"), format!("{}{number:022}", event.code));
        let entry = event.entry(json!({"name": name, "new_token": token}));
        bots.spawn(bot::run(key.clone(), entry, Arc::clone(&world), rng.fork()));
    }
    event.until(&nodes[0], "all have entered", |it| it["entrants"] == keys.len()).await;
    if !is_arena {
        event.start(&nodes[0]).await;
    }
    restrict(&nodes[0], &event.code, "1").await;

    for kill in 1..=kills {
        let results = || world.lock().unwrap().results.len();
        let enough = results() + rng.usize(between.clone());
        let is_over = || world.lock().unwrap().is_over;
        eventually("games go on", async || results() >= enough || is_over()).await;
        let victim = rng.usize(..nodes.len());
        // The last kill comes while the last games finish.
        if is_arena && kill == kills {
            assert_eq!(event.order(&nodes[victim], "POST", "/end").await, 204);
        }
        // An entrant's games and rating go to a new player, and the kill cuts that short.
        let goes = rng.choice(keys).unwrap().clone();
        world.lock().unwrap().merged.push(goes.clone());
        let merge = Merge { stays: key(format!("{}-{kill}", event.code)), goes };
        let _unanswered = merge.begin(&nodes[victim], rng).await;
        world.lock().unwrap().nodes[victim] = None;
        nodes[victim].restart();
        world.lock().unwrap().nodes[victim] = Some(nodes[victim].address);
        merge.finish(&nodes[victim]).await;
    }
    let last_views = bots.join_all().await;
    World { last_views, ..std::mem::take(&mut *world.lock().unwrap()) }
}
