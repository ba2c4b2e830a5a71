//! What a player's keys mean for events: those that they organise, and the tokens of their entrants.

use connect4_protocol::event::{EventListing, EventStatus};
use connect4_protocol::{ErrorCode, ErrorReply, RoomCode, Token};

use super::{Authority, Events, MOST_LISTED, listings};
use crate::domain::event::{Event, Head};
use crate::domain::names;
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;

impl Events {
    /// Those that are not over come first, and then the latest to change.
    pub(crate) async fn organised_by(
        &self,
        player: PlayerId,
    ) -> Result<Vec<EventListing>, ErrorReply> {
        self.parts
            .live
            .ask(self.parts.store.events_organised_by(player, MOST_LISTED))
            .await
            .map(listings)
    }

    /// Gives a player the event that a token opens, if it is nobody's. Says whether it is theirs now.
    pub(crate) async fn give_event(
        &self,
        player: PlayerId,
        code: RoomCode,
        token: &Token,
    ) -> Result<bool, ErrorReply> {
        let by = Authority::Organiser { token: Some(TokenHash::of(token)), player: None };
        match self.change((code, by), move |event, _| event.give_to(player)).await {
            Err(ErrorReply { code: ErrorCode::NoEvent | ErrorCode::BadToken, .. }) => Ok(false),
            outcome => outcome,
        }
    }

    /// Gives the events that a player organises to `heir`. With none, nobody may be left to run
    /// them, so those that wait are deleted and the others end. Counts them.
    pub(crate) async fn pass_on(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, ErrorReply> {
        let mut count = 0;
        loop {
            let found = self.parts.store.events_organised_by(player, MOST_LISTED);
            let found = self.parts.live.ask(found).await?;
            if found.is_empty() {
                return Ok(count);
            }
            count += found.len();
            for row in found {
                let order = (row.code, Authority::Operator);
                // An event that is damaged cannot be changed, and is of no other use.
                let stays = Head::decode(&row.record).is_ok_and(|head| {
                    head.player == Some(player)
                        && (heir.is_some() || head.status() != EventStatus::Waiting)
                });
                let pass_on = move |event: &mut Event, _| event.pass_on(player, heir);
                let outcome = if stays {
                    self.change(order, pass_on).await
                } else {
                    self.delete(order).await
                };
                outcome.or_else(unless_gone)?;
            }
        }
    }

    /// Gives a generated name to one entrant, and to those of a player who may still play.
    pub(crate) async fn replace_names(
        &self,
        entrant: Option<(RoomCode, usize)>,
        player: Option<PlayerId>,
    ) -> Result<(), ErrorReply> {
        let mut codes = Vec::from_iter(entrant.map(|(code, _)| code));
        if let Some(player) = player {
            let rows = self.parts.live.ask(self.parts.store.events_of(player, false, MOST_LISTED));
            codes.extend(rows.await?.iter().map(|row| row.code));
        }
        for code in codes {
            let replace = move |event: &mut Event, _| {
                for index in 0..event.entrants().len() {
                    let owner = event.entrants()[index].player;
                    if entrant == Some((code, index)) || player.is_some() && owner == player {
                        let seed = owner.map_or(index as u16, names::seed_of);
                        // A name that is refused is erased or generated already.
                        let _ = event.rename(index, &names::generate(seed, None));
                    }
                }
            };
            self.change((code, Authority::Operator), replace).await.or_else(unless_gone)?;
        }
        Ok(())
    }

    /// Ends the tokens of the player's entrants who may still play, and of the events that they
    /// organise. Their key leads them back. Counts the events.
    pub(crate) async fn end_tokens(&self, player: PlayerId) -> Result<usize, ErrorReply> {
        let mut rows =
            self.parts.live.ask(self.parts.store.events_of(player, false, u32::MAX)).await?;
        rows.extend(
            self.parts.live.ask(self.parts.store.events_organised_by(player, u32::MAX)).await?,
        );
        let mut outcome = Ok(rows.len());
        for row in rows {
            let end = move |event: &mut Event, _| event.end_tokens_of(player);
            let ended = self.change((row.code, Authority::Operator), end).await;
            outcome = outcome.and_then(|count| ended.or_else(unless_gone).map(|()| count));
        }
        outcome
    }
}

fn unless_gone(error: ErrorReply) -> Result<(), ErrorReply> {
    if error.code == ErrorCode::NoEvent { Ok(()) } else { Err(error) }
}
