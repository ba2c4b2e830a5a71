//! Events, on one SQLite server and again with their people split over two nodes.

mod arena;
mod chaos;
mod control;
mod guards;
mod knockout;
mod organisers;
mod people;
mod round_robin;
mod schedule;
mod series;
mod swiss;
mod variants;

use connect4_tests::{Reply, Server, Socket, eventually};
use serde_json::{Value, json};

use crate::players::{Rig, device, each, on_both_stores};

/// An event, as its organiser has it.
pub(crate) struct Event {
    pub(crate) code: String,
    pub(crate) token: String,
}

impl Event {
    /// An arena with no rest, unless `terms` say otherwise.
    pub(crate) async fn create(server: &Server, terms: Value) -> Self {
        Self::create_as(server, "", terms).await
    }

    async fn create_as(server: &Server, key: &str, terms: Value) -> Self {
        Self::made(server.call("POST", "/api/events", key, with_usual_terms(terms)).await)
    }

    fn made(reply: Reply) -> Self {
        assert_eq!(reply.status, 201, "{}", reply.text());
        let text = |field: &str| reply.json()[field].as_str().unwrap().to_owned();
        Self { code: text("event"), token: text("token") }
    }

    fn path(&self, below: &str) -> String {
        format!("/api/events/{}{below}", self.code)
    }

    /// Gives the status of the answer.
    pub(crate) async fn order(&self, server: &Server, method: &str, below: &str) -> u16 {
        server.call(method, &self.path(below), &self.token, Value::Null).await.status
    }

    /// Gives the status of the answer, and the code of any error.
    pub(crate) async fn put(&self, server: &Server, below: &str, body: Value) -> String {
        let reply = server.call("PUT", &self.path(below), &self.token, body).await;
        if reply.status == 204 {
            "204".into()
        } else {
            format!("{} {}", reply.status, reply.json()["code"].as_str().unwrap())
        }
    }

    pub(crate) async fn set_points(&self, server: &Server, room: &Value, points: Value) -> String {
        let below = format!("/games/{}/points", room.as_str().unwrap());
        self.put(server, &below, json!({"points": points})).await
    }

    pub(crate) async fn next(&self, server: &Server, changes: Value) -> Self {
        Self::made(server.call("POST", &self.path("/next"), &self.token, changes).await)
    }

    /// Waits for games, has the later entrant resign each, and waits until those results count.
    /// The sockets are by entrant. Says false if the event is over instead.
    pub(crate) async fn resign_games(&self, server: &Server, sockets: &mut [Socket]) -> bool {
        self.until(server, "it goes on", |it| it["playing"] != 0 || it["status"] == "over").await;
        let mut games = self.read(server, "/games").await["games"].as_array().unwrap().clone();
        games.retain(|game| game["result"].is_null());
        for game in &games {
            let later = (0..2).filter_map(|seat| game["entrants"][seat].as_u64()).max().unwrap();
            let socket = &mut sockets[later as usize - 1];
            socket.until(|state| state["room"] == game["room"]).await;
            socket.send(json!({"type": "resign", "in_room": game["room"]})).await;
        }
        let is_done = |row: &Value| games.iter().all(|game| game["room"] != row["room"]);
        self.until(server, "they count", |it| {
            it["standings"].as_array().unwrap().iter().all(is_done)
        })
        .await;
        !games.is_empty()
    }

    pub(crate) async fn start(&self, server: &Server) {
        assert_eq!(self.order(server, "POST", "/start").await, 204);
    }

    pub(crate) async fn read(&self, server: &Server, below: &str) -> Value {
        let reply = server.get(&self.path(below)).await;
        assert_eq!(reply.status, 200, "{}", reply.text());
        reply.json()
    }

    pub(crate) async fn until(
        &self,
        server: &Server,
        what: &str,
        holds: impl Fn(&Value) -> bool,
    ) -> Value {
        eventually(what, async || holds(&self.read(server, "").await)).await;
        self.read(server, "").await
    }

    pub(crate) fn entry(&self, mut fields: Value) -> Value {
        (fields["type"], fields["event"]) = ("enter".into(), self.code.as_str().into());
        fields
    }

    /// Sends `enter` with these fields, and gives the `entered`.
    async fn enter_on(&self, socket: &mut Socket, fields: Value) -> Value {
        socket.send(self.entry(fields)).await;
        socket.expect("entered").await
    }

    pub(crate) async fn enter(&self, server: &Server, name: &str) -> Socket {
        let mut socket = server.socket().await;
        self.enter_on(&mut socket, json!({"name": name})).await;
        socket
    }

    async fn follow(&self, server: &Server) -> Socket {
        let mut socket = server.socket().await;
        socket.send(json!({"type": "follow", "event": self.code})).await;
        socket.expect("event").await;
        socket
    }

    /// Checks the standings against the list of games, and gives that list.
    pub(crate) async fn audit(&self, server: &Server) -> Vec<Value> {
        let (mut games, mut next) = (Vec::new(), Some(String::new()));
        while let Some(before) = next {
            let page = self.read(server, &format!("/games?before={before}")).await;
            games.extend(page["games"].as_array().unwrap().iter().cloned());
            next = page["next"].as_str().map(String::from);
        }
        let scored = |entrant: &Value| {
            Vec::from_iter(games.iter().filter(|game| game["annulled"] != true).filter_map(
                |game| {
                    let seat = (0..2).find(|&seat| game["entrants"][seat] == *entrant)?;
                    let points = match game["result"]["winner"].as_u64() {
                        _ if game["corrected"] == true => game["points"][seat].as_u64()?,
                        Some(winner) => 2 * u64::from(winner == seat as u64 + 1),
                        None if game["result"]["reason"] == "full" => 1,
                        None => return None,
                    };
                    Some((points, &game["entrants"][1 - seat]))
                },
            ))
        };
        let standings = self.read(server, "").await["standings"].take();
        let rows = standings.as_array().unwrap();
        let total = |entrant: &Value| {
            let has_had_a_bye =
                rows.iter().any(|it| it["entrant"] == *entrant && it["bye"].is_u64());
            scored(entrant).iter().map(|it| it.0).sum::<u64>() + 4 * u64::from(has_had_a_bye)
        };
        let last =
            games.iter().flat_map(|it| [0, 1].map(|seat| it["entrants"][seat].as_u64())).max();
        let totals = Vec::from_iter((0..=last.flatten().unwrap_or(0)).map(|it| total(&json!(it))));
        for row in rows {
            let own = scored(&row["entrant"]);
            let count = |points| own.iter().filter(|it| it.0 == points).count();
            let tie_break: u64 = own
                .iter()
                .map(|(points, from)| points * totals[from.as_u64().unwrap() as usize])
                .sum();
            assert_eq!(
                json!([
                    row["won"],
                    row["tied"],
                    row["lost"],
                    row["points"],
                    row["sonneborn_berger"]
                ]),
                json!([count(2), count(1), count(0), total(&row["entrant"]), tie_break]),
            );
        }
        games
    }
}

fn with_usual_terms(terms: Value) -> Value {
    let clock = json!({"initial_s": 600, "increment_s": 0});
    let mut body = json!({"name": "Cup", "format": "arena", "clock": clock, "rest_s": 0});
    body.as_object_mut().unwrap().extend(terms.as_object().unwrap().clone());
    body
}

/// Reads until the socket is in a new game, and gives its first state.
pub(crate) async fn next_game(socket: &mut Socket) -> Value {
    socket.expect("joined").await;
    socket.expect("state").await
}

/// Reads until the latest `event` satisfies `holds`.
async fn told(socket: &mut Socket, holds: impl Fn(&Value) -> bool) -> Value {
    let latest = socket.history.iter().rfind(|it| it["type"] == "event").cloned();
    let mut message = latest.unwrap_or_default();
    while message.is_null() || !holds(&message) {
        message = socket.expect("event").await;
    }
    message
}

/// Plays the columns in turn, between two sockets that are in one game.
async fn play(mut sockets: [&mut Socket; 2], columns: &str) {
    sockets.sort_by_key(|socket| socket.joined["seat"].as_u64());
    for (ply, column) in columns.char_indices() {
        let mover = &mut sockets[ply % 2];
        mover.until(|state| state["moves"] == columns[..ply]).await;
        mover.send(json!({"type": "move", "column": column.to_digit(10)})).await;
    }
    for socket in sockets {
        socket.until(|state| state["moves"] == columns).await;
    }
}

/// The first `entered` that a socket was sent.
fn entered(socket: &Socket) -> Value {
    socket.history.iter().find(|it| it["type"] == "entered").unwrap().clone()
}

/// Some fields of each row of an event or a series, with `null` for those that it lacks.
fn table(view: &Value, fields: &[&str]) -> Value {
    let cells = |row: &Value| Value::from_iter(fields.iter().map(|&field| row[field].clone()));
    view["standings"].as_array().unwrap().iter().map(cells).collect()
}

/// One column of a CSV file in which no cell has a comma.
async fn column(server: &Server, path: &str, name: &str) -> Vec<String> {
    let reply = server.get(path).await;
    let mut lines = reply.text().trim_start_matches('\u{feff}').lines().map(|line| line.split(','));
    let place = lines.next().unwrap().position(|it| it == name).unwrap();
    lines.map(|mut cells| cells.nth(place).unwrap().into()).collect()
}

/// So many seconds from now, in RFC 3339.
pub(crate) fn date_in(seconds: u64) -> String {
    let sql = format!("SELECT strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '{seconds} seconds')");
    rusqlite::Connection::open_in_memory().unwrap().query_row(&sql, [], |row| row.get(0)).unwrap()
}
