//! Pairing in rounds. Everyone who has asked meanwhile is paired under one hold of the lock, and
//! they all take their seats at the same time, so a rush costs a few commits and not a few each.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use connect4_protocol::{ErrorReply, RoomCode, Status};
use futures_util::future::join_all;
use tokio::sync::{mpsc, oneshot};

use super::plan::{Applicant, Partner, plan};
use crate::cluster::{Directory, Roll, Want};
use crate::domain::room::TokenHash;
use crate::live::{Health, LiveRoom, Rooms, in_time};
use crate::store::{LastSeat, RoomStore};

/// Keeps a round short enough for another node to wait for it.
const LARGEST_ROUND: usize = 512;

pub(crate) struct Rounds {
    pub(crate) stored_rooms: Arc<dyn RoomStore>,
    pub(crate) directory: Arc<dyn Directory>,
    pub(crate) roll: Arc<dyn Roll>,
    pub(crate) rooms: Rooms,
    pub(crate) health: Arc<Health>,
}

pub(super) struct Application {
    pub(super) want: Want,
    /// Present if the client made the token, and so may be repeating itself.
    pub(super) token: Option<TokenHash>,
    pub(super) avoids: Vec<RoomCode>,
    pub(super) reply: oneshot::Sender<Result<Assignment, ErrorReply>>,
}

/// What an applicant is to do. The round lasts until every one of these is dropped.
pub(super) struct Assignment {
    pub(super) past: Past,
    pub(super) step: Step,
    pub(super) round: mpsc::Sender<()>,
}

/// What has come of an applicant's token so far.
#[derive(Default)]
pub(super) struct Past {
    /// A round can outlast its lock, and a write its round, so the store checks this again.
    pub(super) last_seat: LastSeat,
    /// That room, unless it has been closed.
    pub(super) own_room: Option<Arc<LiveRoom>>,
}

pub(super) enum Step {
    /// Stay in the own room or open one, and give its code to whoever may be waiting for it.
    Wait(oneshot::Sender<RoomCode>),
    /// Join the room whose code comes, if one does.
    Join(oneshot::Receiver<RoomCode>),
}

type Checked = (Application, Past);

impl Rounds {
    pub(super) async fn keep_pairing(self, mut applications: mpsc::Receiver<Application>) {
        let mut queue = Vec::new();
        loop {
            let room_left = LARGEST_ROUND.saturating_sub(queue.len());
            let takes_more = queue.is_empty() || (!applications.is_empty() && room_left > 0);
            if takes_more && applications.recv_many(&mut queue, room_left).await == 0 {
                return;
            }
            queue.retain(|application| !application.reply.is_closed());
            // A token that asks twice waits with its second for the next round, which finds its room.
            let mut tokens = HashSet::new();
            let is_first = |it: &mut Application| it.token.is_none_or(|token| tokens.insert(token));
            let round: Vec<Application> = queue.extract_if(.., is_first).collect();
            if !round.is_empty() {
                self.hold(round).await;
            }
        }
    }

    async fn hold(&self, applications: Vec<Application>) {
        let mut needed: BTreeMap<Want, usize> = BTreeMap::new();
        for application in &applications {
            // Each may find its own room among those that wait, and the ones that it avoids.
            *needed.entry(application.want).or_default() += 2 + application.avoids.len();
        }
        let wants = Vec::from_iter(needed);
        let pairing = match in_time(self.health.ask(self.directory.begin_pairing(&wants))).await {
            Ok(pairing) => pairing,
            Err(error) => {
                return applications
                    .into_iter()
                    .for_each(|it| _ = it.reply.send(Err(error.clone())));
            }
        };

        let (round, mut round_ended) = mpsc::channel(1);
        let mut by_want = self.sort(applications, &round).await;
        for ((want, _), waiting) in wants.iter().zip(&pairing.waiting) {
            assign(by_want.remove(want).unwrap_or_default(), waiting, &round);
        }
        drop(round);
        round_ended.recv().await;
        // The next round may be on another node, and must find the rooms that were opened.
        let _ = in_time(self.health.ask(self.roll.flush())).await;
    }

    /// Answers those who have a game already, and groups the others by what they want.
    async fn sort(
        &self,
        applications: Vec<Application>,
        round: &mpsc::Sender<()>,
    ) -> BTreeMap<Want, Vec<Checked>> {
        let pasts = join_all(applications.iter().map(|it| in_time(self.past(it.token)))).await;
        let mut by_want: BTreeMap<Want, Vec<Checked>> = BTreeMap::new();
        for (application, past) in applications.into_iter().zip(pasts) {
            let is_settled = |room: &LiveRoom| {
                let state = room.state();
                state.status != Status::Waiting
                    || state.clock.map(|clock| clock.control) != application.want.clock
            };
            match past {
                Err(error) => _ = application.reply.send(Err(error)),
                Ok(past) if past.own_room.as_deref().is_some_and(is_settled) => {
                    let step = Step::Wait(oneshot::channel().0);
                    _ = application.reply.send(Ok(Assignment { past, step, round: round.clone() }));
                }
                Ok(past) => by_want.entry(application.want).or_default().push((application, past)),
            }
        }
        by_want
    }

    async fn past(&self, token: Option<TokenHash>) -> Result<Past, ErrorReply> {
        let Some(token) = token else { return Ok(Past::default()) };
        let Some(code) = self.health.ask(self.stored_rooms.quick_room_of(token)).await? else {
            return Ok(Past::default());
        };
        Ok(Past { last_seat: LastSeat(Some(code)), own_room: self.rooms.find(code).await? })
    }
}

/// Sends each applicant their part of the plan.
fn assign(checked: Vec<Checked>, waiting: &[RoomCode], round: &mpsc::Sender<()>) {
    let applicants = checked.iter().map(|(application, past)| Applicant {
        own_room: past.own_room.as_ref().map(|room| room.code()),
        avoids: &application.avoids,
    });
    let partners = plan(waiting, &applicants.collect::<Vec<_>>());
    let mut promised_codes = BTreeMap::new();
    for (place, ((application, past), partner)) in checked.into_iter().zip(partners).enumerate() {
        let (promise, code) = oneshot::channel();
        let step = match partner {
            None => {
                promised_codes.insert(place, code);
                Step::Wait(promise)
            }
            Some(Partner::Room(room)) => {
                let _ = promise.send(room);
                Step::Join(code)
            }
            Some(Partner::Applicant(host)) => {
                Step::Join(promised_codes.remove(&host).unwrap_or(code))
            }
        };
        let _ = application.reply.send(Ok(Assignment { past, step, round: round.clone() }));
    }
}
