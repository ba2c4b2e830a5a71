//! One game, told move by move.

use std::time::Duration;

use connect4_protocol::request::{Create, Frame, Join, Quick};
use connect4_protocol::{ServerMessage, State, Status};

use super::Options;
use super::brain::Brain;
use super::link::Link;
use super::narrator::{Narrator, say};
use super::player::Player;
use crate::Error;
use crate::fault::Fault;

/// How long the bot tries to get back to its seat.
const RESUME_TIME: Duration = Duration::from_secs(60);

pub(super) async fn run(options: &Options, link: &Link) -> Result<(), String> {
    let mut brain = Brain::new(options, options.seed.unwrap_or_else(|| fastrand::u64(..)));
    brain.warm_up();
    let (mut player, mut narrator) = (Player::new(brain), Narrator::of_every_move());
    let (mut client, mut state) = link.enter(entry(options)).await.map_err(|it| it.to_string())?;
    announce(link, &state);
    player.sit_down(state.clone());
    loop {
        narrator.tell(&state);
        if state.result.is_some() {
            return if player.brain.has_failed() {
                Err("the engine failed".into())
            } else {
                Ok(())
            };
        }
        match player.hear(&mut client).await {
            Ok(ServerMessage::State(next)) => state = next,
            Ok(ServerMessage::Left) => return Err("the room has been closed".into()),
            Ok(_) => {}
            Err(Error::Closed { .. } | Error::Lost(_)) => {
                say("The connection was lost. Trying again.");
                let resumed = link.resume(&client, Some(RESUME_TIME)).await;
                (client, state) = resumed.map_err(|fault| fault.to_string())?;
                player.sit_down(state.clone());
            }
            Err(error) => return Err(Fault::from(error).to_string()),
        }
    }
}

fn entry(options: &Options) -> Frame {
    if let Some(invitation) = &options.room {
        let mut join = Join::new(invitation.code.to_string());
        join.name = options.name();
        join.into()
    } else if options.create {
        let mut create = Create::new();
        (create.name, create.clock) = (options.name(), options.clock);
        create.into()
    } else {
        let mut quick = Quick::new();
        (quick.name, quick.clock) = (options.name(), options.clock);
        quick.into()
    }
}

fn announce(link: &Link, state: &State) {
    say(&format!("In room {}/r/{}", link.server.site(), state.room));
    if state.status == Status::Waiting {
        say("Waiting for an opponent.");
    }
}
