//! Challenging a past opponent, and the ways to be left alone: declining, and blocking.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorCode, ErrorReply, Overview, RoomCode};
use hashlink::LruCache;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::domain::player::PlayerId;
use crate::domain::room::{Invitee, Refusal};
use crate::domain::time::millis;
use crate::live::{Live, in_time};
use crate::store::{Blocks, Store};

pub(crate) const MOST_BLOCKED: u32 = 500;
/// These limits are those of one player towards another, and guard the latter. So no address is
/// exempt, and a challenger who is blocked meets them as any other does.
const MOST_OPEN: usize = 3;
const MOST_IN_A_PERIOD: usize = 10;
const PERIOD: Duration = Duration::from_secs(6 * 60 * 60);
const ROOMS_LOOKED_AT: u32 = 30;
const PAIRS_REMEMBERED: usize = 50_000;

type Pair = (PlayerId, PlayerId);

pub(crate) struct Challenges {
    store: Arc<dyn Store>,
    live: Live,
    /// When each challenger has lately challenged each opponent through this node, oldest first.
    made: Mutex<LruCache<Pair, VecDeque<Instant>>>,
}

/// What was found out before a challenge. A repeat that finds its room does not use it.
pub(crate) struct Permit<'a> {
    pub(crate) invitee: Invitee,
    host: PlayerId,
    open: usize,
    challenges: &'a Challenges,
}

impl Challenges {
    pub(crate) fn new(store: Arc<dyn Store>, live: Live) -> Self {
        Self { store, live, made: Mutex::new(LruCache::new(PAIRS_REMEMBERED)) }
    }

    pub(crate) async fn permit(
        &self,
        host: Option<PlayerId>,
        opponent: &str,
    ) -> Result<Permit<'_>, ErrorReply> {
        let refuse = |cause: &'static str| ErrorReply::new(ErrorCode::NotAllowed, cause);
        let strangers =
            || refuse("You can challenge only someone with whom you have finished a game.");
        let host = host.ok_or_else(|| refuse("Say `hello` before you make a challenge."))?;
        let player = opponent.parse().map_err(|_| strangers())?;
        if !self.live.ask(self.store.have_played(host, player)).await? {
            return Err(strangers());
        }
        let mut open = 0;
        for code in self.live.ask(self.store.rooms_between((host, player), ROOMS_LOOKED_AT)).await?
        {
            open += usize::from(
                self.live.rooms.find_sound(code).await?.is_some_and(|it| it.is_a_challenge()),
            );
        }
        let is_told = !self.has_blocked(player, host).await?;
        Ok(Permit { invitee: Invitee { player, is_told }, host, open, challenges: self })
    }

    pub(crate) async fn decline(&self, player: PlayerId, code: RoomCode) -> Result<(), ErrorReply> {
        let Some(room) = in_time(self.live.rooms.find_sound(code)).await? else { return Ok(()) };
        in_time(room.decline(player)).await
    }

    /// Says false if the player has blocked as many as they may.
    pub(crate) async fn block(
        &self,
        player: PlayerId,
        other: PlayerId,
    ) -> Result<bool, ErrorReply> {
        self.live.ask(self.store.block(player, other, MOST_BLOCKED)).await
    }

    pub(crate) async fn unblock(
        &self,
        player: PlayerId,
        other: PlayerId,
    ) -> Result<(), ErrorReply> {
        self.live.ask(self.store.unblock(player, other)).await
    }

    pub(crate) async fn has_blocked(
        &self,
        player: PlayerId,
        other: PlayerId,
    ) -> Result<bool, ErrorReply> {
        Ok(self.live.ask(self.store.blockers_among([player, other])).await?.contains(&player))
    }

    /// The refusal for a guest in a public room, if either of the two has blocked the other.
    /// Whoever is blocked is not told so.
    pub(crate) async fn refusal_for_block(
        &self,
        guest: Option<PlayerId>,
        host: Option<PlayerId>,
    ) -> Result<Option<ErrorReply>, ErrorReply> {
        let Some((guest, host)) = guest.zip(host) else { return Ok(None) };
        Ok(match &self.live.ask(self.store.blockers_among([guest, host])).await?[..] {
            [] => None,
            blockers if blockers.contains(&guest) => {
                Some(ErrorReply::new(ErrorCode::NotAllowed, "You have blocked this player."))
            }
            _ => Some(Refusal::RoomFull.into()),
        })
    }

    /// Lists whom the player has blocked, and takes out what these had sent before that.
    pub(crate) async fn apply_blocks(
        &self,
        player: PlayerId,
        overview: &mut Overview,
    ) -> Result<(), ErrorReply> {
        let blocked = self.live.ask(self.store.blocked_by(player)).await?;
        overview.blocked = blocked.iter().map(PlayerId::to_string).collect();
        overview.challenges.retain(|it| !overview.blocked.contains(&it.from.player));
        Ok(())
    }

    /// Gives a player's blocks to `heir` or, with none, erases them. Counts them.
    pub(crate) async fn pass_on(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, ErrorReply> {
        if let Some(heir) = heir {
            self.pass_counts_on(player, heir);
        }
        self.live.ask(self.store.pass_blocks_on(player, heir)).await
    }

    /// Or a merge into a new key would be a way round the limit.
    fn pass_counts_on(&self, player: PlayerId, heir: PlayerId) {
        let mut made = self.made.lock();
        let theirs = made.iter().filter(|((host, _), _)| *host == player);
        for (opponent, times) in Vec::from_iter(theirs.map(|((_, it), times)| (*it, times.clone())))
        {
            let earlier = made.remove(&(heir, opponent)).unwrap_or_default();
            made.insert(
                (heir, opponent),
                if earlier.len() > times.len() { earlier } else { times },
            );
        }
    }
}

impl Permit<'_> {
    /// Counts one more challenge, unless that would be too many.
    pub(crate) fn take(&self) -> Result<(), ErrorReply> {
        let refuse = |cause: String, wait| ErrorReply {
            retry_after_ms: Some(millis(wait)),
            ..ErrorReply::new(ErrorCode::RateLimited, cause)
        };
        if self.open >= MOST_OPEN {
            let cause =
                format!("{MOST_OPEN} of your challenges to this player are still unanswered.");
            return Err(refuse(cause, Duration::from_secs(60)));
        }
        let mut made = self.challenges.made.lock();
        let mut times = made.remove(&(self.host, self.invitee.player)).unwrap_or_default();
        times.retain(|time| time.elapsed() < PERIOD);
        let oldest = times.front().filter(|_| times.len() >= MOST_IN_A_PERIOD);
        let wait = oldest.map(|time| PERIOD.saturating_sub(time.elapsed()));
        times.extend(wait.is_none().then(Instant::now));
        made.insert((self.host, self.invitee.player), times);
        wait.map_or(Ok(()), |wait| {
            let minutes = wait.as_secs().div_ceil(60);
            Err(refuse(format!("You have challenged this player often. Try again in {minutes} min, or send them an invite link."), wait))
        })
    }
}
