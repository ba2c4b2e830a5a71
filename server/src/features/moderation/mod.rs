//! Reports of what people have typed, and the restrictions that an operator answers them with.

mod addresses;
mod lifetimes;
mod lookups;
mod people;
mod reports;
mod restrictions;
mod sweep;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use connect4_protocol::ErrorReply;

use self::addresses::Addresses;
pub(crate) use self::lifetimes::MOST_DAYS;
pub(crate) use self::restrictions::{Actor, refusal};
use crate::domain::moderation::Subject;
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::live::Live;
use crate::store::batch::Batcher;
use crate::store::{Reports, RestrictionRow, Restrictions, Store};
use crate::supervisor::Supervisor;

const PLACES_PER_WRITE: usize = 500;

pub(crate) struct Moderation {
    store: Arc<dyn Store>,
    live: Live,
    pub(crate) addresses: Addresses,
    /// No node remembers a restriction, so each holds and ends everywhere at once.
    lookups: Batcher<Vec<Subject>, Vec<RestrictionRow>>,
    /// Most servers have never restricted anyone, and their seats and lines then wait for no lookup.
    may_have_restrictions: AtomicBool,
}

impl Moderation {
    /// `is_shared` says whether other nodes write to the store too.
    pub(crate) async fn start(
        (store, live): (Arc<dyn Store>, Live),
        is_shared: bool,
        admin_token: Option<TokenHash>,
        supervisor: &Supervisor,
    ) -> Self {
        let addresses =
            Addresses::start(store.clone(), live.clock.clone(), admin_token, supervisor);
        let sweep = sweep::keep_sweeping(store.clone(), live.clock.clone());
        supervisor.spawn("deletes old reports and restrictions", sweep);
        let source = store.clone();
        let lookups = Batcher::start(supervisor, "looks up restrictions", move |asked| {
            lookups::answer(source.clone(), asked)
        });
        let has_none = !is_shared
            && store.restrictions_in_force(i64::MIN, 1).await.is_ok_and(|rows| rows.is_empty());
        Self { store, live, addresses, lookups, may_have_restrictions: (!has_none).into() }
    }

    /// Ties what reports keep to whoever has taken a keyless seat over. Do it before a room or an
    /// event loses its players, or a later erasure would not find it.
    pub(crate) async fn find_owners(&self) -> Result<(), ErrorReply> {
        self.live.ask(self.store.adopt_kept()).await
    }

    /// The first step of an erasure, since afterwards nothing leads from the player to their places.
    pub(crate) async fn forget_addresses_of(&self, player: PlayerId) -> Result<(), ErrorReply> {
        for places in self.live.ask(self.store.places_of(player)).await?.chunks(PLACES_PER_WRITE) {
            self.live.ask(self.store.forget_addresses(places.into())).await?;
        }
        Ok(())
    }

    /// A pupil who links a new device to an old key is no newcomer. That is no way out of a
    /// restriction, since the old key was free to play all along.
    pub(crate) async fn excuse_newcomer(
        &self,
        player: PlayerId,
        heir: PlayerId,
    ) -> Result<(), ErrorReply> {
        if player != heir && self.live.ask(self.store.has_taken_part(heir)).await? {
            self.live.ask(self.store.free_new_key(player)).await?;
        }
        Ok(())
    }

    /// Gives what reports keep of a player, and their restrictions, to `heir` or, with none, erases
    /// them. Counts them.
    pub(crate) async fn pass_on(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, ErrorReply> {
        let kept = self.live.ask(self.store.pass_kept_on(player, heir)).await?;
        Ok(kept + self.live.ask(self.store.pass_restrictions_on(player.into(), heir)).await?)
    }

    fn now_s(&self) -> i64 {
        self.live.clock.date().as_second()
    }
}
