//! What no client can bring about from outside. The store is in memory and time is paused, so
//! these take no real time and always run the same way.

use std::io::Read;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::time::Duration;

use connect4_protocol::{ChatText, ErrorCode, ErrorReply, Name, RoomCode, TimeControl, Token};
use serde_json::{Value, json};
use tokio::time::sleep;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{Message, WebSocket};

use super::*;
use crate::cluster::Solo;
use crate::domain::room::{Access, Action, Command, Pace, Policy};

use crate::store::sqlite::Sqlite;
use crate::store::sqlite::faults::Fault;
use crate::ws::Outbox;

pub(crate) struct Service {
    pub(crate) live: Live,
    pub(crate) store: Arc<Sqlite>,
}

/// A visitor, and the far end of its socket.
pub(crate) struct Client {
    pub(crate) visitor: Visitor,
    outbox: Arc<Outbox>,
    far_end: TcpStream,
    token: Token,
}

impl Service {
    pub(crate) async fn start() -> Self {
        let store = Sqlite::in_memory(Metrics::new().commits, &Supervisor::default());
        Self::on(Arc::new(store.unwrap())).await
    }

    async fn on(store: Arc<Sqlite>) -> Self {
        let settings = Settings {
            policy: Policy {
                grace: Duration::from_secs(60),
                first_move: Some(Duration::from_secs(30)),
                has_chat: true,
                generates_names: false,
            },
            max_lag: Duration::from_millis(500),
            return_time: Duration::from_secs(15),
        };
        let (cluster, metrics) = (Arc::new(Solo::default()), Arc::new(Metrics::new()));
        let live =
            Live::start(store.clone(), cluster, settings, metrics, &Supervisor::default()).await;
        let live = live.unwrap();
        live.clock.begin_serving();
        // On a paused clock, a game would otherwise begin in the very microsecond of the start.
        tokio::task::yield_now().await;
        Self { live, store }
    }

    /// Stops serving, and starts another process on the same store after `downtime`.
    async fn restart(self, clients: impl Sized, downtime: u64) -> Self {
        self.live.clock.end_serving();
        drop(clients);
        wait(downtime).await;
        Self::on(self.store).await
    }

    pub(crate) fn client(&self, token: &str) -> Client {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let far_end = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let near_end = listener.accept().unwrap().0;
        near_end.set_nonblocking(true).unwrap();
        let outbox =
            Outbox::new(tokio::net::TcpStream::from_std(near_end).unwrap().into_split().1, None);
        let visitor = Visitor::new(self.live.rooms.clone(), Arc::clone(&outbox), usize::MAX, None);
        Client { visitor, outbox, far_end, token: Token::new(token) }
    }

    /// A host and a guest who have made a move each.
    async fn game(&self, access: Access, initial_s: Option<u32>) -> (RoomCode, [Client; 2]) {
        let (mut host, mut guest) = (self.client("host"), self.client("guest"));
        let pace = Pace::of(initial_s.map(|initial| TimeControl::new(initial, 0).unwrap()));
        let terms = Terms {
            host: Name::default(),
            access,
            pace,
            rules: Default::default(),
            first: Default::default(),
            invitee: None,
            is_rated: false,
        };
        let code = host.visitor.create(&terms, host.token.clone()).await.unwrap();
        let room = self.live.rooms.open(code).await.unwrap();
        guest.visitor.join(&room, &Name::default(), guest.token.clone()).await.unwrap();
        for client in [&host, &guest] {
            client.play(4).await.unwrap();
        }
        (code, [host, guest])
    }

    async fn resume(&self, code: RoomCode, token: &str) -> Client {
        let (mut client, room) = (self.client(token), self.live.rooms.open(code).await.unwrap());
        client.visitor.resume(&room, client.token.clone()).await.unwrap();
        client
    }

    async fn state(&self, code: RoomCode) -> Value {
        serde_json::to_value(self.live.rooms.open(code).await.unwrap().state()).unwrap()
    }
}

impl Client {
    async fn play(&self, column: i64) -> Result<(), ErrorReply> {
        in_time(
            self.visitor.membership()?.command(Command::new(Action::Move { column, pop: false })),
        )
        .await
    }

    /// Leaves, and gives one field of every message of that type that the socket was ever sent.
    fn seen(mut self, kind: &str, field: &str) -> Vec<Value> {
        drop((self.visitor, self.outbox));
        let mut bytes = Vec::new();
        self.far_end.shutdown(Shutdown::Write).unwrap();
        self.far_end.read_to_end(&mut bytes).unwrap();
        let mut socket =
            WebSocket::from_partially_read(std::io::empty(), bytes, Role::Client, None);
        let messages = std::iter::from_fn(|| socket.read().ok()).filter(Message::is_text);
        let messages = messages.map(|it| serde_json::from_slice::<Value>(&it.into_data()).unwrap());
        messages.filter(|it| it["type"] == kind).map(|it| it[field].clone()).collect()
    }
}

async fn wait(seconds: u64) {
    sleep(Duration::from_secs(seconds)).await;
}

fn remaining_s(state: &Value) -> u64 {
    state["clock"]["remaining_ms"][0].as_u64().unwrap() / 1000
}

#[tokio::test(start_paused = true)]
async fn a_commit_whose_answer_was_lost_is_shown_once_with_no_further_command() {
    for fault in [Fault::AnswerLost, Fault::NeverAnswered] {
        let service = Service::start().await;
        let (code, [host, guest]) = service.game(Access::Private, None).await;
        service.store.faults.inject(fault);
        assert_eq!(host.play(1).await.unwrap_err().code, ErrorCode::Unavailable);
        assert_eq!(service.state(code).await["moves"], "44", "nobody knows yet that it landed");
        wait(6).await;
        assert_eq!(guest.seen("state", "moves"), ["", "4", "44", "441"], "{fault:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_repeat_after_a_doubtful_commit_plays_the_move_exactly_once() {
    for (fault, repeat) in
        [(Fault::AnswerLost, Err(ErrorCode::NotYourTurn)), (Fault::Refused, Ok(()))]
    {
        let service = Service::start().await;
        let (code, [host, _guest]) = service.game(Access::Private, None).await;
        service.store.faults.inject(fault);
        host.play(1).await.unwrap_err();
        assert_eq!(host.play(1).await.map_err(|error| error.code), repeat);
        assert_eq!(service.state(code).await["moves"], "441");
    }
}

#[tokio::test(start_paused = true)]
async fn a_turn_is_not_charged_before_its_player_is_shown_it() {
    let service = Service::start().await;
    let (code, [host, _guest]) = service.game(Access::Private, Some(3)).await;
    service.store.faults.inject(Fault::NeverAnswered);
    host.play(1).await.unwrap_err();
    service.live.rooms.open(code).await.unwrap().settle().await.unwrap();
    wait(2).await;
    assert_eq!(service.state(code).await["clock"]["remaining_ms"], json!([3000, 1000]));
}

#[tokio::test(start_paused = true)]
async fn a_move_that_waits_behind_the_opponents_slow_line_is_not_charged_for_that() {
    let service = Service::start().await;
    let (code, [host, guest]) = service.game(Access::Private, Some(2)).await;
    service.store.faults.inject(Fault::Slow(Duration::from_secs(4)));
    let line =
        guest.visitor.membership().unwrap().say(ChatText::new("hurry").unwrap(), None, false);
    let (said, played) = tokio::join!(line, async {
        wait(1).await;
        host.play(1).await
    });
    assert_eq!((said, played), (Ok(()), Ok(())));
    assert_eq!(remaining_s(&service.state(code).await), 1);
}

#[tokio::test(start_paused = true)]
async fn a_line_whose_answer_was_lost_is_said_once() {
    let service = Service::start().await;
    let (_, [host, guest]) = service.game(Access::Private, None).await;
    let say =
        || host.visitor.membership().unwrap().say(ChatText::new("hello").unwrap(), Some(7), false);
    service.store.faults.inject(Fault::AnswerLost);
    say().await.unwrap_err();
    say().await.unwrap();
    assert_eq!(guest.seen("chat", "text"), ["hello"]);
}

#[tokio::test(start_paused = true)]
async fn a_create_whose_answer_was_lost_finds_its_room() {
    let service = Service::start().await;
    let mut host = service.client("host");
    let terms = Terms {
        host: Name::default(),
        access: Access::Private,
        pace: Pace::Untimed,
        rules: Default::default(),
        first: Default::default(),
        invitee: None,
        is_rated: false,
    };
    service.store.faults.inject(Fault::AnswerLost);
    host.visitor.create_once(&terms, host.token.clone(), || Ok(())).await.unwrap_err();
    let opens_another = || panic!("the repeat opened a second room");
    host.visitor.create_once(&terms, host.token.clone(), opens_another).await.unwrap();
    assert_eq!(host.seen("joined", "seat"), [1]);
}

#[tokio::test(start_paused = true)]
async fn a_clock_stands_through_a_store_outage_and_says_so() {
    let service = Service::start().await;
    let (code, [_host, guest]) = service.game(Access::Private, Some(10)).await;
    service.store.faults.set_down(true).await;
    wait(600).await;
    service.store.faults.set_down(false).await;
    wait(1).await;
    assert_eq!(remaining_s(&service.state(code).await), 9);
    assert_eq!(guest.seen("state", "paused")[3..], [json!(true), Value::Null]);
}

#[tokio::test(start_paused = true)]
async fn after_a_restart_a_clock_stands_until_its_player_is_back() {
    let service = Service::start().await;
    let (code, clients) = service.game(Access::Private, Some(10)).await;
    sleep(Duration::from_millis(7500)).await;
    let service = service.restart(clients, 600).await;
    wait(14).await;
    let state = service.state(code).await;
    assert_eq!((&state["paused"], remaining_s(&state)), (&json!(true), 3));

    // A second restart before the player is back costs them nothing either.
    let service = service.restart((), 600).await;
    wait(14).await;
    let host = service.resume(code, "host").await;
    sleep(Duration::from_millis(1500)).await;
    let state = service.state(code).await;
    assert_eq!((&state["paused"], remaining_s(&state)), (&Value::Null, 1));
    host.play(1).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_player_who_does_not_come_back_loses_after_the_time_to_return() {
    let service = Service::start().await;
    let (code, clients) = service.game(Access::Private, Some(10)).await;
    let service = service.restart(clients, 600).await;
    let guest = service.resume(code, "guest").await;
    wait(24).await;
    assert_eq!(service.state(code).await["status"], "playing");
    wait(2).await;
    assert_eq!(service.state(code).await["result"]["reason"], "time");
    assert_eq!(guest.seen("state", "paused")[..2], [json!(true), Value::Null]);
}

#[tokio::test(start_paused = true)]
async fn a_game_ends_on_time_though_storing_that_takes_longer_than_a_command_may() {
    let service = Service::start().await;
    let (code, _clients) = service.game(Access::Private, Some(5)).await;
    (0..10).for_each(|_| service.store.faults.inject(Fault::Slow(Duration::from_secs(9))));
    wait(15).await;
    assert_eq!(service.state(code).await["result"]["reason"], "time");
}

#[tokio::test(start_paused = true)]
async fn the_countdown_against_a_staller_is_sent_unasked() {
    let service = Service::start().await;
    let (code, [_host, guest]) = service.game(Access::Quick, None).await;
    wait(4 * 60 + 1).await;
    assert_eq!(service.state(code).await["version"], 4);
    let claims = guest.seen("state", "claim");
    assert_eq!((claims.len(), &claims[3]["by"]), (4, &json!(2)));
}

#[tokio::test(start_paused = true)]
async fn a_loss_on_time_is_one_change() {
    let service = Service::start().await;
    let (code, _players) = service.game(Access::Private, Some(3)).await;
    wait(60).await;
    let state = service.state(code).await;
    assert_eq!((&state["result"]["reason"], &state["version"]), (&json!("time"), &json!(5)));
}

#[tokio::test(start_paused = true)]
async fn making_a_late_turn_good_is_a_change_of_its_own() {
    let service = Service::start().await;
    let (code, [host, _guest]) = service.game(Access::Private, Some(3)).await;
    service.store.faults.inject(Fault::Slow(Duration::from_millis(500)));
    host.play(1).await.unwrap();
    wait(60).await;
    let state = service.state(code).await;
    assert_eq!((&state["result"]["reason"], &state["version"]), (&json!("time"), &json!(7)));
}

#[tokio::test(start_paused = true)]
async fn a_room_that_leaves_memory_remembers_when_its_players_left() {
    let service = Service::start().await;
    wait(1000).await;
    let (code, clients) = service.game(Access::Private, None).await;
    drop(clients);
    wait(40).await;
    assert!(service.live.rooms.get(code).is_none());
    let _host = service.resume(code, "host").await;
    assert_eq!(service.state(code).await["claim"]["in_ms"], 20_000);
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_a_room_changes_nothing_and_blocks_no_room() {
    let service = Service::start().await;
    let games =
        [service.game(Access::Public, None).await, service.game(Access::Public, None).await];
    let doomed = service.live.rooms.open(games[0].0).await.unwrap();
    let task =
        tokio::spawn(async move { doomed.change(None, |_, _| panic!("a bug")).await.map(drop) });
    assert!(task.await.unwrap_err().is_panic());
    for (code, [host, _]) in &games {
        host.play(1).await.unwrap();
        assert_eq!(service.state(*code).await["version"], 5);
    }
}
