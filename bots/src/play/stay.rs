//! `--stay`: a public room is always open, and each person who comes keeps theirs for rematches.
//!
//! The bot only opens rooms and never takes a free seat, so two that stay never meet.

use std::time::Duration;

use connect4_bots_client::{Client, Error};
use connect4_bots_common::fault::Fault;
use connect4_bots_common::secret::new_secret;
use connect4_bots_common::terminal::{say, warn};
use connect4_protocol::request::{Abort, Cancel, Create, Frame, Join, Ping, Resign};
use connect4_protocol::{RoomCode, ServerMessage, State, Status};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Options;
use super::brain::Brain;
use super::link::{Link, persist};
use super::narrator::Narrator;
use super::player::Player;

/// How long an opponent may be away from a game that cannot be claimed, or is over.
const ABSENCE: Duration = Duration::from_secs(60);
/// The pause after a room that nobody came to, so that a fault cannot make rooms without end.
const REOPENING_PAUSE: Duration = Duration::from_secs(1);
const FAREWELL_TIME: Duration = Duration::from_secs(3);

/// One room, from when it is opened until the bot leaves it.
struct Table {
    link: Link,
    client: Client,
    state: State,
    player: Player,
    narrator: Narrator,
    patience: Duration,
    /// When a move or a new game last came, and since when the opponent has been away.
    progress_at: Instant,
    away_since: Option<Instant>,
    /// Told when someone has taken the free seat.
    taken: Option<oneshot::Sender<()>>,
    /// Whether the bot has as many tables as it may, and so has no open room.
    is_full: watch::Receiver<bool>,
}

pub(super) async fn run(options: Options, link: Link, mut interrupts: mpsc::Receiver<()>) {
    let (stop, stopping) = watch::channel(false);
    let mut tables = JoinSet::new();
    tokio::select! {
        () = keep_a_room_open(options, link, &mut tables, stopping) => {}
        _ = interrupts.recv() => {}
    }
    stop.send_replace(true);
    let _ = timeout(FAREWELL_TIME, async { while tables.join_next().await.is_some() {} }).await;
}

async fn keep_a_room_open(
    options: Options,
    link: Link,
    tables: &mut JoinSet<()>,
    stopping: watch::Receiver<bool>,
) {
    let mut seeds = options.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let is_full = watch::Sender::new(false);
    let mut take_seat = async |entry: Frame| {
        let seat = persist(None, || link.enter(entry.clone())).await;
        let seat = seat.inspect_err(|fault| warn(&fault.to_string())).ok()?;
        Some(Table::new(&options, link.clone(), seat, seeds.u64(..), is_full.subscribe()))
    };
    for room in games_left_behind(&link).await {
        let join = Join { only_resume: Some(true), ..Join::new(room.to_string()) };
        if let Some(table) = take_seat(join.into()).await {
            say(&format!("Back in room {}/r/{room}", link.server.site()));
            tables.spawn(table.host(stopping.clone()));
        }
    }
    loop {
        while tables.try_join_next().is_some() {}
        while tables.len() >= options.opponents.into() {
            is_full.send_replace(true);
            tables.join_next().await;
        }
        is_full.send_replace(false);
        let (name, clock, new_token) = (options.name(), options.clock, Some(new_secret()));
        let create = Create { name, clock, public: Some(true), new_token, ..Create::new() };
        let (taken, is_taken) = oneshot::channel();
        if let Some(table) = take_seat(create.into()).await {
            say(&format!("Waiting in room {}/r/{}", link.server.site(), table.state.room));
            tables.spawn(Table { taken: Some(taken), ..table }.host(stopping.clone()));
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
    fn new(
        options: &Options,
        link: Link,
        (client, state): (Client, State),
        seed: u64,
        is_full: watch::Receiver<bool>,
    ) -> Self {
        let mut player = Player::new(Brain::new(options, Some(seed)));
        player.sit_down(state.clone());
        let mut table = Self {
            link,
            client,
            state: state.clone(),
            player,
            narrator: Narrator::of_results(),
            patience: options.patience,
            progress_at: Instant::now(),
            away_since: None,
            taken: None,
            is_full,
        };
        table.see(state);
        table
    }

    async fn host(mut self, mut stopping: watch::Receiver<bool>) {
        let ending = tokio::select! {
            ending = self.play() => ending,
            _ = stopping.wait_for(|&is_stopping| is_stopping) => Ok(()),
        };
        if let Err(cause) = ending {
            warn(&format!("{}: {cause}", self.state.room));
        }
        let _ = timeout(FAREWELL_TIME, self.leave()).await;
    }

    /// Plays until the opponent has gone, or the room has.
    async fn play(&mut self) -> Result<(), String> {
        loop {
            self.narrator.tell(&self.state);
            if let Some(taken) = self.taken.take_if(|_| self.state.status != Status::Waiting) {
                let _ = taken.send(());
            }
            let leaving_time = self.leaving_time();
            let tired = sleep_until(leaving_time.unwrap_or_else(Instant::now));
            let is_deserted = self.state.status == Status::Over && self.away_since.is_some();
            let heard = tokio::select! {
                biased;
                heard = self.player.hear(&mut self.client) => heard,
                () = tired, if leaving_time.is_some() => return Ok(()),
                _ = self.is_full.wait_for(|&is_full| is_full), if is_deserted => return Ok(()),
            };
            match heard {
                Ok(ServerMessage::State(state)) => self.see(state),
                Ok(ServerMessage::Left) => return Err("The room has been closed.".into()),
                Ok(_) => {}
                Err(Error::Closed { .. } | Error::Lost(_)) => self.resume().await?,
                Err(error) => return Err(Fault::from(error).detail),
            }
        }
    }

    async fn resume(&mut self) -> Result<(), String> {
        let state;
        (self.client, state) =
            self.link.resume(&self.client, None).await.map_err(|it| it.detail)?;
        // The opponent may have been cut off just as long.
        (self.progress_at, self.away_since) = (Instant::now(), None);
        self.player.sit_down(state.clone());
        self.see(state);
        Ok(())
    }

    fn see(&mut self, state: State) {
        let stage = |state: &State| (state.game, state.moves, state.status);
        if stage(&state) != stage(&self.state) {
            self.progress_at = Instant::now();
        }
        let opponent = self.client.seat().and_then(|it| state.players[it.other().index()].as_ref());
        let is_away = opponent.is_some_and(|opponent| !opponent.connected);
        self.away_since = is_away.then(|| self.away_since.unwrap_or_else(Instant::now));
        self.state = state;
    }

    /// When the bot will have waited enough. A running clock or a claim ends a game by itself.
    fn leaving_time(&self) -> Option<Instant> {
        let state = &self.state;
        let ends_by_itself =
            state.claim.is_some() || state.clock.is_some_and(|it| it.running.is_some());
        if state.status == Status::Waiting || state.turn == self.client.seat() || ends_by_itself {
            return None;
        }
        let bored_at = self.progress_at + self.patience;
        Some(self.away_since.map_or(bored_at, |since| bored_at.min(since + ABSENCE)))
    }

    /// Leaves nobody waiting for the bot. The server refuses whichever of these come too late,
    /// so they fit even if the room has just moved on.
    async fn leave(mut self) -> Result<(), Error> {
        let resign = Resign { game: Some(self.state.game.into()) };
        for frame in [Frame::from(Cancel {}), Abort::new().into(), resign.into(), Ping {}.into()] {
            self.client.send(frame).await?;
        }
        loop {
            match self.client.recv().await? {
                ServerMessage::State(state) => self.narrator.tell(&state),
                ServerMessage::Pong => return self.client.close().await,
                _ => {}
            }
        }
    }
}
