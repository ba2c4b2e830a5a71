//! Asking, for a socket or a request, whether its sender is restricted.

use connect4_protocol::{ErrorReply, Restricted};

use super::app::App;
use super::limits::Source;
use super::limits::price::bytes;
use crate::domain::moderation::Place;
use crate::domain::player::PlayerId;
use crate::features::moderation::Actor;

impl App {
    /// Ask before a key is given anything, since afterwards it no longer looks new.
    pub(super) async fn restriction(
        &self,
        source: Source,
        player: Option<PlayerId>,
        seat: Option<(Place, Option<PlayerId>)>,
    ) -> Result<Option<Restricted>, ErrorReply> {
        let actor = Actor { player, seat, address: source.address() };
        let may_store = || self.limits.store(source, bytes::RECORD).is_ok();
        self.moderation.restriction_of(actor, may_store).await
    }
}
