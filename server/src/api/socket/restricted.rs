//! What a restriction means for a socket.

use connect4_protocol::{ErrorReply, Name};

use super::session::Session;
use crate::domain::moderation::Place;
use crate::domain::player::PlayerId;
use crate::features::moderation::refusal;

impl Session<'_> {
    /// For a way into a room or an event, once the player has been looked up.
    pub(super) async fn look_up_restriction(&mut self) -> Result<(), ErrorReply> {
        self.look_up_restriction_in(None).await
    }

    /// For what is said or typed in the present room. A token may have taken its seat with no key.
    pub(super) async fn look_up_speakers_restriction(&mut self) -> Result<(), ErrorReply> {
        let seat = self.visitor.membership()?.seat();
        self.look_up_player().await?;
        self.look_up_restriction_in(seat).await
    }

    /// `what` ends the sentence "You cannot …".
    pub(super) fn check_is_free_to(&self, what: &str) -> Result<(), ErrorReply> {
        self.restriction.as_deref().map_or(Ok(()), |it| Err(refusal(it, what)))
    }

    pub(super) fn name_for(&self, typed: Option<Name>) -> Name {
        match self.restriction {
            Some(_) => self.visitor.generated_name(None),
            None => typed.unwrap_or_default(),
        }
    }

    /// Notes the address of the seat that the socket is in, if it is in one.
    pub(super) fn note_address(&self) {
        if let Some((place, _)) = self.visitor.membership().ok().and_then(|it| it.seat()) {
            self.app.moderation.addresses.note(place, self.source().address());
        }
    }

    async fn look_up_restriction_in(
        &mut self,
        seat: Option<(Place, Option<PlayerId>)>,
    ) -> Result<(), ErrorReply> {
        let player = self.visitor.player();
        self.restriction = self.app.restriction(self.source(), player, seat).await?.map(Box::new);
        Ok(())
    }
}
