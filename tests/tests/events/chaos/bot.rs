//! An entrant with a bad connection, who always comes back.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use connect4_protocol::{Move, State};
use connect4_tests::{PATIENCE, Socket};
use fastrand::Rng;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::World;

/// Plays until the event is over, on whichever node is up, and gives its last view of the event.
pub(super) async fn run(
    key: String,
    entry: Value,
    world: Arc<Mutex<World>>,
    mut rng: Rng,
) -> Value {
    loop {
        let address = rng.choice(&world.lock().unwrap().nodes).copied().flatten();
        if let Some(address) = address
            && let Ok(socket) = Socket::connect(address, &[]).await
            && let Some(last_view) = stay(socket, &key, &entry, &world, &mut rng).await
        {
            world.lock().unwrap().is_over = true;
            return last_view;
        }
        sleep(Duration::from_millis(rng.u64(20..200))).await;
    }
}

/// `None` once the socket is of no more use.
async fn stay(
    mut socket: Socket,
    key: &str,
    entry: &Value,
    world: &Mutex<World>,
    rng: &mut Rng,
) -> Option<Value> {
    let hello = json!({"type": "hello", "key": key});
    socket.stream.send(Message::text(hello.to_string())).await.ok()?;
    let (mut next, mut entrant, mut answered) = (Some(entry.clone()), 0, Value::Null);
    loop {
        if let Some(message) = next.take() {
            socket.stream.send(Message::text(message.to_string())).await.ok()?;
        }
        let frame = timeout(PATIENCE, socket.stream.next()).await.expect("something comes");
        let Message::Text(text) = frame?.ok()? else { continue };
        // Reading every list of standings would keep a debug build too busy to play.
        if text.starts_with(r#"{"type":"event""#) && !text[..200].contains(r#""status":"over""#) {
            let is_paused = text[text.len() - 200..].contains(r#""waiting":"paused""#);
            next = is_paused.then(|| json!({"type": "pause", "paused": false}));
            continue;
        }
        let message: Value = serde_json::from_str(&text).unwrap();
        if message["type"] == "joined" {
            socket.joined = message.clone();
        }
        let (seat, room) = (&socket.joined["seat"], message["room"].as_str().map(String::from));
        match message["type"].as_str()? {
            "entered" => entrant = message["entrant"].as_u64()?,
            "event" => return Some(message),
            "joined" => _ = world.lock().unwrap().entrants.insert((room?, entrant)),
            "state" if message["status"] == "over" => {
                let seen = json!([message["moves"], message["swapped"], message["result"]]);
                let mut world = world.lock().unwrap();
                world.seats.insert((room.clone()?, entrant, seat.as_u64()? as usize));
                let earlier = world.results.insert(room?, seen.clone());
                assert!(earlier.is_none_or(|earlier| earlier == seen));
            }
            "state" if message["turn"] == *seat && answered != json!([room, message["moves"]]) => {
                answered = json!([room, message["moves"]]);
                next = Some(decide(&serde_json::from_str(&text).unwrap(), rng));
                // One move in a hundred drops the socket.
                (rng.u8(..100) > 0).then_some(())?;
                sleep(Duration::from_millis(rng.u64(..60))).await;
            }
            "error" if message["code"] == "unavailable" => return None,
            "error" => {
                let is_a_repeat =
                    ["stale", "not_playing", "too_late"].contains(&message["code"].as_str()?);
                assert!(is_a_repeat, "{message}");
            }
            _ => {}
        }
    }
}

/// Three columns make for short games. Two pops are too few for a tie by repetition.
fn decide(state: &State, rng: &mut Rng) -> Value {
    let (game, room) = (&state.moves, state.room);
    // The choice goes by the room, so that one which is repeated after a kill is the same.
    if game.can_swap() && room.as_str() < "j" {
        return json!({"type": "swap", "in_room": room});
    }
    let (pops, drops): (Vec<Move>, _) = game.board().legal_moves().partition(|it| it.is_pop());
    let choices = if matches!(game.ply(), 4 | 7) && !pops.is_empty() { pops } else { drops };
    match rng.choice(&choices[..choices.len().min(3)]) {
        Some(chosen) => {
            let (column, pop) = (chosen.column().number(), chosen.is_pop());
            json!({"type": "move", "column": column, "pop": pop, "ply": game.ply(), "in_room": room})
        }
        None => json!({"type": "draw", "in_room": room}),
    }
}
