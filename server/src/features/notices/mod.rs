//! Telling players who are away, by Web Push: their devices, and the sending of what commits leave.

mod dispatch;
mod fate;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod push;
mod services;
mod vapid;

use std::sync::Arc;

use connect4_protocol::{Device, Devices, ErrorReply};
use web_push_native::p256::PublicKey;

use self::push::PushClient;
pub(crate) use self::services::Services;
use self::vapid::Vapid;
use crate::domain::player::PlayerId;
use crate::domain::seal::{parse, seal, unseal};
use crate::domain::subscription::{DeviceId, Subscription};
use crate::live::{Live, in_time};
use crate::metrics::Metrics;
use crate::secret;
use crate::store::{Mailbox, Secrets, Store, SubscriptionRow};
use crate::supervisor::Supervisor;

const KEY_FORMAT: u8 = 1;
const MOST_DEVICES: usize = 10;
const LONGEST_ENDPOINT_BYTES: usize = 2048;
const ROOMS_LOOKED_AT: u32 = 50;

pub(crate) struct Notices {
    store: Arc<dyn Store>,
    live: Live,
    metrics: Arc<Metrics>,
    push_client: Arc<PushClient>,
}

impl Notices {
    pub(crate) async fn start(
        store: Arc<dyn Store>,
        live: Live,
        (mut services, metrics): (Services, Arc<Metrics>),
        supervisor: &Supervisor,
    ) -> Result<Arc<Self>, Box<dyn std::error::Error>> {
        let new_key = Vapid::generate().ok_or("the system gives no random numbers")?;
        let stored = store.secret_or("vapid", seal(KEY_FORMAT, &new_key)).await?;
        let stored = unseal(&stored, KEY_FORMAT).and_then(|(_, body)| parse(body));
        // The games must go on without it.
        let vapid = stored.ok().and_then(Vapid::read).or_else(|| {
            tracing::error!("notices are off, since their key is damaged; restore a backup, or empty the table `secrets`");
            services = Services::default();
            Vapid::read(&new_key)
        });
        let vapid = vapid.ok_or("it cannot make a key for notices")?;
        let notices = Arc::new(Self {
            store,
            live,
            metrics,
            push_client: Arc::new(PushClient::new(services, vapid)),
        });
        supervisor.spawn("sends notices", Arc::clone(&notices).keep_sending());
        Ok(notices)
    }

    /// Absent while notices are turned off.
    pub(crate) fn public_key(&self) -> Option<String> {
        (self.push_client.services.count() > 0).then(|| self.push_client.vapid.public_key())
    }

    /// Says why nothing could be sent to a subscription.
    pub(crate) fn check(&self, subscription: &Subscription) -> Result<(), &'static str> {
        let (services, endpoint) = (&self.push_client.services, &subscription.endpoint);
        if services.count() == 0 {
            Err("Notices are turned off on this server.")
        } else if endpoint.len() > LONGEST_ENDPOINT_BYTES {
            Err("`endpoint` may have 2,048 bytes at most.")
        } else if endpoint.parse().ok().and_then(|it| services.find(&it)).is_none() {
            Err("`endpoint` is not at one of the push services that this server sends to.")
        } else {
            let key = PublicKey::from_sec1_bytes(&subscription.public_key);
            key.map(drop).map_err(|_| "`keys.p256dh` must be a P-256 public key.")
        }
    }

    /// Whether just this is stored already, so that a page can make sure at no cost.
    pub(crate) async fn has(
        &self,
        player: PlayerId,
        subscription: &Subscription,
    ) -> Result<bool, ErrorReply> {
        let (rows, record) =
            (self.live.ask(self.store.subscriptions_of(player)).await?, subscription.encode());
        Ok(rows.len() <= MOST_DEVICES && rows.iter().any(|row| row.record == record))
    }

    /// The subscription is stored after its reminders, so that a repeat finishes what a failure has
    /// left. Counts the reminders.
    pub(crate) async fn subscribe(
        &self,
        player: PlayerId,
        subscription: &Subscription,
    ) -> Result<usize, ErrorReply> {
        let (device, record) = (DeviceId::of(&subscription.endpoint), subscription.encode());
        let reminders = self.remind(player, device).await?;
        let (added_at, (rests_until, failures_in_a_row)) =
            (self.live.clock.date(), Default::default());
        let row =
            SubscriptionRow { device, player, added_at, rests_until, failures_in_a_row, record };
        self.live.ask(self.store.subscribe(row)).await?;
        self.keep_latest(player, MOST_DEVICES).await.map(|_| reminders)
    }

    /// Adds the reminders of turns that began before the device was the player's, and counts them.
    async fn remind(&self, player: PlayerId, device: DeviceId) -> Result<usize, ErrorReply> {
        let mut count = 0;
        for code in self.live.ask(self.store.rooms_of(player, true, ROOMS_LOOKED_AT)).await? {
            let room = in_time(self.live.rooms.find_sound(code)).await?;
            let due = room.and_then(|room| room.reminder_for(player));
            if let Some(due) = due.filter(|&due| due > self.live.clock.now()) {
                self.live
                    .ask(self.store.remind(device, (code, due), secret::new_bits()? as i64))
                    .await?;
                count += 1;
            }
        }
        Ok(count)
    }

    pub(crate) async fn unsubscribe(
        &self,
        player: PlayerId,
        device: DeviceId,
    ) -> Result<(), ErrorReply> {
        self.live.ask(self.store.unsubscribe(player, device)).await
    }

    pub(crate) async fn devices_of(&self, player: PlayerId) -> Result<Devices, ErrorReply> {
        let device = |row: SubscriptionRow| Device {
            id: row.device.to_string(),
            label: Subscription::decode(&row.record).ok().and_then(|it| it.label),
            added_at: row.added_at.round(jiff::Unit::Second).unwrap_or(row.added_at).to_string(),
        };
        let rows = self.live.ask(self.store.subscriptions_of(player)).await?;
        Ok(Devices { devices: rows.into_iter().map(device).collect() })
    }

    /// Gives a player's devices to `heir` or, with none, forgets them. Counts them.
    pub(crate) async fn pass_on(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, ErrorReply> {
        let Some(heir) = heir else { return self.keep_latest(player, 0).await };
        let rows = self.live.ask(self.store.subscriptions_of(player)).await?;
        for row in &rows {
            self.remind(heir, row.device).await?;
        }
        if !rows.is_empty() {
            self.live.ask(self.store.give_subscriptions(player, heir)).await?;
        }
        self.keep_latest(heir, MOST_DEVICES).await.map(|_| rows.len())
    }

    /// The oldest are the likeliest to be browsers that no longer exist. Counts those that there were.
    async fn keep_latest(&self, player: PlayerId, most: usize) -> Result<usize, ErrorReply> {
        let rows = self.live.ask(self.store.subscriptions_of(player)).await?;
        for row in rows.iter().rev().skip(most) {
            self.unsubscribe(player, row.device).await?;
        }
        Ok(rows.len())
    }
}
