//! Quick match: meeting whoever has waited longest for the same kind of game.

mod pairing;
mod rounds;

use std::sync::Arc;

use connect4_protocol::{ErrorCode, ErrorReply, First, Name, RoomCode, Token};
use tokio::sync::{mpsc, oneshot};

use self::rounds::{Order, Past, Request, Rounds};
use super::queue;
use crate::cluster::{Cluster, Want};
use crate::domain::player::PlayerId;
use crate::domain::room::{Access, Pace, Person, TokenHash};
use crate::live::{Live, LiveRoom, Terms, Visitor};
use crate::secret;
use crate::store::Store;
use crate::supervisor::Supervisor;

pub(crate) struct Matchmaker {
    store: Arc<dyn Store>,
    live: Live,
    requests: mpsc::Sender<Request>,
}

impl Matchmaker {
    pub(crate) fn start(
        store: Arc<dyn Store>,
        cluster: Arc<dyn Cluster>,
        live: Live,
        supervisor: &Supervisor,
    ) -> Self {
        let (requests, waiting) = mpsc::channel(queue::LONGEST);
        let rounds = Rounds { store: store.clone(), cluster, live: live.clone() };
        supervisor.spawn("pairs quick matches", rounds.keep_pairing(waiting));
        Self { store, live, requests }
    }

    /// Ends the search that `token` stands for, if there is one. The store finds only quick matches
    /// by a token, so a search that has `joined` another kind of room must name it.
    pub(crate) async fn withdraw(
        &self,
        token: TokenHash,
        joined: Option<RoomCode>,
    ) -> Result<(), ErrorReply> {
        let code = self.live.health.ask(self.store.quick_room_of(token)).await?.or(joined);
        let Some(code) = code else { return Ok(()) };
        let Some(room) = self.live.rooms.find(code).await? else { return Ok(()) };
        room.withdraw(token).await
    }

    /// `may_meet` is asked about each host's player, and `may_open` only if there is nobody to meet.
    pub(crate) async fn quick<Answer: Future<Output = Result<bool, ErrorReply>>>(
        &self,
        visitor: &mut Visitor,
        name: Name,
        want: Want,
        new_token: Option<Token>,
        may_meet: impl Fn(Option<PlayerId>) -> Answer,
        may_open: impl FnOnce() -> Result<(), ErrorReply>,
    ) -> Result<(), ErrorReply> {
        let repeatable = new_token.as_ref().map(TokenHash::of);
        let token = new_token.map_or_else(secret::new_token, Ok)?;
        let terms = Terms {
            host: name,
            access: Access::Quick,
            pace: Pace::of(want.clock),
            rules: want.rules,
            first: First::Host,
            invitee: None,
            is_rated: want.rated_among.is_some(),
        };
        let mut avoids = Vec::from_iter(visitor.playing_in().map(|room| room.code()));
        // Whoever has closed their own room for a match that fell through may always open another.
        let mut may_open = Some(may_open);
        loop {
            let (reply, order) = oneshot::channel();
            let request = Request { want, token: repeatable, avoids: avoids.clone(), reply };
            self.requests.try_send(request).map_err(|_| queue::is_full("a quick match"))?;
            let Ok(order) = order.await else { continue };
            let Order { past: Past { last_seat, own_room }, join, done } = order?;
            let Some(code) = join else {
                let _ = done.send(match own_room {
                    Some(room) => visitor.resume(&room, token).await.map(|()| room.code())?,
                    None => {
                        may_open.map_or(Ok(()), |ask| ask())?;
                        last_seat.fence(visitor.create(&terms, token)).await?
                    }
                });
                return Ok(());
            };
            avoids.push(code);
            let suits = |room: &Arc<LiveRoom>| awaits_a_guest(room) && !visitor.has_seat_in(room);
            let Some(room) = self.live.rooms.find(code).await?.filter(suits) else { continue };
            if !may_meet(room.player_of(Person::Host)).await? {
                continue;
            }
            // The own room is closed first, so that nobody can end up in two games.
            if let Some(own_room) = &own_room {
                match visitor.give_up(own_room).await {
                    Err(why) if has_come_too_late(&why) => continue,
                    outcome => outcome?,
                }
                may_open = None;
            }
            match last_seat.fence(visitor.meet_host(&room, &terms.host, &token)).await {
                Ok(false) => {}
                Err(why) if has_come_too_late(&why) => {}
                outcome => return outcome.map(drop),
            }
        }
    }
}

/// The directory can be a moment behind.
fn awaits_a_guest(room: &LiveRoom) -> bool {
    matches!(room.state().players, [Some(host), None] if host.connected)
}

/// Whether a room has started or been closed since the round looked.
fn has_come_too_late(why: &ErrorReply) -> bool {
    matches!(why.code, ErrorCode::TooLate | ErrorCode::RoomFull | ErrorCode::NoRoom)
}
