//! What reaches beyond an event's own rows: removals, erasures and deletions.
//!
//! Each goes in steps that are safe to repeat, so a repeat finishes what a failure has left.

use std::collections::HashSet;

use connect4_protocol::{ErrorReply, RoomCode};

use super::{Authority, Events, MOST_LISTED};
use crate::domain::event::{Entrant, Event, Refusal};
use crate::domain::player::PlayerId;
use crate::domain::room::{Person, record};
use crate::live::unavailable;
use crate::store::{GameRow, Rewrite};

/// An entrant's place in one of their games.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Seat {
    room: RoomCode,
    person: Person,
    /// Whether the game is in play, and they have chosen to leave it.
    by_choice: bool,
}

impl Events {
    /// Takes an entrant out of the event, and their name out of its games. Says whether they exist.
    pub(crate) async fn remove(
        &self,
        event: (RoomCode, Authority),
        entrant: usize,
    ) -> Result<bool, ErrorReply> {
        let is_meant = move |index, _: &Entrant| index == entrant;
        self.forget(event, is_meant, move |event| event.remove(entrant)).await
    }

    /// Its games stay, as ordinary rooms and replays.
    pub(crate) async fn delete(&self, (code, by): (RoomCode, Authority)) -> Result<(), ErrorReply> {
        // The operator can delete an event that is too damaged to be read.
        if let Authority::Organiser { .. } = by {
            self.order((code, by), |_, _| Ok(())).await?;
        }
        if !self.parts.live.ask(self.parts.store.delete_event(code)).await? {
            return Err(Refusal::NoEvent.into());
        }
        self.purge().await
    }

    /// Gives a player's entrants to `heir` or, with none, erases them. Counts their events.
    pub(crate) async fn dissolve(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, ErrorReply> {
        let (mut visited, mut failure) = (HashSet::new(), None);
        loop {
            let mut found =
                self.parts.live.ask(self.parts.store.events_of(player, true, MOST_LISTED)).await?;
            if found.is_empty() {
                return Ok(visited.len());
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
        &self,
        event: (RoomCode, Authority),
        is_meant: impl Fn(usize, &Entrant) -> bool + Copy + Send + 'static,
        change: impl Fn(&mut Event) -> T + Send + 'static,
    ) -> Result<T, ErrorReply> {
        let finished =
            move |event: &mut Event, _| Ok(seats_of(event, &those_meant(event, is_meant), true));
        let finished = self.order(event, finished).await?;
        self.take_out_of(&finished).await?;
        let change = move |event: &mut Event, _| {
            let (entrants, outcome) = (those_meant(event, is_meant), change(event));
            Ok((seats_of(event, &entrants, false), outcome))
        };
        let (all, outcome) = self.order(event, change).await?;
        self.take_out_of(&(&all - &finished)).await.map(|()| outcome)
    }

    async fn take_out_of(&self, seats: &HashSet<Seat>) -> Result<(), ErrorReply> {
        for &Seat { room, person, by_choice } in seats {
            self.parts.expel(room, person, by_choice).await?;
            self.erase_name(room, person).await?;
        }
        Ok(())
    }

    /// Takes away the rows of every deleted event.
    pub(super) async fn purge(&self) -> Result<(), ErrorReply> {
        while self.parts.live.ask(self.parts.store.purge_events()).await? {}
        Ok(())
    }

    async fn erase_name(&self, code: RoomCode, person: Person) -> Result<(), ErrorReply> {
        let games = &self.parts.store;
        while let Some(old) = self.parts.live.ask(games.games_in(code, 0, 1)).await?.pop() {
            let Some(seat) = old.seat_of(person) else { break };
            let erased = record::erase_name(&old.record, seat).ok();
            let Some(record) = erased.filter(|record| *record != old.record) else { break };
            let new = GameRow { record, ..old.clone() };
            self.parts.live.ask(games.rewrite_games(vec![Rewrite { old, new }])).await?;
        }
        Ok(())
    }
}

fn those_meant(event: &Event, is_meant: impl Fn(usize, &Entrant) -> bool) -> Vec<usize> {
    (0..event.entrants().len()).filter(|&it| is_meant(it, &event.entrants()[it])).collect()
}

fn seats_of(event: &Event, entrants: &[usize], only_finished: bool) -> HashSet<Seat> {
    let mut seats = HashSet::new();
    for &index in entrants {
        let has_chosen = event.entrants()[index].has_chosen_to_leave();
        let games = event.pairings_of(index).filter(|it| it.ending.is_some() || !only_finished);
        seats.extend(games.map(|it| Seat {
            room: it.room,
            person: it.person_of(index),
            by_choice: has_chosen && it.ending.is_none(),
        }));
    }
    seats
}
