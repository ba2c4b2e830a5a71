//! Strangers meet for timed games, and lose the answers to their requests, while nodes are killed,
//! frozen and cut off. They always move at once, so no game of theirs may be lost on time or by a
//! claim, or be called off.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use connect4_bots::protocol::request::{Claim, Ping, Quick, Resign};
use connect4_bots::protocol::{
    ErrorCode, Reason, RoomCode, Seat, ServerMessage, State, Status, TimeControl, Token,
};
use connect4_bots::{Client, Error};
use connect4_tests::{Link, Relay, Server};
use fastrand::Rng;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::ledger::{Ledger, Totals};
use super::watching;
use crate::proof::short_or_full;

/// Both are shorter than any outage here, so an outage that was charged would decide games.
pub(crate) const FLAGS: [&str; 2] = ["--grace-s", "4"];
const CLOCK_S: u32 = 5;
/// How long a bot takes to give up on a silent socket, or to try again after one was closed.
const SLOW_TO_NOTICE: Duration = Duration::from_secs(6);
const OUTAGE: Duration = Duration::from_secs(8);
const LONGEST_GAME: usize = 8;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn no_strangers_game_is_decided_by_an_outage() {
    run(&mut [(Server::start(&FLAGS), None)], &[Harm::Kill, Harm::Freeze]).await;
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "postgres-tests"), expect(dead_code))]
pub(crate) enum Harm {
    Kill,
    Freeze,
    Cut(Link),
}

#[derive(Default)]
struct World {
    /// Each node's URL, while a load balancer would send people to it.
    nodes: Mutex<Vec<Option<String>>>,
    games: Mutex<HashMap<RoomCode, Game>>,
    results: AtomicU64,
    lost_answers: AtomicU64,
    is_closing: AtomicBool,
}

struct Game {
    ledger: Arc<Ledger>,
    /// The token that each seat was found by.
    seats: BTreeMap<usize, String>,
    is_over: bool,
}

/// Each node comes with its link to the database, if it has one.
pub(crate) async fn run(nodes: &mut [(Server, Option<Relay>)], harms: &[Harm]) {
    let seed = std::env::var("CONNECT4_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (people, rounds) = short_or_full((20, 1), (200, 5));
    let (mut rng, world) = (Rng::with_seed(seed), Arc::new(World::default()));
    *world.nodes.lock().unwrap() = nodes.iter().map(|(node, _)| Some(node.ws_url())).collect();
    let mut bots: JoinSet<()> =
        (0..people).map(|_| keep_playing(world.clone(), rng.fork())).collect();

    for &harm in harms.iter().cycle().take(rounds * harms.len()) {
        let enough = world.results.load(Relaxed) + 3 * people;
        watching(&mut bots, "play goes on", || world.results.load(Relaxed) >= enough).await;
        let victim = rng.usize(..nodes.len());
        world.nodes.lock().unwrap()[victim] = None;
        strike(&mut nodes[victim], harm).await;
        world.nodes.lock().unwrap()[victim] = Some(nodes[victim].0.ws_url());
    }
    let enough = world.results.load(Relaxed) + 3 * people;
    watching(&mut bots, "play goes on", || world.results.load(Relaxed) >= enough).await;
    world.is_closing.store(true, Relaxed);
    let all_have_ended =
        || world.games.lock().unwrap().values().all(|game| game.is_over && game.seats.len() == 2);
    watching(&mut bots, "every game has two players and an end", all_have_ended).await;
    bots.abort_all();

    let ledgers: Vec<_> = {
        let games = world.games.lock().unwrap();
        let mut rooms_by_token = HashMap::new();
        for (room, token) in
            games.iter().flat_map(|(room, it)| it.seats.values().map(move |it| (room, it)))
        {
            assert_eq!(rooms_by_token.insert(token, room), None, "one token got two seats");
        }
        games.values().filter(|game| game.is_over).map(|game| game.ledger.clone()).collect()
    };
    for ledger in &ledgers {
        ledger.audit(&nodes[0].0, &mut Totals::default()).await;
    }
    let (games, lost) = (ledgers.len(), world.lost_answers.load(Relaxed));
    println!(
        "strangers: seed {seed}, {people} people, {rounds} times {harms:?}, {lost} lost answers; {games} games hold"
    );
    assert!(lost > 0);
}

async fn strike((node, link): &mut (Server, Option<Relay>), harm: Harm) {
    match harm {
        Harm::Kill => node.kill(),
        Harm::Freeze => node.signal("STOP"),
        Harm::Cut(how) => link.as_ref().unwrap().set(how),
    }
    sleep(if let Harm::Kill = harm { Duration::ZERO } else { OUTAGE }).await;
    match harm {
        Harm::Kill => node.restart(),
        Harm::Freeze => node.signal("CONT"),
        Harm::Cut(_) => link.as_ref().unwrap().set(Link::WORKS),
    }
    node.wait_for_health(200).await;
}

/// Ends only with a panic, when a promise is broken.
async fn keep_playing(world: Arc<World>, mut rng: Rng) {
    while !world.is_closing.load(Relaxed) {
        let mut quick = Quick::new();
        quick.clock = TimeControl::new(CLOCK_S, 0).ok();
        quick.new_token = Some(Token::new(format!("{:032x}", rng.u128(..))));
        if rng.u32(..4) == 0 {
            // The request goes out, and its socket is dropped before any answer is read.
            if let Ok(mut client) = connect(&world, &mut rng).await {
                let _ = client.send(quick.clone()).await;
                world.lost_answers.fetch_add(1, Relaxed);
            }
        }
        while let Err(error) = visit(&world, &quick, &mut rng).await {
            match error {
                Error::Lost(why) if why.kind() == std::io::ErrorKind::TimedOut => {}
                Error::Lost(_) => sleep(SLOW_TO_NOTICE).await,
                Error::Connect(_) | Error::Closed { code: 1012 } => {}
                Error::Refused(refusal) if refusal.code == ErrorCode::Unavailable => {}
                error => panic!("{error}"),
            }
            sleep(Duration::from_millis(rng.u64(10..60))).await;
        }
    }
    std::future::pending().await
}

async fn connect(world: &World, rng: &mut Rng) -> Result<Client, Error> {
    loop {
        let url = rng.choice(world.nodes.lock().unwrap().iter()).cloned().flatten();
        match url {
            Some(url) => {
                return timeout(SLOW_TO_NOTICE, Client::connect(&url)).await.map_err(silent)?;
            }
            None => sleep(Duration::from_millis(20)).await,
        }
    }
}

fn silent(_: impl Sized) -> Error {
    Error::Lost(std::io::ErrorKind::TimedOut.into())
}

/// Plays over one socket, until the game is over or the socket fails.
async fn visit(world: &World, quick: &Quick, rng: &mut Rng) -> Result<(), Error> {
    let mut client = connect(world, rng).await?;
    let mut state =
        timeout(SLOW_TO_NOTICE, client.enter(quick.clone())).await.map_err(silent)??;
    let (mut heard_at, mut answered) = (Instant::now(), None);
    while !observe(world, &state, client.seat(), quick) {
        let (ply, board) = (state.moves.ply(), state.moves.board());
        if state.turn.is_some() && state.turn == client.seat() && answered != Some(ply) {
            answered = Some(ply);
            sleep(Duration::from_millis(rng.u64(..50))).await;
            if ply < LONGEST_GAME {
                let chosen = rng.choice(Vec::from_iter(board.legal_moves())).unwrap();
                client.play(&state, chosen).await?;
            } else {
                client.send(Resign::new()).await?;
            }
        }
        match timeout(Duration::from_millis(500), client.recv()).await {
            Ok(message) => {
                heard_at = Instant::now();
                match message? {
                    ServerMessage::State(next) => state = next,
                    ServerMessage::Error(it) if it.code == ErrorCode::Unavailable => {
                        sleep(Duration::from_millis(200)).await;
                        answered = None;
                    }
                    // A repeat on a socket that was given up has closed this room for another.
                    ServerMessage::Left => client.send(quick.clone()).await?,
                    _ => {}
                }
            }
            Err(_) if heard_at.elapsed() > SLOW_TO_NOTICE => return Err(silent(())),
            Err(_) if state.status == Status::Waiting => client.send(quick.clone()).await?,
            Err(_) if state.claim.is_some() => client.send(Claim::new()).await?,
            Err(_) => client.send(Ping::new()).await?,
        }
    }
    Ok(())
}

/// Enters a state in the books, and says whether its game is over.
fn observe(world: &World, state: &State, seat: Option<Seat>, quick: &Quick) -> bool {
    let (Some(seat), false) = (seat, state.status == Status::Waiting) else { return false };
    let reason = state.result.as_ref().map(|result| result.reason);
    assert!(
        !matches!(reason, Some(Reason::Time | Reason::Abandoned)),
        "an outage decided {state:?}"
    );
    let mut games = world.games.lock().unwrap();
    let game = games.entry(state.room).or_insert_with(|| Game {
        ledger: Arc::new(Ledger::new(state, false)),
        seats: BTreeMap::new(),
        is_over: false,
    });
    game.ledger.record(state);
    game.seats.insert(seat.index(), quick.new_token.as_ref().unwrap().expose().into());
    game.is_over |= reason.is_some();
    world.results.fetch_add(reason.is_some().into(), Relaxed);
    reason.is_some()
}
