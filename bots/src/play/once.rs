//! One game, told move by move.

use std::time::Duration;

use connect4_bots_client::{Client, Error, wire};
use connect4_bots_common::fault::Fault;
use connect4_bots_common::terminal::say;
use connect4_protocol::request::{Frame, Join, Quick};
use connect4_protocol::{ServerMessage, State, Status};
use tokio::sync::mpsc;

use super::Options;
use super::link::Link;
use super::player::{INTERRUPTED, Player};

/// How long the bot tries to get back to its seat.
const RESUME_TIME: Duration = Duration::from_secs(60);

pub(super) async fn run(
    options: &Options,
    link: &Link,
    mut interrupts: mpsc::Receiver<()>,
) -> Result<(), String> {
    let mut player = Player::new(options, options.seed);
    let (mut client, state) = tokio::select! {
        entered = link.enter(entry(options)) => entered.map_err(|it| it.to_string())?,
        _ = interrupts.recv() => return Err(INTERRUPTED.into()),
    };
    say(&format!("In room {}/r/{}", link.server.site(), state.room));
    if state.status == Status::Waiting {
        say("Waiting for an opponent.");
    }
    tokio::select! {
        played = play(&mut player, &mut client, state, link) => return played,
        _ = interrupts.recv() => {}
    }
    player.leave(client, None).await;
    Err(INTERRUPTED.into())
}

async fn play(
    player: &mut Player,
    client: &mut Client,
    mut state: State,
    link: &Link,
) -> Result<(), String> {
    player.sit_down(state.clone());
    while state.result.is_none() {
        match player.hear(client).await {
            Ok(ServerMessage::State(next)) => state = next,
            Ok(ServerMessage::Left) => return Err("the room has been closed".into()),
            Ok(_) => {}
            Err(Error::Closed { .. } | Error::Lost(_)) => {
                say("The connection was lost. Trying again.");
                let resumed = link.resume(client, Some(RESUME_TIME)).await;
                (*client, state) = resumed.map_err(|fault| fault.to_string())?;
                player.sit_down(state.clone());
            }
            Err(error) => return Err(Fault::from(error).to_string()),
        }
    }
    if player.brain.has_failed { Err("the engine failed".into()) } else { Ok(()) }
}

fn entry(options: &Options) -> Frame {
    let (name, clock) = (options.name(), options.clock);
    match &options.room {
        Some(invitation) => Join { name, ..Join::new(invitation.code.to_string()) }.into(),
        None if options.create => options.room_request().into(),
        None => Quick {
            name,
            clock,
            rules: wire::rules(options.rules()),
            rated: options.rated(),
            ..Quick::new()
        }
        .into(),
    }
}
