//! Quick match: meeting whoever has waited longest for the same clock.

mod plan;
mod rounds;

use connect4_protocol::{ErrorCode, ErrorReply, Name, RoomCode, Token};
use tokio::sync::{mpsc, oneshot};

pub(crate) use self::rounds::Rounds;
use self::rounds::{Application, Assignment, Past, Step};
use crate::cluster::Want;
use crate::domain::room::{Access, Pace, TokenHash};
use crate::live::{LiveRoom, Rooms, Terms, Visitor, unavailable};
use crate::secret;
use crate::supervisor::Supervisor;

const WAITING_APPLICATIONS: usize = 4096;

pub(crate) struct Matchmaker {
    rooms: Rooms,
    applications: mpsc::Sender<Application>,
}

/// Someone who asks for a quick match.
pub(crate) struct Seeker {
    pub(crate) name: Name,
    pub(crate) want: Want,
    pub(crate) new_token: Option<Token>,
}

impl Matchmaker {
    pub(crate) fn start(rounds: Rounds, supervisor: &Supervisor) -> Self {
        let (applications, waiting) = mpsc::channel(WAITING_APPLICATIONS);
        let rooms = rounds.rooms.clone();
        supervisor.spawn("pairs quick matches", rounds.keep_pairing(waiting));
        Self { rooms, applications }
    }

    /// `may_open` is asked only if there is nobody to meet.
    pub(crate) async fn quick(
        &self,
        visitor: &mut Visitor,
        Seeker { name, want, new_token }: Seeker,
        may_open: impl FnOnce() -> Result<(), ErrorReply>,
    ) -> Result<(), ErrorReply> {
        let repeatable = new_token.as_ref().map(TokenHash::of);
        let token = new_token.map_or_else(secret::new_token, Ok)?;
        let mut avoids = Vec::from_iter(visitor.playing_in().map(|room| room.code()));
        // Whoever has closed their own room for a match that fell through may always open another.
        let mut may_open = Some(may_open);
        loop {
            let Assignment { past: Past { last_seat, own_room }, step, round: _round } =
                self.apply(want, repeatable, avoids.clone()).await?;
            let code = match (step, &own_room) {
                (Step::Wait(promise), Some(own_room)) => {
                    visitor.resume(own_room, token).await?;
                    let _ = promise.send(own_room.code());
                    return Ok(());
                }
                (Step::Wait(promise), None) => {
                    may_open.map_or(Ok(()), |ask| ask())?;
                    let terms =
                        Terms { host: name, access: Access::Quick, pace: Pace::of(want.clock) };
                    let _ = promise.send(visitor.create(&terms, token, Some(last_seat)).await?);
                    return Ok(());
                }
                (Step::Join(code), _) => code.await,
            };
            // No code comes from a host who was refused a room, or has gone.
            let Ok(code) = code else { continue };
            avoids.push(code);
            let suits = |room: &LiveRoom| awaits_a_guest(room) && !visitor.has_seat_in(room);
            let Some(room) = self.rooms.find(code).await?.filter(|room| suits(room)) else {
                continue;
            };
            // The own room is closed first, so that nobody can end up in two games.
            if let Some(own_room) = &own_room {
                match visitor.give_up(own_room).await {
                    Err(ErrorReply { code: ErrorCode::TooLate | ErrorCode::NoRoom, .. }) => {
                        continue;
                    }
                    outcome => outcome?,
                }
                may_open = None;
            }
            match visitor.join(&room, (name.clone(), token.clone()), Some(last_seat)).await {
                Err(ErrorReply { code: ErrorCode::RoomFull | ErrorCode::NoRoom, .. }) => {}
                outcome => return outcome,
            }
        }
    }

    async fn apply(
        &self,
        want: Want,
        token: Option<TokenHash>,
        avoids: Vec<RoomCode>,
    ) -> Result<Assignment, ErrorReply> {
        let (reply, assignment) = oneshot::channel();
        let application = Application { want, token, avoids, reply };
        self.applications.send(application).await.map_err(|_| unavailable())?;
        assignment.await.map_err(|_| unavailable())?
    }
}

/// The directory can be a moment behind.
fn awaits_a_guest(room: &LiveRoom) -> bool {
    matches!(room.state().players, [Some(host), None] if host.connected)
}
