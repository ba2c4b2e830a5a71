//! The task that sends what commits have left. It claims notices for a time, so no two nodes send
//! the same, and whatever a crash cuts short is claimed again.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::event::EventStatus;
use connect4_protocol::{ErrorReply, Notice, NoticeKind, RoomCode};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::Notices;
use super::courier::{self, Delivery, Letter};
use crate::domain::player::PlayerId;
use crate::domain::subscription::{DeviceId, Subscription};
use crate::domain::time::ServiceTime;
use crate::live::Tidings;
use crate::store::{Blocks, Claimed, Mailbox};

const NOTICES_PER_ROUND: u32 = 100;
/// The time that each notice is given, which keeps a burst from taking a core from the games.
const PACE: Duration = Duration::from_micros(2500);
const SHORTEST_ROUND: Duration = Duration::from_millis(100);
/// This finds reminders, retries and what other nodes have left.
const LOOK_INTERVAL: Duration = Duration::from_secs(2);
/// A notice that is not on its way by then is left to the next claim.
const TIME_TO_PREPARE: Duration = Duration::from_secs(3);
const CLAIM: Duration =
    Duration::from_secs(TIME_TO_PREPARE.as_secs() + courier::PATIENCE.as_secs() + 4);
/// The waits between tries begin at a second and triple, which comes to eight hours.
const MOST_FAILURES: u32 = 10;
/// Someone who has a room open may yet leave it without moving.
const REMINDER_PUT_OFF: Duration = Duration::from_secs(10 * 60);
const EVENT_MATTERS_FOR: Duration = Duration::from_secs(30 * 60);

/// What becomes of a claimed notice.
enum Fate {
    Done,
    /// Its device goes too.
    Gone(PlayerId, DeviceId),
    /// With its device, if the service has asked for the wait.
    Failed(Duration, Option<DeviceId>),
    PutOff(Duration),
    /// It is due again when its claim ends.
    Left,
}

impl Notices {
    pub(super) async fn keep_sending(self: Arc<Self>) {
        let (mut under_way, mut fates) = (JoinSet::new(), Vec::new());
        loop {
            let began = Instant::now();
            fates.extend(std::iter::from_fn(|| under_way.try_join_next()).flatten());
            // A notice that has been sent must not be claimed again while its end is not stored.
            let claimed = match self.record(&fates).await {
                Ok(()) => {
                    fates.clear();
                    let now = self.live.clock.now();
                    self.ask(self.store.claim_notices([now, now + CLAIM], NOTICES_PER_ROUND)).await
                }
                Err(why) => Err(why),
            };
            let (mut next, mut has_more) = (began, false);
            match claimed {
                Ok(claimed) => {
                    has_more = claimed.len() == NOTICES_PER_ROUND as usize;
                    // A service that hangs must not use up the pace of the others.
                    for notice in claimed.into_iter().filter(|it| !self.must_queue(it)) {
                        let send = Arc::clone(&self).send(notice, (next, began + TIME_TO_PREPARE));
                        under_way.spawn(send);
                        next += PACE;
                    }
                }
                Err(_) => next += LOOK_INTERVAL,
            }
            sleep_until(next).await;
            if !has_more {
                sleep_until(began + SHORTEST_ROUND).await;
                tokio::select! {
                    () = self.live.new_notices() => {}
                    Some(fate) = under_way.join_next() => fates.extend(fate),
                    () = sleep(LOOK_INTERVAL) => {}
                }
            }
        }
    }

    fn must_queue(&self, claimed: &Claimed) -> bool {
        let to =
            claimed.subscription.as_ref().and_then(|row| Subscription::decode(&row.record).ok());
        to.is_some_and(|to| self.courier.is_crowded(&to))
    }

    async fn send(
        self: Arc<Self>,
        claimed: Claimed,
        (from, until): (Instant, Instant),
    ) -> (i64, Fate) {
        sleep_until(from).await;
        let letter = match timeout_at(until, self.prepare(&claimed)).await {
            Ok(Ok(Ok(letter))) if Instant::now() < until => letter,
            Ok(Ok(Err(fate))) => return (claimed.id, fate),
            _ => return (claimed.id, Fate::Left),
        };
        let device = DeviceId::of(&letter.to.endpoint);
        let (outcome, fate) = match (self.courier.deliver(letter).await, claimed.subscription) {
            (Delivery::Crowded, _) => return (claimed.id, Fate::Left),
            (Delivery::Sent, _) => ("sent", Fate::Done),
            (Delivery::Gone, Some(row)) => ("gone", Fate::Gone(row.player, device)),
            (Delivery::Failed(asked), _) if claimed.failures < MOST_FAILURES => {
                let wait = Duration::from_secs(3_u64.pow(claimed.failures));
                (
                    "failed",
                    Fate::Failed(wait.max(asked.unwrap_or_default()), asked.and(Some(device))),
                )
            }
            _ => ("refused", Fate::Done),
        };
        self.metrics.count_notice(outcome);
        (claimed.id, fate)
    }

    /// What to send, or else what becomes of the notice.
    async fn prepare(&self, claimed: &Claimed) -> Result<Result<Letter, Fate>, ErrorReply> {
        let Some((row, kind)) = claimed.subscription.as_ref().zip(claimed.kind) else {
            return Ok(Err(Fate::Done));
        };
        let Ok(to) = Subscription::decode(&row.record) else {
            return Ok(Err(Fate::Gone(row.player, row.device)));
        };
        let rest = row.rests_until.since(self.live.clock.now());
        if !rest.is_zero() {
            return Ok(Err(Fate::PutOff(rest)));
        }
        let tidings = match kind {
            NoticeKind::Event => self.tidings_of_event(claimed.code).await?,
            _ => self
                .live
                .rooms
                .find_sound(claimed.code)
                .await?
                .and_then(|it| it.tidings(kind, row.player)),
        };
        let Some(Tidings { notice, from, is_seen, matters_for }) = tidings else {
            return Ok(Err(Fate::Done));
        };
        if is_seen {
            return Ok(Err(if kind == NoticeKind::Deadline {
                Fate::PutOff(REMINDER_PUT_OFF)
            } else {
                Fate::Done
            }));
        }
        // A game against someone who is blocked can still be lost on time, so its turns are told.
        if let (NoticeKind::Challenge | NoticeKind::Offer, Some(from)) = (kind, from)
            && self.ask(self.store.blockers_among([row.player, from])).await?.contains(&row.player)
        {
            return Ok(Err(Fate::Done));
        }
        Ok(Ok(Letter { to, notice, matters_for }))
    }

    async fn tidings_of_event(&self, code: RoomCode) -> Result<Option<Tidings>, ErrorReply> {
        let head = self.ask(self.store.event_head(code)).await?;
        Ok(head.filter(|head| head.status() == EventStatus::Running).map(|head| Tidings {
            notice: Notice {
                event: Some(code),
                title: Some(head.name),
                ..Notice::new(NoticeKind::Event)
            },
            from: None,
            is_seen: false,
            matters_for: EVENT_MATTERS_FOR,
        }))
    }

    /// Notices with the same fate share a write. Doing it all twice is harmless.
    async fn record(&self, fates: &[(i64, Fate)]) -> Result<(), ErrorReply> {
        let (mut done, mut later) = (Vec::new(), BTreeMap::<(ServiceTime, bool), Vec<i64>>::new());
        let now = self.live.clock.now();
        let after = |wait: &Duration| now + Duration::from_secs(wait.as_secs_f64().ceil() as u64);
        for (id, fate) in fates {
            match fate {
                Fate::Done => done.push(*id),
                Fate::Gone(player, device) => {
                    self.ask(self.store.unsubscribe(*player, *device)).await?;
                    done.push(*id);
                }
                Fate::Failed(wait, device) => {
                    if let Some(device) = device {
                        self.ask(self.store.rest_device(*device, after(wait))).await?;
                    }
                    later.entry((after(wait), true)).or_default().push(*id);
                }
                Fate::PutOff(wait) => later.entry((after(wait), false)).or_default().push(*id),
                Fate::Left => {}
            }
        }
        if !done.is_empty() {
            self.ask(self.store.finish_notices(done)).await?;
        }
        for ((until, have_failed), ids) in later {
            self.ask(self.store.put_notices_off(ids, until, have_failed)).await?;
        }
        Ok(())
    }
}
