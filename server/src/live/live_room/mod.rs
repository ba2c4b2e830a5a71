//! A room in memory. It has one way to change: decide, commit, publish.

mod challenge;
mod notices;
mod people;
mod rated;
mod reread;
mod rewind;
mod time;

use std::sync::atomic::{AtomicU8, AtomicU32};
use std::sync::{Arc, Weak};
use std::time::Duration;

use connect4_protocol::{ErrorReply, RoomCode, Rules, State};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::MutexGuard;

pub(crate) use self::notices::DueNotice;
use super::context::{Loaded, RoomContext};
use super::slots::Slot;
use super::state::LiveState;
use crate::cluster::{Change, Elsewhere};
use crate::domain::conversation::{Conversation, Line};
use crate::domain::room::{Action, Command, Moment, Person, Refusal, Room, TokenHash};
use crate::store::{Commit, Era, Write};
use crate::ws::Outbox;

const COUNT_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct LiveRoom {
    slot: Arc<Slot<Self>>,
    /// Never held across an await. Sending under it is what keeps every socket's states in order.
    state: Mutex<LiveState>,
    queued_rereads: AtomicU8,
    era: AtomicU32,
    /// How often the store has turned out to lack what the room had shown.
    rewinds: AtomicU32,
}

/// Held across each load and each commit of a room, so that they happen one at a time.
type ChangeLock<'a> = MutexGuard<'a, ()>;

/// A change that is stored and not yet seen. The room takes no other until it is published.
#[must_use]
pub(super) struct Committed<'a> {
    room: &'a Arc<LiveRoom>,
    /// Absent if the decision was to change nothing.
    next: Option<Loaded>,
    _lock: ChangeLock<'a>,
}

/// What a decision on the room in memory came to.
#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each move")]
enum Decision {
    /// Time has ended the game, and that must be stored first.
    Overdue,
    Store(Room),
    Keep(Result<(), Refusal>),
}

impl LiveRoom {
    /// Carries out a player's command. If it changes nothing, only its sender gets the state.
    pub(super) async fn command(
        self: &Arc<Self>,
        (by, token, sender): (Person, TokenHash, &Arc<Outbox>),
        command: Command,
    ) -> Result<(), ErrorReply> {
        if command.action == Action::Claim {
            // The version cannot show that the opponent is back on another node.
            let unless_rewound = self.unless_rewound();
            Box::pin(self.catch_up()).await?;
            unless_rewound()?;
        }
        let _waiting = matches!(command.action, Action::Move { .. }).then(|| self.note_move(by));
        let apply = |room: &Room, moment: &Moment| {
            // The token may have ended on another node, or while this command waited.
            let is_shut_out = room.has_ended_token(by, || token);
            if is_shut_out { Err(Refusal::BadToken) } else { room.apply(by, command, moment) }
        };
        let committed = self.change(None, apply).await?;
        let is_change = committed.is_change();
        committed.publish(|live| (!is_change).then(|| live.send_state(sender, self.context())));
        if command.action == Action::Cancel {
            Box::pin(self.delete_lines_of_erased()).await?;
        }
        Ok(())
    }

    /// Decides and commits: stores the room that `decide` makes of the latest one. `returning` is
    /// a player who will be let in as it is published.
    ///
    /// It may be cancelled at any await. The room then stays in doubt until it has been reread.
    /// Rare steps are boxed, to keep a move's future small.
    pub(super) async fn change(
        self: &Arc<Self>,
        returning: Option<Person>,
        decide: impl Fn(&Room, &Moment) -> Result<Option<Room>, Refusal>,
    ) -> Result<Committed<'_>, ErrorReply> {
        let unless_rewound = self.unless_rewound();
        let (context, lock) = (self.context(), self.slot.change_lock.lock().await);
        // After a freeze this node's time is behind, and the next turn would start in the past.
        if !context.clock.is_fresh() {
            Box::pin(context.health.ask(context.clock.freshen())).await?;
        }
        // Another node may have changed the room. A commit would find that out, but any other
        // outcome needs a look first.
        let mut is_current = false;
        loop {
            if self.is_in_doubt() {
                Box::pin(self.refresh(&lock)).await?;
                is_current = true;
            }
            unless_rewound()?;
            match self.decide(returning, &decide) {
                Decision::Store(next) => {
                    if let next @ Some(_) = self.commit(&lock, next).await? {
                        return Ok(Committed { room: self, next, _lock: lock });
                    }
                }
                Decision::Overdue | Decision::Keep(_) if !is_current => {
                    Box::pin(self.refresh(&lock)).await?;
                    is_current = true;
                }
                Decision::Overdue => Box::pin(self.time_out(&lock, returning)).await?,
                Decision::Keep(Err(refusal)) => return Err(refusal.into()),
                Decision::Keep(Ok(())) => {
                    return Ok(Committed { room: self, next: None, _lock: lock });
                }
            }
        }
    }

    fn decide(
        &self,
        returning: Option<Person>,
        decide: impl Fn(&Room, &Moment) -> Result<Option<Room>, Refusal>,
    ) -> Decision {
        let live = self.state.lock();
        let moment = live.members.moment(self.context(), returning);
        if live.room().is_overdue(&moment) {
            return Decision::Overdue;
        }
        match decide(live.room(), &moment) {
            Ok(Some(next)) => Decision::Store(next),
            outcome => Decision::Keep(outcome.map(drop)),
        }
    }

    /// `None` if another version got there first. Until `next` is adopted, the room is in doubt.
    async fn commit(&self, _: &ChangeLock<'_>, next: Room) -> Result<Option<Loaded>, ErrorReply> {
        if next.ladder().is_some() {
            return Box::pin(self.store_rated(next)).await;
        }
        self.store(next).await
    }

    async fn store(&self, mut next: Room) -> Result<Option<Loaded>, ErrorReply> {
        let context = self.context();
        let write = {
            let mut live = self.state.lock();
            live.doubt(Some(Change::Version(next.version())));
            let (before, date) = (live.room(), context.clock.date());
            next.date_change(before, date);
            let ratings = next.settle_ratings(before, date);
            let causes = next.causes_since(Some(before), context.clock.now(), |it| {
                live.members.may_be_away(it, before)
            });
            Write { causes, ratings, ..Write::new(self.code(), Some(before), &next, date) }
        };
        let (expires_at, concludes) = (write.room.expires_at, write.game.is_some());
        let is_news = !write.causes.is_empty();
        let commit = self.era().fence(context.store.commit(write));
        if context.health.ask(commit).await? == Commit::Conflict {
            return Ok(None);
        }
        if is_news {
            context.new_notices.notify_one();
        }
        context.metrics.games_finished.inc_by(concludes.into());
        Ok(Some(Loaded { room: next, expires_at, conversation: None }))
    }

    /// Lets `edit` change the live state, and then publishes whatever it changed.
    pub(super) fn update<T>(self: &Arc<Self>, edit: impl FnOnce(&mut LiveState) -> T) -> T {
        let mut live = self.state.lock();
        let outcome = edit(&mut live);
        live.publish(self.context());
        let new_tasks = std::mem::take(&mut live.new_tasks);
        if new_tasks.serve_spectators {
            tokio::spawn(Arc::clone(self).serve_spectators());
        }
        if new_tasks.send_count_later {
            tokio::spawn(Self::send_count_later(Arc::downgrade(self)));
        }
        if let Some(person) = new_tasks.withdraw_offer_of {
            tokio::spawn(Arc::clone(self).withdraw_offer_of(person));
        }
        outcome
    }

    /// If the store fails, the offer stays, and a game that nobody plays is called off.
    fn withdraw_offer_of(self: Arc<Self>, person: Person) -> BoxFuture<'static, ()> {
        Box::pin(async move { _ = self.edit(|room, now| room.after_going_of(person, now)).await })
    }

    /// The wait does not keep the room in memory.
    async fn send_count_later(room: Weak<Self>) {
        tokio::time::sleep(COUNT_INTERVAL).await;
        if let Some(room) = room.upgrade() {
            room.update(|live| live.count_is_due(room.context()));
        }
    }

    /// Yielding between short rounds lets every player on the server go first.
    async fn serve_spectators(self: Arc<Self>) {
        loop {
            tokio::task::yield_now().await;
            if !self.state.lock().members.spectators.serve_some() {
                break;
            }
        }
    }

    /// Stores a player's line and sends it, unless it has been said already.
    pub(super) async fn say(self: &Arc<Self>, line: Line) -> Result<(), ErrorReply> {
        let add = |live: &LiveState| {
            live.room().check_seat(line.by)?;
            Ok(live.conversation().with(&line))
        };
        self.change_conversation(add).await?;
        // A line does not depend on the room's version, so it can pass an erasure on another node.
        if self.catch_up().await.is_ok() && self.read(|live| live.room().is_erased(line.by)) {
            self.delete_lines_of_erased().await?;
        }
        Ok(())
    }

    async fn change_conversation(
        self: &Arc<Self>,
        decide: impl Fn(&LiveState) -> Result<Option<Conversation>, Refusal>,
    ) -> Result<(), ErrorReply> {
        let unless_rewound = self.unless_rewound();
        let (context, lock) = (self.context(), self.slot.change_lock.lock().await);
        loop {
            if self.is_in_doubt() {
                self.refresh(&lock).await?;
            }
            unless_rewound()?;
            let Some(next) = self.read(&decide)? else { return Ok(()) };
            self.state.lock().doubt(Some(Change::Any));
            let commit = context.store.commit_chat(self.code(), next.said(), next.encode());
            if context.health.ask(self.era().fence(commit)).await? == Commit::Stored {
                self.update(|live| live.adopt_conversation(next, context));
                return Ok(());
            }
        }
    }
}

impl Committed<'_> {
    pub(super) fn is_change(&self) -> bool {
        self.next.is_some()
    }

    /// Adopts the change, lets `also` edit the live state, and sends everyone one state for both.
    pub(super) fn publish<T>(self, also: impl FnOnce(&mut LiveState) -> T) -> T {
        self.room.update(|live| {
            if let Some(next) = self.next {
                live.adopt(next, self.room.context());
            }
            also(live)
        })
    }
}

impl LiveRoom {
    /// Puts a room into its empty slot.
    pub(super) fn fill(
        slot: &Arc<Slot<Self>>,
        loaded: Loaded,
        report: Option<Elsewhere>,
        era: Era,
    ) -> Arc<Self> {
        let mut live = LiveState::new(slot.code, loaded, slot.context());
        report.iter().for_each(|report| live.members.hear(report));
        let (state, era, (queued_rereads, rewinds)) =
            (live.into(), era.0.into(), Default::default());
        let room = Arc::new(Self { slot: Arc::clone(slot), state, queued_rereads, era, rewinds });
        *slot.room.lock() = Arc::downgrade(&room);
        room
    }

    pub(crate) fn code(&self) -> RoomCode {
        self.slot.code
    }

    pub(crate) fn state(&self) -> State {
        self.read(|live| live.state(self.context()))
    }

    pub(crate) fn rules(&self) -> Rules {
        self.read(|live| live.room().rules())
    }

    pub(crate) fn holder_of(&self, token: TokenHash) -> Option<Person> {
        self.read(|live| live.room().holder_of(token))
    }

    pub(super) fn check_open(&self) -> Result<(), Refusal> {
        if self.read(|live| live.room().is_closed()) { Err(Refusal::Closed) } else { Ok(()) }
    }

    pub(super) fn read<T>(&self, look: impl FnOnce(&LiveState) -> T) -> T {
        look(&self.state.lock())
    }

    pub(super) fn context(&self) -> &RoomContext {
        self.slot.context()
    }
}

impl Drop for LiveRoom {
    fn drop(&mut self) {
        self.state.get_mut().clear_alarm(self.slot.context());
    }
}
