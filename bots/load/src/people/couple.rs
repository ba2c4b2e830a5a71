//! The two people at a table.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_bots_common::fault::Fault;
use fastrand::Rng;
use tokio::task::JoinSet;

use super::entrant::Entrant;
use super::lobby;
use super::matches::Matches;
use super::quick::Seeker;
use crate::habits::{CHAT_SHARE, Habits, QUICK_SHARE, REMATCH_SHARE};
use crate::pair::Pair;
use crate::room::Room;
use crate::seating::{self, Seated, Seating};
use crate::shared::Shared;
use crate::shift::Shift;
use crate::standings::Played;

/// About the length of a random game.
const LONGEST_HEAD_START: usize = 21;

pub(crate) struct Couple {
    shared: Arc<Shared>,
    table: u32,
    habits: Habits,
    matches: Arc<Matches>,
    /// Those whom this table has sent to be paired. They may end up at any table.
    seekers: JoinSet<()>,
    /// The shift in which it has sent its entrants back to the arena, until it has two again.
    unfinished_shift: Option<Shift>,
}

impl Couple {
    pub(crate) fn new(shared: &Arc<Shared>, table: u32, rng: Rng, matches: Arc<Matches>) -> Self {
        let habits = Habits::new(&shared.options, rng);
        Self {
            shared: shared.clone(),
            table,
            habits,
            matches,
            seekers: JoinSet::new(),
            unfinished_shift: None,
        }
    }

    /// Entrants leave only in mid-game, even if that is after their shift. Between games the server
    /// could pair one of them with someone who stays.
    pub(crate) fn unfinished_shift(&self) -> Option<Shift> {
        self.unfinished_shift
    }

    /// Seats the table's next two people, unless the run ends first. The first two do not linger.
    pub(crate) async fn meet(&mut self, first: bool) -> Result<Option<Seating>, Fault> {
        while self.seekers.try_join_next().is_some() {}
        if self.shared.options.has_event() {
            if self.unfinished_shift.take().is_none() {
                self.send_to_arena([None, None]);
            }
            return Ok(self.next_match().await);
        }
        let Self { shared, table, habits, matches, seekers, .. } = self;
        let linger = |habits: &mut Habits| if first { Duration::ZERO } else { habits.pause() };
        if !habits.does(QUICK_SHARE) {
            let start_page = lobby::visit(shared, *table, linger(habits)).await?;
            if shared.is_over() {
                return Ok(None);
            }
            let clock = habits.clock_for_invite(&shared.options);
            let seating = seating::invite(shared, *table, clock, Some(start_page)).await?;
            shared.count(|activity| &mut activity.invites);
            return Ok(Some(seating));
        }
        let clock = habits.clock_for_quick_match(&shared.options);
        for (node, name) in (*table..).zip(shared.run.names.clone()) {
            let seeker = Seeker {
                shared: shared.clone(),
                matches: matches.clone(),
                node,
                name,
                clock,
                habits: habits.fork(),
            };
            seekers.spawn(seeker.find_a_game(linger(habits)));
        }
        Ok(self.next_match().await)
    }

    /// Plays until the two part, or the shift ends.
    pub(crate) async fn play(
        &mut self,
        room: &mut Room,
        shift: Shift,
        first: bool,
    ) -> Result<(), Fault> {
        if first {
            let head_start = self.take_head_start(room).await;
            self.shared.ready.add_permits(1);
            head_start?;
        }
        while !room.has_result() || !self.shared.options.has_event() {
            if shift.is_over(&self.shared) {
                return Ok(());
            }
            if !room.has_result() {
                self.take_turn(room, shift).await?;
                continue;
            }
            self.pause(room, shift).await?;
            if !self.habits.does(REMATCH_SHARE) {
                return Ok(());
            }
            room.step().await?;
            self.pause(room, shift).await?;
            room.step().await?;
            self.shared.count(|activity| &mut activity.rematches);
        }
        if let Some(arena) = self.shared.arena.get() {
            let (entrants, winner) =
                (room.pair.entrants(), room.pair.replica.game.board().winner());
            arena.played.lock().insert(room.pair.terms.room, Played { entrants, winner });
        }
        Ok(())
    }

    /// In an arena, sends the two back for their next games.
    pub(crate) fn part(&mut self, pair: &mut Pair, shift: Shift) {
        if self.shared.options.has_event() && pair.replica.is_over() {
            self.send_to_arena(pair.disband().map(Some));
            self.unfinished_shift = Some(shift);
        }
    }

    /// Waits until the seekers have closed the rooms in which they waited.
    pub(crate) async fn stop_seeking(&mut self) {
        while self.seekers.join_next().await.is_some() {}
    }

    fn send_to_arena(&mut self, people: [Option<Seated>; 2]) {
        for (node, back) in (self.table..).zip(people) {
            let entrant =
                Entrant { shared: self.shared.clone(), matches: self.matches.clone(), node };
            self.seekers.spawn(entrant.find_a_game(back));
        }
    }

    async fn next_match(&self) -> Option<Seating> {
        tokio::select! {
            seating = self.matches.next() => seating,
            _ = self.shared.ended.wait() => None,
        }
    }

    async fn pause(&mut self, room: &mut Room, shift: Shift) -> Result<(), Fault> {
        room.pair.pause_until(shift.cut(&self.shared, Instant::now() + self.habits.pause())).await
    }

    /// Says a line and plays some moves at once. Otherwise all games would begin together, and none would end in
    /// the first minute.
    async fn take_head_start(&mut self, room: &mut Room) -> Result<(), Fault> {
        self.chat(room).await?;
        for _ in 0..self.habits.rng.usize(..LONGEST_HEAD_START) {
            if !room.has_result() {
                room.step().await?;
            }
        }
        Ok(())
    }

    async fn take_turn(&mut self, room: &mut Room, shift: Shift) -> Result<(), Fault> {
        let Self { shared, habits, .. } = self;
        if habits.does(shared.options.churn) {
            let away = habits.pause_in(&room.pair.latest);
            Box::pin(room.pair.drop_link(habits.rng.bool().into(), away)).await?;
        }
        let due = Instant::now() + habits.pause_in(&room.pair.latest);
        if habits.does(CHAT_SHARE) {
            room.pair.pause_until(shift.cut(shared, due - (due - Instant::now()) / 2)).await?;
            self.chat(room).await?;
        }
        let due = due.max(Instant::now());
        room.pair.pause_until(shift.cut(&self.shared, due)).await?;
        if shift.is_over(&self.shared) { Ok(()) } else { room.timed_move(due, due).await }
    }

    async fn chat(&mut self, room: &mut Room) -> Result<(), Fault> {
        if room.pair.latest.chat != Some(false) {
            Box::pin(room.pair.say(self.habits.rng.bool().into(), self.habits.words())).await?;
            self.shared.count(|activity| &mut activity.chat_lines);
        }
        Ok(())
    }
}
