//! Whose socket this is. Its key can come to lead elsewhere at any time and on any node, so it is
//! looked up for each message that can take a seat.

use connect4_protocol::request::Hello;
use connect4_protocol::{ErrorCode, ErrorReply, ServerMessage, Welcome};

use super::session::{Greeting, Session};
use crate::domain::player::{Identity, PlayerId, ShownKey};

impl Session<'_> {
    /// The key holds even if the store does not answer, so that what follows takes no seat without it.
    pub(super) async fn hello(&mut self, hello: Hello) -> Result<(), ErrorReply> {
        let unfit = || ErrorReply::new(ErrorCode::BadMessage, "`key` is too short or too long.");
        let key = ShownKey::new(&hello.key).ok_or_else(unfit)?;
        self.greeting = Some(Box::new(Greeting { key, is_bot: hello.bot == Some(true) }));
        self.look_up_player().await?;
        // Whatever a restriction forbids asks again.
        let _ = self.look_up_restriction().await;
        self.welcome();
        Ok(())
    }

    pub(super) fn welcome(&self) {
        if let Some(identity) = self.visitor.identity() {
            let (player, restricted) =
                (identity.key.player().to_string(), self.restriction.as_deref().cloned());
            self.answer(&ServerMessage::Welcome(Welcome { player, restricted }));
        }
    }

    /// `None` for a socket that has not said hello.
    pub(super) async fn look_up_player(&mut self) -> Result<Option<PlayerId>, ErrorReply> {
        let Some(&Greeting { key, is_bot }) = self.greeting.as_deref() else { return Ok(None) };
        let found = self.app.players.resolve(key).await;
        self.visitor.identify(found.as_ref().ok().map(|&key| Identity { key, is_bot }));
        Ok(Some(found?.player()))
    }

    /// Mends a seat that was taken as `player` just as the keys changed.
    pub(super) async fn check_is_still(&mut self, player: Option<PlayerId>) {
        let Some(player) = player else { return };
        if let Ok(Some(now)) = self.look_up_player().await
            && now != player
            && let Err(error) = self.app.catch_up(player, now).await
        {
            tracing::warn!(%error, "cannot mend a seat that was taken as its player's keys changed");
        }
    }
}
