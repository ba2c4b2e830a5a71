//! The changes to a live room that concern who is in its seats.

use std::sync::Arc;

use connect4_protocol::{ErrorReply, HeldSeat};

use super::LiveRoom;
use crate::domain::moderation::Participant;
use crate::domain::player::{Identity, PlayerId};
use crate::domain::room::{Moment, Person, Policy, Room, TokenHash};
use crate::live::state::LiveState;
use crate::store::{GAMES_PER_WRITE, Rewrite};

impl LiveRoom {
    pub(in crate::live) fn policy(&self) -> Policy {
        self.read(|live| live.room().policy(self.context().settings.policy))
    }

    pub(crate) fn person_of(&self, player: PlayerId) -> Option<Person> {
        self.read(|live| live.room().person_of(player))
    }

    pub(crate) fn player_of(&self, person: Person) -> Option<PlayerId> {
        self.read(|live| live.room().player_of(person))
    }

    pub(crate) fn participants(&self) -> Vec<Participant> {
        self.read(|live| Participant::all_in(self.code(), live.room(), live.conversation()))
    }

    /// Whether strangers can find it.
    pub(crate) fn is_listed(&self) -> bool {
        self.read(|live| live.room().access().is_listed())
    }

    /// The player's seat, if they have one here and the room is active.
    pub(crate) fn active_seat_of(&self, player: PlayerId) -> Option<HeldSeat> {
        self.read(|live| {
            let (room, person) = (live.room(), live.room().person_of(player)?);
            let state = room.is_active().then(|| live.state(self.context()))?;
            let opponent = room.player_meant_as(person.other()).map(|it| it.to_string());
            let (seat, changed_at) = (room.seat_of(person), room.changed_at().to_string());
            Some(HeldSeat { seat, state, changed_at, opponent })
        })
    }

    /// Gives a player the seat that `token` holds, if it is nobody's. Says whether it is theirs now.
    pub(crate) async fn give_seat(
        self: &Arc<Self>,
        identity: &Identity,
        token: TokenHash,
    ) -> Result<bool, ErrorReply> {
        let Some(person) = self.holder_of(token) else { return Ok(false) };
        self.greet(person, identity, token, None).await?;
        Ok(self.read(|live| live.room().player_of(person)) == Some(identity.key.player()))
    }

    /// Stores what [`Room::greet`] changes. A seat that is given brings its finished games along.
    pub(in crate::live) async fn greet(
        self: &Arc<Self>,
        person: Person,
        identity: &Identity,
        token: TokenHash,
        returning: Option<Person>,
    ) -> Result<(), ErrorReply> {
        self.read(|live| live.room().check_may_hold_seat(identity))?;
        let greet = |room: &Room| room.greet(person, identity, token);
        let (is_change, is_given) =
            self.read(|it| (greet(it.room()).is_some(), it.room().can_be_given(person)));
        if !is_change {
            return Ok(());
        }
        // The games go first, so that a repeat finishes what a crash has cut short. One more may
        // end before the seat is stored.
        let player = identity.key.player();
        let last_given = if is_given { self.give_games(person, player, 0).await? } else { 0 };
        self.change(returning, |room, _| Ok(greet(room))).await?.publish(|_| ());
        if is_given && self.read(|live| live.room().player_of(person)) == Some(player) {
            self.give_games(person, player, last_given).await?;
        }
        Ok(())
    }

    /// The lines go first, since afterwards nothing leads from the player to this room.
    pub(crate) async fn erase(self: &Arc<Self>, player: PlayerId) -> Result<(), ErrorReply> {
        let mut people = Vec::from(Person::BOTH);
        self.read(|live| people.retain(|&it| live.room().player_of(it) == Some(player)));
        self.change_conversation(|live| Ok(live.conversation().without(&people))).await?;
        self.edit(|room, moment| room.erase(player, moment)).await?;
        // They may have spoken meanwhile, on any node.
        self.catch_up().await?;
        self.delete_lines_of_erased().await
    }

    pub(crate) async fn expel(
        self: &Arc<Self>,
        person: Person,
        by_choice: bool,
    ) -> Result<(), ErrorReply> {
        self.edit(|room, moment| room.expel(person, by_choice, moment)).await?;
        self.catch_up().await?;
        self.delete_lines_of_erased().await
    }

    pub(crate) async fn withdraw(self: &Arc<Self>, token: TokenHash) -> Result<(), ErrorReply> {
        self.edit(|room, moment| room.withdraw(room.holder_of(token)?, moment)).await?;
        self.delete_lines_of_erased().await
    }

    /// The host of a closed room counts as erased, since no later erasure would find the room.
    pub(in crate::live) async fn delete_lines_of_erased(
        self: &Arc<Self>,
    ) -> Result<(), ErrorReply> {
        let without_them = |live: &LiveState| {
            let erased = Person::BOTH.into_iter().filter(|&it| live.room().is_erased(it));
            Ok(live.conversation().without(&Vec::from_iter(erased)))
        };
        self.change_conversation(without_them).await
    }

    /// Sends everyone away, whatever is going on.
    pub(crate) async fn close(self: &Arc<Self>) -> Result<(), ErrorReply> {
        self.edit(|room, _| (!room.is_closed()).then(|| room.closed())).await
    }

    /// Stores and publishes what `decide` makes of the room, if anything.
    pub(crate) async fn edit(
        self: &Arc<Self>,
        decide: impl Fn(&Room, &Moment) -> Option<Room>,
    ) -> Result<(), ErrorReply> {
        self.change(None, |room, moment| Ok(decide(room, moment))).await?.publish(|_| ());
        Ok(())
    }

    /// Gives `player` the games of `person` after this number, and says which was the last.
    async fn give_games(
        &self,
        person: Person,
        player: PlayerId,
        mut after: u32,
    ) -> Result<u32, ErrorReply> {
        let context = self.context();
        while self.read(|live| live.room().may_have_finished_games()) {
            let games = context.store.games_in(self.code(), after, GAMES_PER_WRITE);
            let games = context.health.ask(games).await?;
            let Some(last) = games.last() else { break };
            after = last.number;
            let rewrites = Vec::from_iter(games.into_iter().filter_map(|old| {
                let seat = old.seat_of(person)?;
                let mut new = old.clone();
                new.players[seat.index()].get_or_insert(player);
                (new != old).then_some(Rewrite { old, new })
            }));
            if !rewrites.is_empty() {
                context.health.ask(context.store.rewrite_games(rewrites)).await?;
            }
        }
        Ok(after)
    }
}
