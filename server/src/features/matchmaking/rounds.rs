//! Pairing in rounds. Everyone who has asked meanwhile is paired under one hold of the lock, and
//! their seats share the store's batches, so a rush costs a few syncs and not a few each.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use connect4_protocol::{ErrorReply, RoomCode, Status};
use futures_util::future::join_all;
use tokio::sync::{mpsc, oneshot};

use super::pairing::{Applicant, Match, pair};
use crate::cluster::{Cluster, Want};
use crate::domain::room::TokenHash;
use crate::live::{Live, LiveRoom, in_time};
use crate::store::{LastSeat, RoomStore};

/// Keeps a round short enough for another node to wait for it.
const LARGEST_ROUND: usize = 512;

pub(super) struct Rounds {
    pub(super) store: Arc<dyn RoomStore>,
    pub(super) cluster: Arc<dyn Cluster>,
    pub(super) live: Live,
}

pub(super) struct Request {
    pub(super) want: Want,
    /// Present if the client made the token, and so may be repeating itself.
    pub(super) token: Option<TokenHash>,
    pub(super) avoids: Vec<RoomCode>,
    pub(super) reply: Reply,
}

type Reply = oneshot::Sender<Result<Order, ErrorReply>>;

/// Which seat a socket is to take.
pub(super) struct Order {
    pub(super) past: Past,
    /// With none, it stays in its own room or opens one.
    pub(super) join: Option<RoomCode>,
    /// The round lasts until this is dropped, or is sent the room in which the socket waits.
    pub(super) done: oneshot::Sender<RoomCode>,
}

/// What has come of a token so far.
#[derive(Default)]
pub(super) struct Past {
    pub(super) last_seat: LastSeat,
    /// That room, unless it has been closed.
    pub(super) own_room: Option<Arc<LiveRoom>>,
}

impl Rounds {
    pub(super) async fn keep_pairing(self, mut queue: mpsc::Receiver<Request>) {
        let mut requests = Vec::new();
        while !requests.is_empty() || queue.recv_many(&mut requests, 1).await > 0 {
            let more = std::iter::from_fn(|| queue.try_recv().ok());
            requests.extend(more.take(LARGEST_ROUND - requests.len()));
            requests.retain(|request| !request.reply.is_closed());
            // A token that asks twice waits with its second for the next round, which finds its room.
            let mut tokens = HashSet::new();
            let is_first = |it: &mut Request| it.token.is_none_or(|token| tokens.insert(token));
            let round: Vec<Request> = requests.extract_if(.., is_first).collect();
            if !round.is_empty() {
                self.hold(round).await;
            }
        }
    }

    async fn hold(&self, requests: Vec<Request>) {
        let mut needed: BTreeMap<Want, usize> = BTreeMap::new();
        for request in &requests {
            // Each may find its own room among those that wait, and the ones that it avoids.
            *needed.entry(request.want).or_default() += 2 + request.avoids.len();
        }
        let (wants, health) = (Vec::from_iter(needed), &self.live.health);
        let locked = match in_time(health.ask(self.cluster.begin_pairing(&wants))).await {
            Ok(locked) => locked,
            Err(why) => {
                return requests.into_iter().for_each(|it| _ = it.reply.send(Err(why.clone())));
            }
        };

        let pasts = join_all(requests.iter().map(|it| in_time(self.past(it.token)))).await;
        let (mut matches, mut by_want) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (Request { want, avoids, reply, .. }, past) in requests.into_iter().zip(pasts) {
            match past {
                Err(why) => _ = reply.send(Err(why)),
                Ok(past) if past.is_final(want) => matches.push(Match::Wait((reply, past))),
                Ok(past) => {
                    let own_room = past.own_room.as_ref().map(|room| room.code());
                    let applicant = Applicant { who: (reply, past), own_room, avoids };
                    by_want.entry(want).or_default().push(applicant);
                }
            }
        }
        for ((want, _), waiting) in wants.iter().zip(&locked.waiting) {
            matches.extend(pair(waiting, by_want.remove(want).unwrap_or_default()));
        }
        join_all(matches.into_iter().map(seat)).await;
        // The next round may be on another node, and must find the rooms that were opened.
        let _ = in_time(health.ask(self.cluster.flush())).await;
    }

    async fn past(&self, token: Option<TokenHash>) -> Result<Past, ErrorReply> {
        let Some(token) = token else { return Ok(Past::default()) };
        let Some(code) = self.live.health.ask(self.store.quick_room_of(token)).await? else {
            return Ok(Past::default());
        };
        Ok(Past { last_seat: LastSeat(Some(code)), own_room: self.live.rooms.find(code).await? })
    }
}

impl Past {
    /// A repeat only returns to a room that has started, or that is for another game than it wants.
    fn is_final(&self, want: Want) -> bool {
        self.own_room.as_ref().map(|room| room.state()).is_some_and(|state| {
            let game = (state.clock.map(|it| it.control), state.moves.rules(), state.rated);
            state.status != Status::Waiting
                || game != (want.clock, want.rules, want.rated_among.is_some())
        })
    }
}

/// A guest whose host gets no room is given no order, and so asks again.
async fn seat(planned: Match<(Reply, Past)>) -> Option<RoomCode> {
    let order = async |(reply, past): (Reply, Past), join| {
        let (done, room) = oneshot::channel();
        let _ = reply.send(Ok(Order { past, join, done }));
        room.await.ok()
    };
    match planned {
        Match::Join { room, guest } => order(guest, Some(room)).await,
        Match::Meet { host, guest } => order(guest, Some(order(host, None).await?)).await,
        Match::Wait(host) => order(host, None).await,
    }
}
