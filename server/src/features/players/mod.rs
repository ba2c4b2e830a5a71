//! What a player's key gives them: their rooms, their record and their finished games.

mod departure;
mod keys;
mod under_way;

use std::collections::HashSet;
use std::sync::Arc;

use connect4_protocol::{ErrorReply, HeldSeat, History, Overview, PlayedGame, RoomCode, Token};
use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;

use self::under_way::UnderWay;
pub(crate) use self::under_way::{Fate, Progress};
use crate::domain::player::{Identity, Key, PlayerId};
use crate::domain::room::TokenHash;
use crate::live::{Live, LiveRoom, in_time};
use crate::store::{GameRow, Mark, Standings, Store, StoreError};

const MOST_ROOMS: u32 = 200;
const MOST_OPPONENTS: u32 = 200;
const ROOMS_AT_ONCE: usize = 8;
const REQUESTS_AT_ONCE: usize = 4;

pub(crate) struct Players {
    pub(crate) under_way: UnderWay,
    store: Arc<dyn Store>,
    live: Live,
    /// A flood of requests waits here, and not in a queue of the store's.
    permits: Semaphore,
}

impl Players {
    pub(crate) fn new(store: Arc<dyn Store>, live: Live) -> Self {
        Self {
            under_way: UnderWay::default(),
            store,
            live,
            permits: Semaphore::new(REQUESTS_AT_ONCE),
        }
    }

    pub(crate) async fn overview(&self, player: PlayerId) -> Result<Overview, ErrorReply> {
        let Standings { record, opponents } =
            self.ask(self.store.standings(player, MOST_OPPONENTS)).await?;
        let codes = self.ask(self.store.rooms_of(player, true, MOST_ROOMS)).await?;
        let found = self.in_turn(self.find_all(codes)).await?;
        let challenges = found.iter().filter_map(|room| room.challenge_to(player)).collect();
        let mut rooms = Vec::from_iter(found.iter().filter_map(|room| room.active_seat_of(player)));
        rooms.sort_by_key(|HeldSeat { seat, state, .. }| {
            (state.turn != Some(*seat), state.offer.is_none_or(|offer| offer.by == *seat))
        });
        let (player, (blocked, restricted, ratings, events, organised)) =
            (player.to_string(), Default::default());
        Ok(Overview {
            player,
            rooms,
            challenges,
            blocked,
            restricted,
            record,
            ratings,
            opponents,
            events,
            organised,
        })
    }

    pub(crate) async fn history(
        &self,
        player: PlayerId,
        before: Mark,
        most: u32,
    ) -> Result<(History, Option<Mark>), ErrorReply> {
        let mut rows = self.ask(self.store.history(player, before, most + 1)).await?;
        let has_more = rows.len() > most as usize;
        rows.truncate(most as usize);
        let next = rows.last().filter(|_| has_more).map(GameRow::mark);
        // One damaged game must not hide the others.
        let games = rows.iter().filter_map(|row| played_by(player, row)).collect();
        Ok((History { games, next: next.map(|mark| mark.to_string()) }, next))
    }

    /// One finished game, if it is the player's.
    pub(crate) async fn game(
        &self,
        player: PlayerId,
        code: RoomCode,
        number: u32,
    ) -> Result<Option<PlayedGame>, ErrorReply> {
        let rows = self.ask(self.store.games_in(code, number.saturating_sub(1), 1)).await?;
        Ok(rows.iter().find(|row| row.number == number).and_then(|row| {
            let opponent = row.players.into_iter().flatten().find(|&it| it != player);
            Some(PlayedGame {
                opponent: opponent.map(|it| it.to_string()),
                ..played_by(player, row)?
            })
        }))
    }

    /// Gives a player the seat that a token holds, if it is nobody's. Says whether it is theirs now.
    pub(crate) async fn give_seat(
        &self,
        key: Key,
        code: RoomCode,
        token: &Token,
    ) -> Result<bool, ErrorReply> {
        self.in_turn(async {
            let Some(room) = self.live.rooms.find_sound(code).await? else { return Ok(false) };
            room.give_seat(&Identity { key, is_bot: false }, TokenHash::of(token)).await
        })
        .await
    }

    async fn find_all(&self, mut codes: Vec<RoomCode>) -> Result<Vec<Arc<LiveRoom>>, ErrorReply> {
        // Someone who holds both seats of a room has it in the index twice.
        let mut listed = HashSet::new();
        codes.retain(|&code| listed.insert(code));
        let mut rooms = stream::iter(codes)
            .map(|code| self.live.rooms.find_sound(code))
            .buffered(ROOMS_AT_ONCE);
        let mut found = Vec::new();
        while let Some(room) = rooms.next().await {
            found.extend(room?);
        }
        Ok(found)
    }

    async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, ErrorReply> {
        self.in_turn(self.live.health.ask(request)).await
    }

    async fn in_turn<T>(
        &self,
        work: impl Future<Output = Result<T, ErrorReply>>,
    ) -> Result<T, ErrorReply> {
        in_time(async {
            let _turn = self.permits.acquire().await;
            work.await
        })
        .await
    }
}

fn played_by(player: PlayerId, row: &GameRow) -> Option<PlayedGame> {
    Some(PlayedGame {
        game: row.decode().ok()?,
        seat: row.seats_of(player).next()?,
        opponent: None,
    })
}
