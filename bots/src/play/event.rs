//! `--event`: every game of an event, in any format.

use std::time::Duration;

use connect4_bots_client::{Client, Error};
use connect4_bots_common::fault::{Cause, Fault};
use connect4_bots_common::secret::new_secret;
use connect4_bots_common::terminal::say;
use connect4_protocol::event::{EventStatus, EventView, LeftBecause, Row, Waiting};
use connect4_protocol::request::{Enter, Pause, Withdraw};
use connect4_protocol::{RoomCode, ServerMessage, Token};
use tokio::sync::mpsc;

use super::Options;
use super::link::{Link, persist};
use super::player::{INTERRUPTED, Player};

/// How long the bot tries to get back into the event.
const RESUME_TIME: Duration = Duration::from_secs(600);

const WITHDRAWN: &str = "the bot has been withdrawn from the event";

/// What the bot says only once, and whether it has.
#[derive(Default)]
struct Told {
    entry: bool,
    limit: bool,
}

pub(super) async fn run(
    options: &Options,
    link: &Link,
    event: RoomCode,
    mut interrupts: mpsc::Receiver<()>,
) -> Result<(), String> {
    let mut player = Player::new(options, options.seed);
    let mut request = Enter::new(event.to_string());
    (request.name, request.new_token) = (options.name(), Some(new_secret()));
    let (mut client, token) = tokio::select! {
        entered = enter(link, request.clone()) => entered.map_err(explain)?,
        _ = interrupts.recv() => return Err(INTERRUPTED.into()),
    };
    // Sending the name again would undo an organiser's correction.
    (request.token, request.new_token, request.name) = (Some(token), None, None);
    say(&format!("In event {}/e/{event}", link.server.site()));
    tokio::select! {
        played = play(&mut player, &mut client, link, request) => return played,
        _ = interrupts.recv() => {}
    }
    // Only a bot with a key of its own can come back.
    let absence = if link.is_key_new { Withdraw {}.into() } else { Pause::new(true).into() };
    player.leave(client, Some(absence)).await;
    Err(INTERRUPTED.into())
}

async fn play(
    player: &mut Player,
    client: &mut Client,
    link: &Link,
    request: Enter,
) -> Result<(), String> {
    let mut told = Told::default();
    loop {
        let heard = match player.hear(client).await {
            Ok(ServerMessage::Event(view)) if view.status == EventStatus::Over => {
                say(&format!("The event is over. {}", placing(&view)));
                return Ok(());
            }
            Ok(ServerMessage::Event(view))
                if view.you.as_ref().is_some_and(|it| it.row.withdrawn) =>
            {
                return Err(WITHDRAWN.into());
            }
            Ok(ServerMessage::EventLeft(left)) => return Err(why_it_left(left.reason).into()),
            Ok(ServerMessage::Event(view)) => follow(&view, &mut told, client).await,
            other => other.map(drop),
        };
        match heard {
            Ok(()) => {}
            Err(Error::Closed { .. } | Error::Lost(_)) => {
                say("The connection was lost. Trying again.");
                player.stand_up();
                let back = persist(Some(RESUME_TIME), || enter(link, request.clone()));
                (*client, _) = back.await.map_err(explain)?;
            }
            Err(error) => return Err(explain(error.into())),
        }
    }
}

async fn follow(view: &EventView, told: &mut Told, client: &mut Client) -> Result<(), Error> {
    let Some(you) = &view.you else { return Ok(()) };
    if !std::mem::replace(&mut told.entry, true) {
        let waits =
            if view.status == EventStatus::Waiting { " Waiting for the start." } else { "" };
        say(&format!("Entered {} as {}.{waits}", view.name.as_str(), you.row.name.as_str()));
    }
    if you.waiting == Some(Waiting::RateLimit) && !std::mem::replace(&mut told.limit, true) {
        say("This address has reached the server's --pairing-rate or --storage-rate, so games \
             will come slowly.");
    }
    // An arena pauses whoever misses a first move, as the bot may while its link is down.
    if you.row.paused {
        client.send(Pause::new(false)).await?;
    }
    Ok(())
}

async fn enter(link: &Link, request: Enter) -> Result<(Client, Token), Fault> {
    link.connect(|mut client| async {
        client.send(request).await?;
        loop {
            match client.recv().await? {
                ServerMessage::Entered(entered) => return Ok((client, entered.token)),
                ServerMessage::Error(refusal) => return Err(Error::Refused(refusal)),
                _ => {}
            }
        }
    })
    .await
}

fn why_it_left(reason: LeftBecause) -> &'static str {
    match reason {
        LeftBecause::Removed => "the organiser removed the bot",
        LeftBecause::Withdrawn => WITHDRAWN,
        LeftBecause::Merged => "the bot's key has another entrant in this event, who plays on",
        LeftBecause::Deleted => "the event has been deleted",
        LeftBecause::Unknown => "the bot is no longer in the event",
    }
}

/// The server's own words say why an event turns someone away.
fn explain(fault: Fault) -> String {
    match fault.cause {
        Cause::Refused(_) => fault.detail,
        _ => fault.to_string(),
    }
}

fn placing(view: &EventView) -> String {
    let Some(you) = &view.you else { return String::new() };
    let Row { rank, points, won, tied, lost, .. } = &you.row;
    format!(
        "Rank {rank} of {}. Points: {points} (won {won}, tied {tied}, lost {lost}).",
        view.entrants
    )
}
