//! What reaches beyond an event's own rows: removals, erasures, deletions and rooms that are gone.
//!
//! Each goes in steps that are safe to repeat, so a repeat finishes what a failure has left.

use std::collections::HashSet;
use std::sync::Arc;

use connect4_protocol::{ErrorReply, RoomCode, Seat};
use futures_util::{StreamExt, stream};

use super::{Authority, Events, MOST_LISTED, ROOMS_AT_ONCE};
use crate::domain::event::{Entrant, Event, Refusal};
use crate::domain::player::PlayerId;
use crate::domain::room::{Person, record};
use crate::live::{LiveRoom, in_time, unavailable};
use crate::store::{GameRow, Rewrite};

impl Events {
    /// Takes an entrant out of the event, and their name out of its games. Says whether they exist.
    pub(crate) async fn remove(
        self: &Arc<Self>,
        event: (RoomCode, Authority),
        entrant: usize,
    ) -> Result<bool, ErrorReply> {
        let is_meant = move |index, _: &Entrant| index == entrant;
        self.forget(event, is_meant, move |event| event.remove(entrant)).await
    }

    /// Its games stay, as ordinary rooms and replays.
    pub(crate) async fn delete(
        self: &Arc<Self>,
        (code, by): (RoomCode, Authority),
    ) -> Result<(), ErrorReply> {
        // The operator can delete an event that is too damaged to be read.
        if let Authority::Organiser { .. } = by {
            self.order((code, by), |_, _| Ok(())).await?;
        }
        if !self.ask_store(self.parts.store.delete_event(code)).await? {
            return Err(Refusal::NoEvent.into());
        }
        self.purge().await
    }

    /// Gives a player's entrants to `heir` or, with none, erases them. Says whether there were any.
    pub(crate) async fn dissolve(
        self: &Arc<Self>,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<bool, ErrorReply> {
        let (mut visited, mut failure) = (HashSet::new(), None);
        loop {
            let mut found =
                self.ask_store(self.parts.store.events_of(player, true, MOST_LISTED)).await?;
            if found.is_empty() {
                return Ok(!visited.is_empty());
            }
            found.retain(|event| visited.insert(event.code));
            if found.is_empty() {
                return Err(failure.unwrap_or_else(unavailable));
            }
            for event in found {
                // An heir keeps the names, so then there is nothing to take out of the games.
                let is_meant = move |_, it: &Entrant| heir.is_none() && it.player == Some(player);
                let dissolve = move |event: &mut Event| event.dissolve(player, heir);
                let outcome = self.forget((event.code, Authority::Operator), is_meant, dissolve);
                failure = outcome.await.err().or(failure);
            }
        }
    }

    /// Makes a change that forgets some entrants, and takes them out of their games. The finished
    /// games go first, so that a failure leaves the entrants there for a repeat to find.
    async fn forget<T: Send + 'static>(
        self: &Arc<Self>,
        event: (RoomCode, Authority),
        is_meant: impl Fn(usize, &Entrant) -> bool + Copy + Send + 'static,
        change: impl Fn(&mut Event) -> T + Send + 'static,
    ) -> Result<T, ErrorReply> {
        let finished = move |event: &mut Event, _| Ok(seats_of(event, is_meant, true));
        let finished = self.order(event, finished).await?;
        self.take_out_of(finished.iter().copied().collect()).await?;
        let change =
            move |event: &mut Event, _| Ok((seats_of(event, is_meant, false), change(event)));
        let (all, outcome) = self.order(event, change).await?;
        self.take_out_of(all.difference(&finished).copied().collect()).await.map(|()| outcome)
    }

    async fn take_out_of(&self, seats: Vec<(RoomCode, usize)>) -> Result<(), ErrorReply> {
        for (room, seat) in seats {
            self.expel(room, Seat::BOTH[seat]).await?;
            self.erase_name(room, Seat::BOTH[seat]).await?;
        }
        Ok(())
    }

    /// Looks at each game in play. One whose entrant has gone is resigned, and one whose room has
    /// been closed or is damaged is void. Whatever fails is left to the next audit.
    pub(super) fn audit(
        self: Arc<Self>,
        code: RoomCode,
        event: &Event,
    ) -> impl Future<Output = ()> + use<> {
        let in_play = Vec::from_iter(event.open_pairings().map(|(index, pairing)| {
            let has_gone =
                |seat: &Seat| event.entrants()[pairing.entrants[seat.index()]].has_gone();
            (index, pairing.room, Seat::BOTH.into_iter().find(has_gone))
        }));
        async move {
            let events = &self;
            let if_gone = |(index, room, absent): (usize, RoomCode, Option<Seat>)| async move {
                if let Some(seat) = absent {
                    events.expel(room, seat).await.ok()?;
                }
                events.sound_room(room).await.ok()?.is_none().then_some((index, room))
            };
            let checks = stream::iter(in_play).map(if_gone).buffer_unordered(ROOMS_AT_ONCE);
            let gone = Vec::from_iter(checks.collect::<Vec<_>>().await.into_iter().flatten());
            if gone.is_empty() {
                return;
            }
            // A runner settles results before it runs requests, so a game that had one keeps it.
            let void = move |event: &mut Event, now| {
                for &(index, room) in &gone {
                    // If the store has lost the pairing, its number may be another game's.
                    if event.pairings().get(index).is_some_and(|it| it.room == room) {
                        event.settle(index, None, now);
                    }
                }
                Ok(())
            };
            let _ = self.ask(code, void, |(), _| ()).await;
        }
    }

    /// Takes away the rows of every deleted event.
    pub(super) async fn purge(&self) -> Result<(), ErrorReply> {
        while self.ask_store(self.parts.store.purge_events()).await? {}
        Ok(())
    }

    /// In an event's room the host has seat 1, since there are no rematches.
    async fn expel(&self, code: RoomCode, seat: Seat) -> Result<(), ErrorReply> {
        let Some(room) = self.sound_room(code).await? else { return Ok(()) };
        in_time(room.expel(Person::BOTH[seat.index()])).await
    }

    pub(super) async fn sound_room(
        &self,
        code: RoomCode,
    ) -> Result<Option<Arc<LiveRoom>>, ErrorReply> {
        in_time(self.parts.live.rooms.find_sound(code)).await
    }

    async fn erase_name(&self, code: RoomCode, seat: Seat) -> Result<(), ErrorReply> {
        let games = &self.parts.games;
        while let Some(old) = self.ask_store(games.games_in(code, 0, 1)).await?.pop() {
            let erased = record::erase_name(&old.record, seat).ok();
            let Some(record) = erased.filter(|record| *record != old.record) else { break };
            let new = GameRow { record, ..old.clone() };
            self.ask_store(games.rewrite_games(vec![Rewrite { old, new }])).await?;
        }
        Ok(())
    }
}

/// The rooms of some entrants' games, each with the index of their seat.
fn seats_of(
    event: &Event,
    is_meant: impl Fn(usize, &Entrant) -> bool,
    only_finished: bool,
) -> HashSet<(RoomCode, usize)> {
    let mut seats = HashSet::new();
    for (index, _) in event.entrants().iter().enumerate().filter(|&(index, it)| is_meant(index, it))
    {
        let games = event.pairings_of(index).filter(|it| it.ending.is_some() || !only_finished);
        seats.extend(games.map(|it| (it.room, it.seat_of(index).index())));
    }
    seats
}
