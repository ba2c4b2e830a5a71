//! What no client can bring about from outside.

use connect4_protocol::ServerMessage;
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};

use super::audience::Audience;
use super::*;
use crate::room::tests::{Bench, occupant};
use crate::room::{Access, Room};
use crate::socket::{Frame, Outbox};
use crate::store::Memory;

#[tokio::test]
async fn a_panic_in_a_room_changes_nothing_and_blocks_no_room() {
    let settings = Settings { grace: Duration::ZERO, keep_games: None };
    let hub = Hub::start(Arc::new(Memory::default()), None, settings, Arc::new(Metrics::new()));
    let hub = hub.await.unwrap();
    let create = async || hub.create(Bench::waiting(Access::Public, None).room).await.unwrap();
    let rooms = [create().await, create().await];

    let doomed = Arc::clone(&rooms[0]);
    let task = tokio::spawn(async move { doomed.change(|_, _| panic!("a bug")).await.map(drop) });
    assert!(task.await.unwrap_err().is_panic());
    for room in rooms {
        room.change(|room: &Room, _| room.admit(occupant("Bo")).map(Some)).await.unwrap();
        assert_eq!(room.state().version, 2);
    }
}

#[tokio::test]
async fn a_round_reaches_everyone_though_the_audience_grows_during_it() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut audience = Audience::default();
    let mut readers = Vec::new();
    for count in 1..=17 {
        readers.push(TcpStream::connect(listener.local_addr().unwrap()).await.unwrap());
        if count == 17 {
            assert!(audience.post(Frame::new(&ServerMessage::Pong)));
            assert!(audience.serve_some());
            audience.post(Frame::new(&ServerMessage::Left));
        }
        audience.add(Outbox::new(listener.accept().await.unwrap().0.into_split().1));
    }
    while audience.serve_some() {}
    drop(audience);
    for reader in &mut readers[..16] {
        let mut received = Vec::new();
        reader.read_to_end(&mut received).await.unwrap();
        assert!(received.ends_with(br#"{"type":"left"}"#));
    }
}
