//! The two ways in which a key comes to have nothing: its player is erased, or becomes another.
//!
//! Both go in small steps. Each step takes what it has changed out of the player's indexes, so a
//! repeat finishes whatever a failure has left.

use std::collections::HashSet;

use connect4_protocol::{ErrorReply, RoomCode};

use super::{Fate, Players};
use crate::domain::player::PlayerId;
use crate::domain::room::record;
use crate::live::unavailable;
use crate::store::{GAMES_PER_WRITE, GameRow, Mark, Rewrite};

const ROOMS_PER_READ: u32 = 100;
/// A game is passed over only if someone else changes it at the same moment.
const PASSES_OVER_GAMES: usize = 5;

impl Players {
    /// Counts the rooms and games that the player had.
    pub(crate) async fn dissolve(&self, player: PlayerId, fate: Fate) -> Result<usize, ErrorReply> {
        // Rooms come first, since a game may end in one meanwhile. A room that cannot be changed is
        // no reason to leave the games.
        let rooms = self.leave_rooms(player, fate).await;
        let games = self.leave_games(player, fate).await;
        Ok(rooms? + games?)
    }

    async fn leave_rooms(&self, player: PlayerId, fate: Fate) -> Result<usize, ErrorReply> {
        self.ask(self.store.expire_rooms_of(player, self.live.clock.date_surely_past())).await?;
        let (mut visited, mut failure) = (HashSet::new(), None);
        loop {
            let mut codes = self.ask(self.store.rooms_of(player, false, ROOMS_PER_READ)).await?;
            if codes.is_empty() {
                return Ok(visited.len());
            }
            codes.retain(|&code| visited.insert(code));
            if codes.is_empty() {
                return Err(failure.unwrap_or_else(unavailable));
            }
            for code in codes {
                match self.in_turn(self.leave_room(code, player, fate)).await {
                    Err(error) if !self.live.health.is_up() => return Err(error),
                    outcome => failure = outcome.err().or(failure),
                }
            }
        }
    }

    async fn leave_room(
        &self,
        code: RoomCode,
        player: PlayerId,
        fate: Fate,
    ) -> Result<(), ErrorReply> {
        let room = match self.live.rooms.find(code).await {
            Err(_) if self.live.rooms.discard_if_damaged(code).await? => None,
            found => found?,
        };
        let Some(room) = room else { return Ok(()) };
        match fate {
            Fate::Erased => room.erase(player).await,
            Fate::GivenTo(heir) => room.edit(|room, _| room.hand_over(player, heir)).await,
        }
    }

    async fn leave_games(&self, player: PlayerId, fate: Fate) -> Result<usize, ErrorReply> {
        let mut count = 0;
        for _ in 0..PASSES_OVER_GAMES {
            let mut before = Mark::end();
            loop {
                let games = self.ask(self.store.history(player, before, GAMES_PER_WRITE)).await?;
                match games.last() {
                    Some(last) => before = last.mark(),
                    None if before == Mark::end() => return Ok(count),
                    None => break,
                }
                count += games.len();
                let rewrites = games.into_iter().map(|game| rewrite(game, player, fate)).collect();
                self.ask(self.store.rewrite_games(rewrites)).await?;
            }
        }
        Err(unavailable())
    }
}

fn rewrite(old: GameRow, player: PlayerId, fate: Fate) -> Rewrite {
    let mut new = old.clone();
    for seat in old.seats_of(player) {
        new.players[seat.index()] = match fate {
            Fate::GivenTo(heir) => Some(heir),
            Fate::Erased => {
                // A damaged record may still hold the name, and is of no other use.
                new.record = record::erase_name(&new.record, seat).unwrap_or_default();
                None
            }
        };
    }
    Rewrite { old, new }
}
