//! The Rust client, as another program would use it.

use connect4_bots::protocol::request::{Create, Leave, Lobby};
use connect4_bots::protocol::{Column, ErrorCode, Seat, ServerMessage, State, Token};
use connect4_bots::{Client, Error};
use connect4_tests::{PATIENCE, Server};

async fn connect(server: &Server) -> Client {
    Client::connect(&server.ws_url()).await.unwrap()
}

pub(super) async fn until(client: &mut Client, wanted: impl Fn(&State) -> bool) -> State {
    loop {
        let state = tokio::time::timeout(PATIENCE, client.next_state()).await.unwrap().unwrap();
        if wanted(&state) {
            return state;
        }
    }
}

#[tokio::test]
async fn a_client_plays_watches_resumes_and_survives_a_refusal() {
    let server = Server::start(&["--store", "memory"]);
    let (mut ada, mut bo, mut fan) =
        tokio::join!(connect(&server), connect(&server), connect(&server));
    let room = ada.create("Ada").await.unwrap().room;
    let start = bo.join(room, "Bo").await.unwrap();
    let full = fan.join(room, "Cy").await;
    assert!(matches!(full, Err(Error::Refused(it)) if it.code == ErrorCode::RoomFull));
    fan.watch(room).await.unwrap();
    assert_eq!([&ada, &bo, &fan].map(Client::seat), [Some(Seat::One), Some(Seat::Two), None]);

    let token = bo.joined().unwrap().token.clone().unwrap();
    assert!(!format!("{bo:?}").contains(token.expose()));
    bo.close().await.unwrap();
    ada.play(&start, Column::ALL[3]).await.unwrap();
    until(&mut fan, |state| state.moves.as_str() == "4").await;

    let mut bo = connect(&server).await;
    assert_eq!(bo.resume(room, token).await.unwrap().moves.as_str(), "4");
    bo.play(&start, Column::ALL[0]).await.unwrap();
    let stale = loop {
        if let Err(error) = bo.next_state().await {
            break error;
        }
    };
    assert!(matches!(stale, Error::Refused(it) if it.code == ErrorCode::Stale));

    bo.send(Leave::new()).await.unwrap();
    while bo.recv().await.unwrap() != ServerMessage::Left {}
    assert!(bo.joined().is_none());
}

#[tokio::test]
async fn entering_passes_over_the_old_rooms_states_and_a_shutdown_has_its_code() {
    let server = Server::start(&["--store", "memory"]);
    let (mut ada, mut bo) = tokio::join!(connect(&server), connect(&server));
    let old = ada.quick("Ada").await.unwrap().room;
    assert_eq!(bo.quick("Bo").await.unwrap().room, old);
    assert_ne!(ada.create("Ada").await.unwrap().room, old);
    assert!(matches!(ada.create(&"a".repeat(25)).await, Err(Error::BadName(_))));

    server.signal("TERM");
    assert!(matches!(ada.next_state().await, Err(Error::Closed { code: 1012 })));
}

#[tokio::test]
async fn a_move_meant_for_the_last_room_is_not_played_in_the_next() {
    let server = Server::start(&["--store", "memory"]);
    let (mut ada, mut bo) = tokio::join!(connect(&server), connect(&server));
    let last = ada.create("Ada").await.unwrap();
    let next = ada.create("Ada").await.unwrap().room;
    bo.join(next, "Bo").await.unwrap();
    until(&mut ada, |state| state.turn.is_some()).await;

    ada.play(&last, Column::ALL[3]).await.unwrap();
    let refused = ada.next_state().await;
    assert!(matches!(refused, Err(Error::Refused(it)) if it.code == ErrorCode::Stale));
}

#[tokio::test]
async fn the_lobby_says_which_seats_are_bots() {
    let server = Server::start(&["--store", "memory"]);
    let (mut bot, mut fan) = tokio::join!(connect(&server), connect(&server));
    bot.hello(Token::new("k".repeat(22))).await.unwrap();
    bot.enter(Create { public: Some(true), ..Create::new() }).await.unwrap();

    fan.send(Lobby::new()).await.unwrap();
    let ServerMessage::Lobby { rooms } = fan.recv().await.unwrap() else { panic!("no lobby") };
    assert_eq!(Vec::from_iter(rooms.iter().map(|room| room.bots)), [Some([true, false])]);
}

#[test]
fn a_client_works_on_a_runtime_that_has_no_timer() {
    let server = Server::start(&["--store", "memory"]);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    runtime.block_on(async {
        let (mut ada, mut bo) = tokio::join!(connect(&server), connect(&server));
        let room = ada.create("Ada").await.unwrap().room;
        let start = bo.join(room, "Bo").await.unwrap();
        ada.play(&start, Column::ALL[3]).await.unwrap();
        assert_eq!(bo.next_state().await.unwrap().moves.as_str(), "4");
    });
}
