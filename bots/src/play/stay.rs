//! `--stay`: a public room is always open, and each person who comes keeps theirs for rematches.
//!
//! The bot only opens rooms and never takes a free seat, so two that stay never meet.

use std::sync::Arc;
use std::time::Duration;

use connect4_bots_client::{Client, Error};
use connect4_bots_common::fault::Fault;
use connect4_bots_common::secret::new_secret;
use connect4_bots_common::terminal::{say, warn};
use connect4_protocol::request::{Create, Frame, Join};
use connect4_protocol::{RoomCode, ServerMessage, State, Status};
use tokio::sync::{SetOnce, mpsc, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Options;
use super::link::{Link, persist};
use super::player::{FAREWELL_TIME, Player};

/// How long an opponent may be away from a game that cannot be claimed, or is over.
const ABSENCE: Duration = Duration::from_secs(60);
/// The pause after a room that nobody came to, so that a fault cannot make rooms without end.
const REOPENING_PAUSE: Duration = Duration::from_secs(1);

/// What the bot's tables have in common.
struct Bot {
    options: Options,
    link: Link,
    /// Whether it has as many tables as it may, and so has no open room.
    is_full: watch::Sender<bool>,
    is_stopping: SetOnce<()>,
}

/// One room, from when it is opened until the bot leaves it.
struct Table {
    bot: Arc<Bot>,
    client: Client,
    state: State,
    player: Player,
}

pub(super) async fn run(options: Options, link: Link, mut interrupts: mpsc::Receiver<()>) {
    let bot = Arc::new(Bot {
        options,
        link,
        is_full: watch::Sender::new(false),
        is_stopping: SetOnce::new(),
    });
    let mut tables = JoinSet::new();
    tokio::select! {
        () = keep_a_room_open(&bot, &mut tables) => {}
        _ = interrupts.recv() => {}
    }
    let _ = bot.is_stopping.set(());
    let _ = timeout(FAREWELL_TIME, tables.join_all()).await;
}

async fn keep_a_room_open(bot: &Arc<Bot>, tables: &mut JoinSet<()>) {
    let Bot { options, link, is_full, .. } = &**bot;
    let mut seeds = options.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let mut take_seat = async |entry: Frame| {
        let seat = persist(None, || link.enter(entry.clone())).await;
        let (client, state) = seat.inspect_err(|fault| warn(&fault.to_string())).ok()?;
        let player = Player::new(options, Some(seeds.u64(..)));
        Some(Table { bot: bot.clone(), client, state, player })
    };
    for room in games_left_behind(link).await {
        let join = Join { only_resume: Some(true), ..Join::new(room.to_string()) };
        if let Some(table) = take_seat(join.into()).await {
            say(&format!("Back in room {}/r/{room}", link.server.site()));
            tables.spawn(table.host(None));
        }
    }
    loop {
        while tables.try_join_next().is_some() {}
        while tables.len() >= options.opponents.into() {
            is_full.send_replace(true);
            tables.join_next().await;
        }
        is_full.send_replace(false);
        let new_token = Some(new_secret());
        let create = Create { public: Some(true), new_token, ..options.room_request() };
        let (taken, is_taken) = oneshot::channel();
        if let Some(table) = take_seat(create.into()).await {
            say(&format!("Waiting in room {}/r/{}", link.server.site(), table.state.room));
            tables.spawn(table.host(Some(taken)));
            if is_taken.await.is_ok() {
                continue;
            }
        }
        sleep(REOPENING_PAUSE).await;
    }
}

/// The games in which an earlier run with this key was cut off. An event's are not this bot's job.
async fn games_left_behind(link: &Link) -> Vec<RoomCode> {
    let seats = link.held_seats().await.unwrap_or_else(|fault| {
        warn(&format!("The bot cannot look for games that it has left: {}", fault.detail));
        Vec::new()
    });
    let left_behind = seats.into_iter().filter(|held| {
        let is_away =
            held.state.players[held.seat.index()].as_ref().is_some_and(|it| !it.connected);
        is_away && held.state.status == Status::Playing && held.state.event.is_none()
    });
    left_behind.map(|held| held.state.room).collect()
}

impl Table {
    /// `taken` is told when someone has taken the free seat.
    async fn host(mut self, taken: Option<oneshot::Sender<()>>) {
        let bot = self.bot.clone();
        self.player.sit_down(self.state.clone());
        let ending = tokio::select! {
            ending = self.play(taken) => ending,
            _ = bot.is_stopping.wait() => Ok(()),
        };
        if let Err(cause) = ending {
            warn(&format!("{}: {cause}", self.state.room));
        }
        self.player.leave(self.client, None).await;
    }

    /// Plays until the opponent has gone, or the room has.
    async fn play(&mut self, mut taken: Option<oneshot::Sender<()>>) -> Result<(), String> {
        let Self { bot, client, state, player } = self;
        let mut is_full = bot.is_full.subscribe();
        // When a move or a new game last came, and since when the opponent has been away.
        let (mut progress_at, mut away_since) = (Instant::now(), None);
        loop {
            if let Some(taken) = taken.take_if(|_| state.status != Status::Waiting) {
                let _ = taken.send(());
            }
            let opponent = client.seat().and_then(|it| state.players[it.other().index()].as_ref());
            let is_away = opponent.is_some_and(|opponent| !opponent.connected);
            away_since = is_away.then(|| away_since.unwrap_or_else(Instant::now));
            let bored_at = progress_at + bot.options.patience;
            let leaving_time = away_since.map_or(bored_at, |since| bored_at.min(since + ABSENCE));
            let ends_by_itself =
                state.claim.is_some() || state.clock.is_some_and(|it| it.running.is_some());
            let awaits_opponent = state.status != Status::Waiting && state.turn != client.seat();
            let is_deserted = state.status == Status::Over && is_away;
            let heard = tokio::select! {
                biased;
                heard = player.hear(client) => heard,
                () = sleep_until(leaving_time), if awaits_opponent && !ends_by_itself => return Ok(()),
                _ = is_full.wait_for(|&is_full| is_full), if is_deserted => return Ok(()),
            };
            match heard {
                Ok(ServerMessage::State(next)) => {
                    let stage = |state: &State| (state.game, state.moves, state.status);
                    if stage(&next) != stage(state) {
                        progress_at = Instant::now();
                    }
                    *state = next;
                }
                Ok(ServerMessage::Left) => return Err("The room has been closed.".into()),
                Ok(_) => {}
                Err(Error::Closed { .. } | Error::Lost(_)) => {
                    (*client, *state) =
                        bot.link.resume(client, None).await.map_err(|it| it.detail)?;
                    // The opponent may have been cut off just as long.
                    (progress_at, away_since) = (Instant::now(), None);
                    player.sit_down(state.clone());
                }
                Err(error) => return Err(Fault::from(error).detail),
            }
        }
    }
}
