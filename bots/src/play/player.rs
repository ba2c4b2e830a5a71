//! Does what a room's state asks of the bot, and tells how its games go.

use std::future::pending;
use std::time::Duration;

use connect4_bots_client::{Client, Error};
use connect4_protocol::request::{Abort, Accept, Cancel, Claim, Decline, Frame, Ping, Resign};
use connect4_protocol::{ErrorCode, OfferKind, RoomCode, Seat, ServerMessage, State};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Options;
use super::brain::Brain;
use super::narrator::Narrator;

pub(super) const INTERRUPTED: &str = "interrupted";
pub(super) const FAREWELL_TIME: Duration = Duration::from_secs(3);
const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub(super) struct Player {
    pub(super) brain: Brain,
    pub(super) narrator: Narrator,
    /// The latest state, and when it came.
    seen: Option<(State, Instant)>,
    /// The room and version that the bot has acted on. A change of presence repeats them.
    answered: Option<(RoomCode, u64)>,
    /// After a refusal, the bot rests until then.
    resting_until: Option<Instant>,
    /// Whether the server has said, since the latest state, that the room is gone.
    has_missed_room: bool,
}

impl Player {
    pub(super) fn new(options: &Options, seed: Option<u64>) -> Self {
        let brain = Brain::new(options, seed);
        let narrator = Narrator::new(!options.stay && options.event.is_none());
        let (seen, answered, resting_until) = (None, None, None);
        Self { brain, narrator, seen, answered, resting_until, has_missed_room: false }
    }

    /// Takes the first state on a new socket. What was sent on the old one may be lost.
    pub(super) fn sit_down(&mut self, state: State) {
        self.stand_up();
        self.narrator.tell(&state);
        self.seen = Some((state, Instant::now()));
    }

    pub(super) fn stand_up(&mut self) {
        (self.seen, self.answered, self.resting_until) = (None, None, None);
        self.has_missed_room = false;
    }

    /// Plays until the server says something, and gives that. Every message that the bot sends is
    /// guarded, so one that is sent twice does no harm, and nor does cancelling this call.
    pub(super) async fn hear(&mut self, client: &mut Client) -> Result<ServerMessage, Error> {
        let message = loop {
            let seat = client.seat();
            tokio::select! {
                biased;
                message = client.recv() => break message?,
                mut action = self.action(seat) => {
                    // An event may have moved the socket on, and each of its games is game 1.
                    action.in_room = self.seen.as_ref().and_then(|(it, _)| it.event.and(Some(it.room)));
                    client.send(action).await?;
                    self.answered = self.seen.as_ref().map(|(state, _)| (state.room, state.version));
                }
            }
        };
        match &message {
            ServerMessage::State(state) => {
                if state.result.is_none() && state.turn.is_some() {
                    self.brain.engine.warm_up();
                }
                self.narrator.tell(state);
                self.seen = Some((state.clone(), Instant::now()));
                self.has_missed_room = false;
            }
            // The state that goes with the new seat is yet to come.
            ServerMessage::Joined(_) | ServerMessage::Left => self.stand_up(),
            ServerMessage::Error(refusal) if is_passing(refusal.code) => {
                // The first may have crossed a `left`. A second means that none is coming.
                if matches!(refusal.code, ErrorCode::NoRoom | ErrorCode::NotInRoom)
                    && self.seen.is_some()
                    && std::mem::replace(&mut self.has_missed_room, true)
                {
                    return Err(Error::Refused(refusal.clone()));
                }
                let pause = refusal.retry_after_ms.map_or(RETRY_PAUSE, Duration::from_millis);
                (self.answered, self.resting_until) = (None, Instant::now().checked_add(pause));
            }
            ServerMessage::Error(refusal) => return Err(Error::Refused(refusal.clone())),
            _ => {}
        }
        Ok(message)
    }

    /// Leaves nobody waiting for the bot, after it has said `first`. The server refuses whichever
    /// of these come too late, so they fit even if the room has just moved on.
    pub(super) async fn leave(mut self, mut client: Client, first: Option<Frame>) {
        let farewell =
            [Cancel {}.into(), Abort::new().into(), Resign::new().into(), Ping {}.into()];
        let leaving = async {
            for frame in first.into_iter().chain(farewell) {
                client.send(frame).await?;
            }
            loop {
                match client.recv().await? {
                    ServerMessage::State(state) => self.narrator.tell(&state),
                    ServerMessage::Pong => return client.close().await,
                    _ => {}
                }
            }
        };
        let _ = timeout(FAREWELL_TIME, leaving).await;
    }

    async fn action(&mut self, seat: Option<Seat>) -> Frame {
        let (Some((state, seen_at)), Some(seat)) = (&self.seen, seat) else {
            return pending().await;
        };
        if self.answered == Some((state.room, state.version)) {
            return pending().await;
        }
        if let Some(time) = self.resting_until {
            sleep_until(time).await;
        }
        let game = Some(state.game.into());
        match (state.offer, state.claim) {
            (Some(offer), _) if offer.by != seat && offer.kind == OfferKind::Restart => {
                Accept { game, ..Accept::new(offer.kind) }.into()
            }
            (Some(offer), _) if offer.by != seat => {
                Decline { kind: Some(offer.kind), game, ..Decline::new() }.into()
            }
            _ if state.turn == Some(seat) => self.brain.choose(state).await,
            (_, Some(claim)) if claim.by == seat => {
                sleep(Duration::from_millis(claim.in_ms).saturating_sub(seen_at.elapsed())).await;
                Claim { game }.into()
            }
            _ => pending().await,
        }
    }
}

/// Whether the room has moved on or has been closed meanwhile, or the server asks for patience.
fn is_passing(code: ErrorCode) -> bool {
    use ErrorCode::{NoOffer, NoRoom, NotInRoom, NotPlaying, Stale, TooEarly, TooLate};
    matches!(code, NoOffer | NoRoom | NotInRoom | NotPlaying | Stale | TooEarly | TooLate)
        || matches!(code, ErrorCode::RateLimited | ErrorCode::Unavailable)
}
