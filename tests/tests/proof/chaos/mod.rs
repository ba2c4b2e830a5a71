//! Bots play while their sockets drop, their readers stall and the servers are killed. Every state
//! that any of them saw must still hold at the end.

mod bot;
mod challenge;
mod ledger;
mod rooms;
pub(crate) mod strangers;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use connect4_bots::Client;
use connect4_bots::protocol::Token;
use connect4_bots::protocol::request::{Hello, Join, Watch};
use connect4_tests::{Server, eventually};
use fastrand::Rng;
use tokio::task::JoinSet;

use self::bot::Bot;
use self::challenge::Challenge;
use self::ledger::{Ledger, Totals};
use self::rooms::{Plan, merge_of, players, was_merged};
use super::orders::{ADMIN, restrict};
use super::{ratings, short_or_full};
use crate::players::me;
use crate::slow::push_service::ORIGIN;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_that_was_seen_is_lost() {
    Chaos::new().run(&mut [Server::start(&[])], async |_| {}).await;
}

pub(crate) struct Chaos {
    pub(crate) seed: u64,
    pub(crate) games: usize,
    pub(crate) kills: usize,
}

/// What the bots and the conductor share.
#[derive(Default)]
struct World {
    /// Each node's URL, while it is up.
    nodes: Mutex<Vec<Option<String>>>,
    /// New versions that anyone has seen, in all rooms.
    changes: AtomicU64,
    states: AtomicU64,
    drops: AtomicU64,
    stalls: AtomicU64,
}

impl Chaos {
    /// The short or the full form. `CONNECT4_SEED` picks other faults and moves, and
    /// `CONNECT4_KILLS` another number of kills.
    pub(crate) fn new() -> Self {
        let seed = std::env::var("CONNECT4_SEED").map_or(1, |seed| seed.parse().unwrap());
        let (games, kills) = short_or_full((20, 10), (200, 100));
        let kills = std::env::var("CONNECT4_KILLS").map_or(kills, |kills| kills.parse().unwrap());
        Self { seed, games, kills }
    }

    /// Kills one of `nodes`, which share a store, at a time. `before_kill` gets the kill's number
    /// while play is in full swing, and may do more harm, such as restarting the database.
    /// Needs a multi-threaded runtime, since the bots must play on while a node restarts.
    pub(crate) async fn run(self, nodes: &mut [Server], mut before_kill: impl AsyncFnMut(usize)) {
        let mut rng = Rng::with_seed(self.seed);
        for node in &mut *nodes {
            node.restart_with(&["--admin-token", ADMIN, "--push-origins", &ORIGIN]);
        }
        let world = Arc::new(World::default());
        *world.nodes.lock().unwrap() = nodes.iter().map(|node| Some(node.ws_url())).collect();
        let (ledgers, bots): (Vec<_>, Vec<_>) =
            self.open_rooms(nodes, &world, &mut rng).await.into_iter().unzip();
        let mut bots: JoinSet<()> = bots.into_iter().flatten().map(Bot::run).collect();

        let (keys, mut challenges, mut restricted) = (players(self.games), Vec::new(), Vec::new());
        let mut merges = (0..keys.len()).map(merge_of);
        for kill in 0..self.kills {
            let enough = world.changes.load(Relaxed) + self.games as u64 * rng.u64(3..20);
            watching(&mut bots, "play goes on", || world.changes.load(Relaxed) >= enough).await;
            let victim = rng.usize(..nodes.len());
            nodes[victim].wait_for_health(200).await;
            match kill % 4 {
                0 => challenges.push(Challenge::make(&nodes[victim], kill).await),
                2 => {
                    // The first rooms have one player each for their host.
                    let player = rng.usize(..keys.len());
                    restrict(&nodes[victim], ledgers[player].room.as_str(), "host").await;
                    restricted.push(&keys[player]);
                }
                _ => {}
            }
            before_kill(kill).await;
            let merge = if kill % 2 == 1 { merges.next() } else { None };
            let _unanswered = match &merge {
                Some(merge) => Some(merge.begin(&nodes[victim], &mut rng).await),
                None => None,
            };
            world.nodes.lock().unwrap()[victim] = None;
            nodes[victim].restart();
            world.nodes.lock().unwrap()[victim] = Some(nodes[victim].ws_url());
            if let Some(merge) = merge {
                merge.finish(&nodes[victim]).await;
            }
        }
        for merge in merges {
            merge.wait_for_a_rating(&nodes[0]).await;
            merge.finish(&nodes[0]).await;
        }
        for ledger in &ledgers {
            let before = ledger.latest_version();
            watching(&mut bots, "every game goes on", || ledger.latest_version() > before).await;
        }

        // The audit must read the store, and not what a node remembers.
        world.nodes.lock().unwrap().fill(None);
        nodes.iter_mut().for_each(Server::kill);
        bots.abort_all();
        while let Some(ended) = bots.join_next().await {
            assert!(ended.is_err_and(|error| error.is_cancelled()), "a bot found a fault");
        }
        nodes[0].restart();
        let audit_rooms = async || {
            let mut totals = Totals::default();
            for ledger in &ledgers {
                ledger.audit(&nodes[0], &mut totals).await;
            }
            totals
        };
        // Clocks can still end a game, so the ratings are read between two audits that agree.
        let mut totals = audit_rooms().await;
        let players = loop {
            let players = ratings::read(&nodes[0], &keys).await;
            if std::mem::replace(&mut totals, audit_rooms().await).results == totals.results {
                break players;
            }
        };
        ratings::audit_after_merges(players, &totals.rated, was_merged);
        for challenge in challenges {
            challenge.audit(&nodes[0]).await;
        }
        for key in restricted {
            assert!(me(&nodes[0], key, "").await["restricted"].is_object(), "{key} went free");
        }
        let (Totals { results, pops, swaps, takebacks, .. }, rated) = (&totals, totals.rated.len());
        let World { changes, states, drops, stalls, .. } = &*world;
        let Self { seed, games, kills } = self;
        println!(
            "chaos: seed {seed}, {games} rooms, {kills} kills, {drops:?} dropped sockets, \
             {stalls:?} stalls; {states:?} states of {changes:?} versions and {results} results hold, \
             {rated} of them rated, with {pops} pops, {swaps} swaps and {takebacks} takebacks"
        );
        assert!(drops.load(Relaxed) > 0 && stalls.load(Relaxed) > 0);
        assert!(![rated, *pops, *swaps, *takebacks].contains(&0), "a feature was never played");
    }

    /// The rooms are opened before the faults begin. `strangers` covers requests for new ones.
    async fn open_rooms(
        &self,
        nodes: &[Server],
        world: &Arc<World>,
        rng: &mut Rng,
    ) -> Vec<(Arc<Ledger>, [Bot; 3])> {
        let mut rooms = Vec::new();
        for index in 0..self.games {
            let mut host = Client::connect(&nodes[index % nodes.len()].ws_url()).await.unwrap();
            let Plan { create, keys: [host_key, guest_key], takes_back } =
                Plan::of_room(index, self.games);
            if let Some(key) = &host_key {
                host.send(Hello::new(Token::new(key.as_str()))).await.unwrap();
            }
            let state = host.enter(create).await.unwrap();
            let ledger = Arc::new(Ledger::new(&state, takes_back));
            let room = state.room.to_string();
            let join =
                |token, new_token| Join { token, new_token, ..Join::new(room.clone()) }.into();
            let entries = [
                (host_key, join(host.joined().unwrap().token.clone(), None)),
                (guest_key, join(None, Some(Token::new(format!("{:032x}", rng.u128(..)))))),
                (None, Watch::new(room.clone()).into()),
            ];
            let bots = entries.map(|(key, entry)| {
                Bot::new(world.clone(), ledger.clone(), key, entry, rng.fork())
            });
            rooms.push((ledger, bots));
        }
        rooms
    }
}

/// Waits for `condition`, and fails at once if a bot does.
async fn watching(bots: &mut JoinSet<()>, what: &str, condition: impl Fn() -> bool) {
    eventually(what, async || {
        if let Some(ended) = bots.try_join_next() {
            panic!("a bot found a fault: {ended:?}");
        }
        condition()
    })
    .await;
}
