use std::net::SocketAddr;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::{PATIENCE, Server};

/// A WebSocket client that speaks plain JSON and remembers what it was sent.
pub struct Socket {
    pub stream: WebSocketStream<TcpStream>,
    /// The latest `joined`.
    pub joined: Value,
    /// The latest `state`.
    pub state: Value,
    pub history: Vec<Value>,
}

impl Socket {
    pub async fn connect(
        address: SocketAddr,
        headers: &[(&'static str, &str)],
    ) -> Result<Self, Error> {
        Self::over(TcpStream::connect(address).await?, headers).await
    }

    /// One whose kernel takes in little on its behalf, so that it soon falls behind.
    pub async fn with_small_window(address: SocketAddr) -> Self {
        let tcp = TcpSocket::new_v4().unwrap();
        tcp.set_recv_buffer_size(16 << 10).unwrap();
        Self::over(tcp.connect(address).await.unwrap(), &[]).await.unwrap()
    }

    pub async fn over(tcp: TcpStream, headers: &[(&'static str, &str)]) -> Result<Self, Error> {
        let mut request = format!("ws://{}/ws", tcp.peer_addr()?).into_client_request()?;
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        tcp.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (stream, _) = client_async_with_config(request, tcp, Some(config)).await?;
        Ok(Self { stream, joined: Value::Null, state: Value::Null, history: Vec::new() })
    }

    pub fn room(&self) -> String {
        self.joined["room"].as_str().unwrap().to_owned()
    }

    pub async fn send(&mut self, message: Value) {
        self.stream.send(Message::text(message.to_string())).await.unwrap();
    }

    pub async fn next(&mut self) -> Value {
        self.next_or_close().await.unwrap_or_else(|code| panic!("the socket closed with {code}"))
    }

    /// Reads to the end, and gives the close code: 1006 if there was none.
    pub async fn close_code(&mut self) -> u16 {
        loop {
            if let Err(code) = self.next_or_close().await {
                return code;
            }
        }
    }

    /// The next message of this type. Any other error on the way fails the test.
    pub async fn expect(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().await;
            if message["type"] == kind {
                return message;
            }
            assert_ne!(message["type"], "error", "instead of {kind}: {message}");
        }
    }

    /// Reads until the latest state satisfies `wanted`.
    pub async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        while self.state.is_null() || !wanted(&self.state) {
            self.expect("state").await;
        }
        self.state.clone()
    }

    /// Sends `create`, `join`, `watch` or `quick`, and gives the first state.
    pub async fn enter(&mut self, message: Value) -> Value {
        self.send(message).await;
        self.expect("joined").await;
        let state = self.next().await;
        assert_eq!(state["type"], "state");
        state
    }

    /// Sends a message, and gives the error that answers it or `null`.
    pub async fn attempt(&mut self, message: Value) -> Value {
        self.send(message).await;
        self.drain().await.into_iter().find(|it| it["type"] == "error").unwrap_or_default()
    }

    /// Sends a message that must be accepted, and gives the state after it.
    pub async fn act(&mut self, message: Value) -> Value {
        assert_eq!(self.attempt(message).await, Value::Null);
        self.state.clone()
    }

    /// Sends a message, and gives the code of the next error.
    pub async fn refusal(&mut self, message: Value) -> String {
        self.send(message).await;
        self.expect("error").await["code"].as_str().unwrap().to_owned()
    }

    /// Everything that the server sends before it answers a `ping`.
    pub async fn drain(&mut self) -> Vec<Value> {
        self.send(json!({"type": "ping"})).await;
        let from = self.history.len();
        while self.next().await["type"] != "pong" {}
        self.history[from..self.history.len() - 1].to_vec()
    }

    /// The next message, or the close code.
    pub async fn next_or_close(&mut self) -> Result<Value, u16> {
        let read = async {
            loop {
                match self.stream.next().await {
                    Some(Ok(Message::Text(text))) => return Ok(text),
                    Some(Ok(Message::Close(frame))) => {
                        return Err(frame.map_or(1005, |it| it.code.into()));
                    }
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return Err(1006),
                }
            }
        };
        let Ok(text) = timeout(PATIENCE, read).await else {
            panic!("nothing came; the last message was {:?}", self.history.last());
        };
        let message: Value = serde_json::from_str(&text?).unwrap();
        match message["type"].as_str() {
            Some("joined") => self.joined = message.clone(),
            Some("state") => self.state = message.clone(),
            _ => {}
        }
        self.history.push(message.clone());
        Ok(message)
    }
}

impl Server {
    pub async fn socket(&self) -> Socket {
        Socket::connect(self.address, &[]).await.unwrap()
    }

    /// A new socket that has entered a room with `message`.
    pub async fn enter(&self, message: Value) -> Socket {
        let mut socket = self.socket().await;
        socket.enter(message).await;
        socket
    }

    pub async fn watch(&self, room: &str) -> Socket {
        self.enter(json!({"type": "watch", "room": room})).await
    }

    /// A new socket in the seat that `joined` gave.
    pub async fn resume(&self, joined: &Value) -> Socket {
        self.enter(json!({"type": "join", "room": joined["room"], "token": joined["token"]})).await
    }

    /// Ada and Bo in a new game. `options` are more fields for `create`.
    pub async fn table(&self, options: Value) -> Table {
        Table::across(self, self, options).await
    }
}

/// Two players in one room.
pub struct Table {
    pub room: String,
    pub host: Socket,
    pub guest: Socket,
}

impl Table {
    pub async fn across(hosts: &Server, guests: &Server, mut options: Value) -> Self {
        (options["type"], options["name"]) = ("create".into(), "Ada".into());
        let mut host = hosts.enter(options).await;
        let room = host.room();
        let mut guest = guests.enter(json!({"type": "join", "room": room, "name": "Bo"})).await;
        for socket in [&mut host, &mut guest] {
            socket
                .until(|state| (0..2).all(|seat| state["players"][seat]["connected"] == true))
                .await;
        }
        Self { room, host, guest }
    }

    /// Plays the moves in turn, and gives the last state.
    pub async fn play(&mut self, columns: &str) -> Value {
        for column in columns.chars() {
            let state = self.sync().await;
            let expected = format!("{}{column}", state["moves"].as_str().unwrap());
            let mover = if self.host.joined["seat"] == state["turn"] {
                &mut self.host
            } else {
                &mut self.guest
            };
            let (pop, number) = (column.is_alphabetic(), column as u8 & 15);
            mover.send(json!({"type": "move", "column": number, "pop": pop.then_some(true)})).await;
            mover.until(|state| state["moves"] == expected).await;
        }
        self.sync().await
    }

    /// Both ask for a new game.
    pub async fn restart(&mut self) -> Value {
        self.host.act(json!({"type": "restart"})).await;
        self.guest.act(json!({"type": "restart"})).await;
        self.sync().await
    }

    /// Brings each player up to the version that the other has, and gives that state.
    pub async fn sync(&mut self) -> Value {
        let version = |state: &Value| state["version"].as_u64().unwrap();
        let latest = version(&self.host.state).max(version(&self.guest.state));
        self.guest.until(|state| version(state) >= latest).await;
        self.host.until(|state| version(state) >= latest).await
    }
}
