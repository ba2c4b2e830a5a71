//! `connect4-bots play`: one bot for one game.

mod brain;
mod narrator;

use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use connect4_engine::Level;
use connect4_protocol::{
    ClientMessage, ErrorCode, Game, Name, OfferKind, RoomCode, Seat, State, Token,
};
use tokio::time::{Instant, sleep, timeout};

use self::brain::Brain;
use self::narrator::Narrator;
use crate::arguments::{DEFAULT_URL, duration};
use crate::client::endpoint::Endpoint;
use crate::fault::{Cause, Fault};
use crate::{Client, Error, scripts};

const CONNECT_TIME: Duration = Duration::from_secs(10);
/// How long the bot tries to get back to its seat.
const RESUME_TIME: Duration = Duration::from_secs(60);
const RETRY_PAUSE: Duration = Duration::from_millis(250);

#[derive(Args)]
pub(crate) struct Options {
    /// The server [default: that of the invite link in --room, else ws://127.0.0.1:8080/ws]
    #[arg(long)]
    url: Option<Endpoint>,
    /// The room to join, as a code or an invite link [default: a quick match]
    #[arg(long, value_name = "CODE", value_parser = invitation)]
    room: Option<Invitation>,
    /// Open a private room and print its invite link
    #[arg(long, conflicts_with = "room")]
    create: bool,
    /// A whole game's moves, of which the bot plays its seat's. --level plays where it has none
    #[arg(long, value_name = "MOVES", value_parser = scripts::parse)]
    script: Option<Game>,
    /// random, easy, medium, hard or perfect
    #[arg(long, default_value_t)]
    level: Level,
    /// The name that the opponent sees [default: Bot (LEVEL)]
    #[arg(long, value_parser = Name::new)]
    name: Option<Name>,
    /// The least time that a move takes
    #[arg(long, value_name = "TIME", default_value = "0ms", value_parser = duration)]
    think: Duration,
    /// Makes the bot's choices repeatable [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone)]
struct Invitation {
    room: RoomCode,
    server: Option<Endpoint>,
}

fn invitation(text: &str) -> Result<Invitation, connect4_protocol::BadRoomCode> {
    Ok(Invitation { room: text.parse()?, server: text.parse().ok() })
}

pub(crate) fn run(options: Options) -> Result<ExitCode, String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| format!("cannot start: {error}"))?;
    let outcome = runtime.block_on(async { Bot::enter(options).await?.play().await });
    // A search may still be running.
    runtime.shutdown_background();
    outcome.map(|()| ExitCode::SUCCESS).map_err(|fault| fault.to_string())
}

struct Bot {
    server: Endpoint,
    client: Client,
    token: Token,
    state: State,
    brain: Brain,
    narrator: Narrator,
}

impl Bot {
    async fn enter(options: Options) -> Result<Self, Fault> {
        let linked = options.room.as_ref().and_then(|invitation| invitation.server.clone());
        let server = options.url.or(linked).map_or_else(|| DEFAULT_URL.parse(), Ok)?;
        let name = options.name.or_else(|| Name::new(&format!("Bot ({})", options.level)).ok());
        let entry = match options.room {
            Some(Invitation { room, .. }) => {
                ClientMessage::Join { room: room.to_string(), name, token: None, new_token: None }
            }
            None if options.create => ClientMessage::Create { name, clock: None, public: None },
            None => ClientMessage::Quick { name, clock: None },
        };
        let (client, state) = connect(&server, entry).await?;
        let token = client.joined().and_then(|joined| joined.token.clone());
        let token = token.ok_or_else(|| Fault::new(Cause::Protocol, "`joined` had no token"))?;
        let seed = options.seed.unwrap_or_else(|| fastrand::u64(..));
        let brain =
            Brain::new(options.script.unwrap_or_default(), options.level, seed, options.think);
        let narrator = Narrator::new(&server, &state);
        Ok(Self { server, client, token, state, brain, narrator })
    }

    async fn play(mut self) -> Result<(), Fault> {
        loop {
            self.narrator.tell(&self.state);
            if self.state.result.is_some() {
                return Ok(());
            }
            match self.react().await {
                Ok(state) => self.state = state,
                Err(Error::Closed { .. } | Error::Lost(_)) => self.resume().await?,
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Does what the state asks of the bot, until there is a new state. Every message is guarded,
    /// so one that is sent twice does no harm.
    async fn react(&mut self) -> Result<State, Error> {
        let Self { client, state, brain, .. } = self;
        let seat = client.seat().unwrap_or(Seat::One);
        let game = Some(state.game.into());
        loop {
            let action = async {
                match (state.offer, state.claim) {
                    (Some(offer), _) if offer.by != seat => match offer.kind {
                        OfferKind::Restart => ClientMessage::Restart { game },
                        OfferKind::Draw => ClientMessage::Decline,
                    },
                    _ if state.turn == Some(seat) => brain.next_move(state).await,
                    (_, Some(claim)) if claim.by == seat => {
                        sleep(Duration::from_millis(claim.in_ms)).await;
                        ClientMessage::Claim { game }
                    }
                    _ => std::future::pending().await,
                }
            };
            let answer = tokio::select! {
                biased;
                answer = client.next_state() => answer,
                message = action => {
                    client.send(message).await?;
                    client.next_state().await
                }
            };
            match answer {
                Err(Error::Refused(refusal)) if is_passing(refusal.code) => {
                    sleep(refusal.retry_after_ms.map_or(RETRY_PAUSE, Duration::from_millis)).await;
                }
                answer => return answer,
            }
        }
    }

    async fn resume(&mut self) -> Result<(), Fault> {
        self.narrator.say("The connection was lost. Trying again.");
        let give_up = Instant::now() + RESUME_TIME;
        loop {
            // Jitter keeps many bots from returning in the same instant.
            sleep(RETRY_PAUSE.mul_f64(1.0 + fastrand::f64())).await;
            let (room, token) = (self.state.room.to_string(), Some(self.token.clone()));
            match connect(
                &self.server,
                ClientMessage::Join { room, name: None, token, new_token: None },
            )
            .await
            {
                Ok(resumed) => {
                    (self.client, self.state) = resumed;
                    return Ok(());
                }
                Err(fault) => {
                    let gone = matches!(
                        fault.cause,
                        Cause::Refused(ErrorCode::NoRoom | ErrorCode::BadToken)
                    );
                    if gone || Instant::now() > give_up {
                        return Err(fault);
                    }
                }
            }
        }
    }
}

/// Whether the room has moved on meanwhile, or the server asks for patience.
fn is_passing(code: ErrorCode) -> bool {
    use ErrorCode::{NoOffer, NotPlaying, RateLimited, Stale, TooEarly, Unavailable};
    matches!(code, NoOffer | NotPlaying | RateLimited | Stale | TooEarly | Unavailable)
}

async fn connect(server: &Endpoint, entry: ClientMessage) -> Result<(Client, State), Fault> {
    let entering = async {
        let mut client = Client::open(server).await?;
        let state = client.enter(entry).await?;
        Ok((client, state))
    };
    let late = |_| Err(Fault::new(Cause::Timeout, format!("not in a room after {CONNECT_TIME:?}")));
    timeout(CONNECT_TIME, entering).await.unwrap_or_else(late).map_err(|fault| fault.at(server))
}
