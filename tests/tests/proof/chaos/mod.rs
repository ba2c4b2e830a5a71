//! Bots play while their sockets drop, their readers stall and the servers are killed. Every state
//! that any of them saw must still hold at the end.

mod bot;
mod ledger;
pub(crate) mod strangers;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use connect4_bots::Client;
use connect4_bots::protocol::request::{Create, Join, Watch};
use connect4_bots::protocol::{TimeControl, Token};
use connect4_tests::{Server, eventually};
use fastrand::Rng;
use tokio::task::JoinSet;

use self::bot::Bot;
use self::ledger::Ledger;
use super::short_or_full;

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
        let world = Arc::new(World::default());
        *world.nodes.lock().unwrap() = nodes.iter().map(|node| Some(node.ws_url())).collect();
        let (ledgers, bots): (Vec<_>, Vec<_>) =
            self.open_rooms(nodes, &world, &mut rng).await.into_iter().unzip();
        let mut bots: JoinSet<()> = bots.into_iter().flatten().map(Bot::run).collect();

        for kill in 0..self.kills {
            let enough = world.changes.load(Relaxed) + self.games as u64 * rng.u64(3..20);
            watching(&mut bots, "play goes on", || world.changes.load(Relaxed) >= enough).await;
            before_kill(kill).await;
            let victim = rng.usize(..nodes.len());
            world.nodes.lock().unwrap()[victim] = None;
            nodes[victim].restart();
            world.nodes.lock().unwrap()[victim] = Some(nodes[victim].ws_url());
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
        let mut results = 0;
        for ledger in &ledgers {
            results += ledger.audit(&nodes[0]).await;
        }
        let World { changes, states, drops, stalls, .. } = &*world;
        let Self { seed, games, kills } = self;
        println!(
            "chaos: seed {seed}, {games} rooms, {kills} kills, {drops:?} dropped sockets, \
             {stalls:?} stalls; {states:?} states of {changes:?} versions and {results} results hold"
        );
        assert!(results > 0 && drops.load(Relaxed) > 0 && stalls.load(Relaxed) > 0);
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
            // A stall uses up these clocks, so that time races with moves to end a game.
            let clock = (index % 4 == 0).then(|| TimeControl::new(1, 0).unwrap());
            let state = host.enter(Create { clock, ..Create::new() }).await.unwrap();
            let ledger = Arc::new(Ledger::new(&state));
            let room = state.room.to_string();
            let join =
                |token, new_token| Join { token, new_token, ..Join::new(room.clone()) }.into();
            let entries = [
                join(host.joined().unwrap().token.clone(), None),
                join(None, Some(Token::new(format!("{:032x}", rng.u128(..))))),
                Watch::new(room.clone()).into(),
            ];
            let bots =
                entries.map(|entry| Bot::new(world.clone(), ledger.clone(), entry, rng.fork()));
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
