//! The two people at a table.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_bots_common::fault::Fault;
use fastrand::Rng;
use tokio::task::JoinSet;

use super::lobby;
use super::quick::{QuickMatch, Seeker};
use crate::habits::{CHAT_SHARE, Habits, QUICK_SHARE, REMATCH_SHARE};
use crate::room::Room;
use crate::seating::{self, Seating};
use crate::shared::Shared;

/// About the length of a random game.
const LONGEST_HEAD_START: usize = 21;

pub(crate) struct Couple {
    shared: Arc<Shared>,
    table: u32,
    habits: Habits,
    quick: Arc<QuickMatch>,
    /// Those whom this table has sent to quick match. They may end up at any table.
    seekers: JoinSet<()>,
}

impl Couple {
    pub(crate) fn new(shared: &Arc<Shared>, table: u32, rng: Rng, quick: Arc<QuickMatch>) -> Self {
        let habits = Habits::new(&shared.options, rng);
        Self { shared: shared.clone(), table, habits, quick, seekers: JoinSet::new() }
    }

    /// Seats the table's next two people, unless the run ends first. The first two do not linger.
    pub(crate) async fn meet(&mut self, first: bool) -> Result<Option<Seating>, Fault> {
        let Self { shared, table, habits, quick, seekers } = self;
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
        while seekers.try_join_next().is_some() {}
        let clock = habits.clock_for_quick_match(&shared.options);
        for name in 0..2 {
            let seeker = Seeker {
                shared: shared.clone(),
                quick: quick.clone(),
                node: *table + name as u32,
                name,
                clock,
                habits: habits.fork(),
            };
            seekers.spawn(seeker.find_a_game(linger(habits)));
        }
        Ok(tokio::select! {
            seating = quick.next_match() => seating,
            _ = shared.ended.wait() => None,
        })
    }

    /// Plays until the two part, or the run ends.
    pub(crate) async fn play(&mut self, room: &mut Room, first: bool) -> Result<(), Fault> {
        if first {
            let head_start = self.take_head_start(room).await;
            self.shared.ready.add_permits(1);
            head_start?;
        }
        while !self.shared.is_over() {
            if !room.has_result() {
                self.take_turn(room).await?;
                continue;
            }
            room.pair.pause_until(Instant::now() + self.habits.pause()).await?;
            if !self.habits.does(REMATCH_SHARE) {
                break;
            }
            room.step().await?;
            room.pair.pause_until(Instant::now() + self.habits.pause()).await?;
            room.step().await?;
            self.shared.count(|activity| &mut activity.rematches);
        }
        Ok(())
    }

    /// Waits until the seekers have closed the rooms in which they waited.
    pub(crate) async fn stop_seeking(mut self) {
        while self.seekers.join_next().await.is_some() {}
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

    async fn take_turn(&mut self, room: &mut Room) -> Result<(), Fault> {
        let Self { shared, habits, .. } = self;
        if habits.does(shared.options.churn) {
            let away = habits.pause_in(&room.pair.latest);
            Box::pin(room.pair.drop_link(habits.rng.bool().into(), away)).await?;
        }
        let due = Instant::now() + habits.pause_in(&room.pair.latest);
        if habits.does(CHAT_SHARE) {
            room.pair.pause_until(due - (due - Instant::now()) / 2).await?;
            self.chat(room).await?;
        }
        let due = due.max(Instant::now());
        room.pair.pause_until(due).await?;
        if self.shared.is_over() { Ok(()) } else { room.timed_move(due, due).await }
    }

    async fn chat(&mut self, room: &mut Room) -> Result<(), Fault> {
        if room.pair.latest.chat != Some(false) {
            Box::pin(room.pair.say(self.habits.rng.bool().into(), self.habits.words())).await?;
            self.shared.count(|activity| &mut activity.chat_lines);
        }
        Ok(())
    }
}
