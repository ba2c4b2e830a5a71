//! The task that sends what commits have left. It claims notices for a time, so no two nodes send
//! the same, and whatever a crash cuts short is claimed again.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::event::EventStatus;
use connect4_protocol::{ErrorReply, Notice, NoticeKind};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::Notices;
use super::fate::{self, Fate};
use super::push::{self, Delivery, PushMessage};
use crate::domain::event::Head;
use crate::domain::player::PlayerId;
use crate::domain::subscription::Subscription;
use crate::live::DueNotice;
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
    Duration::from_secs(TIME_TO_PREPARE.as_secs() + push::PATIENCE.as_secs() + 4);
/// Someone who has a room open may yet leave it without moving.
const REMINDER_PUT_OFF: Duration = Duration::from_secs(10 * 60);
const EVENT_MATTERS_FOR: Duration = Duration::from_secs(30 * 60);
const EVENTS_LOOKED_AT: u32 = 50;
/// Whether an entrant has come meanwhile is not known here, so they are called only within the minute.
const MOST_FAILURES_FOR_AN_EVENT: u32 = 4;
/// Notices that have to queue are looked at this seldom, however many there are.
const CROWDED_PUT_OFF: Duration = Duration::from_secs(2);

impl Notices {
    pub(super) async fn keep_sending(self: Arc<Self>) {
        let (mut under_way, mut fates) = (JoinSet::new(), Vec::new());
        loop {
            fates.extend(std::iter::from_fn(|| under_way.try_join_next()).flatten().flatten());
            // A notice that has been sent must not be claimed again while its end is not stored.
            let claimed = async {
                self.live.ask(fate::record(&*self.store, &fates, self.live.clock.now())).await?;
                fates.clear();
                let (began, now) = (Instant::now(), self.live.clock.now());
                let claim = self.store.claim_notices([now, now + CLAIM], NOTICES_PER_ROUND);
                self.live.ask(claim).await.map(|claimed| (began, claimed))
            };
            let Ok((began, claimed)) = claimed.await else {
                sleep(LOOK_INTERVAL).await;
                continue;
            };
            let (mut next, has_more) =
                (Instant::now(), claimed.len() == NOTICES_PER_ROUND as usize);
            for notice in claimed {
                // A device or a service that is in trouble must not use up the pace of the others.
                match self.way_to(&notice) {
                    Ok(way) => {
                        under_way.spawn(Arc::clone(&self).send(
                            notice,
                            way,
                            [next, began + TIME_TO_PREPARE],
                        ));
                        next += PACE;
                    }
                    Err(fate) => fates.push((notice.id, fate)),
                }
            }
            sleep_until(
                next.max(began + if has_more { SHORTEST_ROUND / 5 } else { SHORTEST_ROUND }),
            )
            .await;
            if !has_more && fates.is_empty() {
                tokio::select! {
                    () = self.live.new_notices() => {}
                    Some(fate) = under_way.join_next() => fates.extend(fate.ok().flatten()),
                    () = sleep(LOOK_INTERVAL) => {}
                }
            }
        }
    }

    fn way_to(&self, claimed: &Claimed) -> Result<(PlayerId, Subscription), Fate> {
        let row = claimed.subscription.as_ref().ok_or(Fate::Done)?;
        let to = Subscription::decode(&row.record).map_err(|_| Fate::Gone)?;
        match row.rests_until.since(self.live.clock.now()) {
            Duration::ZERO if self.push_client.is_crowded(&to) => {
                Err(Fate::put_off(CROWDED_PUT_OFF))
            }
            Duration::ZERO => Ok((row.player, to)),
            rest => Err(Fate::put_off(rest)),
        }
    }

    /// With no fate, the notice is due again when its claim ends.
    async fn send(
        self: Arc<Self>,
        claimed: Claimed,
        (player, to): (PlayerId, Subscription),
        [from, until]: [Instant; 2],
    ) -> Option<(i64, Fate)> {
        sleep_until(from).await;
        let due = timeout_at(until, self.due_notice(&claimed, player)).await.ok()?.ok()?;
        let message = match due {
            Some(DueNotice { notice, is_seen: false, matters_for, .. }) => {
                PushMessage { to, notice, matters_for }
            }
            Some(_) if claimed.kind == Some(NoticeKind::Deadline) => {
                return Some((claimed.id, Fate::put_off(REMINDER_PUT_OFF)));
            }
            _ => return Some((claimed.id, Fate::Done)),
        };
        let delivery =
            self.push_client.deliver(Some(message).filter(|_| Instant::now() < until)?).await;
        match delivery {
            Delivery::Sent => self.metrics.count_notice("sent"),
            Delivery::Gone => self.metrics.count_notice("gone"),
            Delivery::Refused => self.metrics.count_notice("refused"),
            Delivery::Failed(_) => self.metrics.count_notice("failed"),
            Delivery::Crowded => {}
        }
        let failures = [claimed.failures, claimed.subscription?.failures_in_a_row];
        Some((claimed.id, Fate::after(delivery, failures)))
    }

    /// `None` if the cause has passed.
    async fn due_notice(
        &self,
        claimed: &Claimed,
        player: PlayerId,
    ) -> Result<Option<DueNotice>, ErrorReply> {
        let kind = match claimed.kind {
            Some(NoticeKind::Event) => return self.due_notice_of_event(claimed, player).await,
            Some(kind) => kind,
            None => return Ok(None),
        };
        let Some(room) = self.live.rooms.find_sound(claimed.code).await? else { return Ok(None) };
        let due = room.due_notice(kind, player).await?;
        // A game against someone who is blocked can still be lost on time, so its turns are told.
        if let (NoticeKind::Challenge | NoticeKind::Offer, Some(from)) =
            (kind, due.as_ref().and_then(|it| it.from))
            && self.live.ask(self.store.blockers_among([player, from])).await?.contains(&player)
        {
            return Ok(None);
        }
        Ok(due)
    }

    async fn due_notice_of_event(
        &self,
        claimed: &Claimed,
        player: PlayerId,
    ) -> Result<Option<DueNotice>, ErrorReply> {
        let entered = self.live.ask(self.store.events_of(player, false, EVENTS_LOOKED_AT)).await?;
        let head = entered
            .iter()
            .find(|it| it.code == claimed.code)
            .and_then(|it| Head::decode(&it.record).ok());
        let is_news = |head: &Head| {
            head.status() == EventStatus::Running && claimed.failures <= MOST_FAILURES_FOR_AN_EVENT
        };
        Ok(head.filter(is_news).map(|head| DueNotice {
            notice: Notice {
                event: Some(claimed.code),
                title: Some(head.name),
                ..Notice::new(NoticeKind::Event)
            },
            from: None,
            is_seen: false,
            matters_for: EVENT_MATTERS_FOR,
        }))
    }
}
