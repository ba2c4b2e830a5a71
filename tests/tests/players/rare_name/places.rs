//! Every place where a player's name, line or id can go.

use connect4_tests::WIN;

use super::*;
use crate::events::{Event, next_game};

impl Trail {
    pub(super) async fn visit_every_place(&mut self) {
        self.a_match_with_a_change_of_name().await;
        self.a_finished_game_with_an_offer().await;
        self.rooms_that_wait().await;
        self.a_room_that_was_cancelled().await;
        self.a_seat_that_was_taken_without_a_key().await;
        self.a_game_on_a_linked_device().await;
        self.both_seats_of_one_room().await;
        self.a_spectators_line().await;
        self.an_event_that_waits().await;
        self.an_event_with_a_game("arena", "in play").await;
        self.an_event_with_a_game("round_robin", "in play").await;
        self.an_event_with_a_game("arena", "over").await;
        self.an_event_with_a_game("arena", "removed").await;
        self.events_that_they_organise().await;
        self.reports_of_all_that().await;
        self.a_report_of_a_room_that_is_gone().await;
        self.a_restriction().await;
    }

    async fn a_match_with_a_change_of_name(&mut self) {
        let mut table = self.game_as(KEY).await;
        table.play(WIN).await;
        table.restart().await;
        table.host.act(json!({"type": "rename", "name": self.rare_text()})).await;
        table.host.act(json!({"type": "chat", "text": self.rare_text()})).await;
        table.play("44").await;
        let mut laptop = self.device().await;
        laptop.enter(json!({"type": "join", "room": table.room})).await;
        self.own.push(laptop);
        self.keep(table);
    }

    async fn a_finished_game_with_an_offer(&mut self) {
        let mut table = self.game_as(KEY).await;
        table.host.act(json!({"type": "resign"})).await;
        table.host.act(json!({"type": "restart"})).await;
        self.keep(table);
    }

    async fn rooms_that_wait(&mut self) {
        for kind in ["create", "quick"] {
            let mut host = self.device().await;
            host.enter(json!({"type": kind, "name": self.rare_text(), "public": true})).await;
            host.act(json!({"type": "chat", "text": RARE})).await;
            self.rooms.push(host.room());
            self.own.push(host);
        }
    }

    async fn a_room_that_was_cancelled(&mut self) {
        let mut host = self.device().await;
        for kind in ["create", "chat", "cancel"] {
            host.act(json!({"type": kind, "name": RARE, "text": RARE})).await;
        }
        self.rooms.push(host.room());
        self.own.push(host);
    }

    async fn a_seat_that_was_taken_without_a_key(&mut self) {
        let (name, [first, second]) = (self.rare_text(), self.rig.nodes());
        let mut table = Table::across(second, first, json!({})).await;
        table.guest.act(json!({"type": "rename", "name": name})).await;
        table.guest.act(json!({"type": "resign"})).await;
        self.report(json!({"room": table.room})).await;
        let seats = json!({"seats": [table.guest.joined]});
        assert_eq!(first.call("POST", "/api/me/seats", KEY, seats).await.status, 200);
        self.keep(Table { room: table.room, host: table.guest, guest: table.host });
    }

    async fn a_game_on_a_linked_device(&mut self) {
        let mut table = self.game_as(LINKED_KEY).await;
        table.host.act(json!({"type": "resign"})).await;
        let other = json!({"key": LINKED_KEY});
        assert_eq!(self.rig.nodes()[0].call("POST", "/api/me/merge", KEY, other).await.status, 204);
        self.keep(table);
    }

    async fn both_seats_of_one_room(&mut self) {
        let (mut host, mut guest) = (self.device().await, self.rig.nodes()[0].socket().await);
        host.enter(json!({"type": "create", "name": self.rare_text()})).await;
        guest.enter(json!({"type": "join", "room": host.room(), "name": self.rare_text()})).await;
        let seats = json!({"seats": [guest.joined]});
        assert_eq!(self.rig.nodes()[0].call("POST", "/api/me/seats", KEY, seats).await.status, 200);
        self.rooms.push(host.room());
        self.own.extend([host, guest]);
    }

    async fn a_spectators_line(&mut self) {
        let (mut table, mut fan) =
            (self.rig.nodes()[1].table(json!({})).await, self.device().await);
        fan.enter(json!({"type": "watch", "room": table.room, "name": RARE})).await;
        fan.act(json!({"type": "chat", "text": RARE})).await;
        table.play("4").await;
        self.rooms.push(table.room);
        self.others.push(table.host);
    }

    async fn an_event_that_waits(&mut self) {
        let name = self.rare_text();
        let (_, entrant) = self.enter("arena", &name).await;
        self.own.push(entrant);
    }

    async fn an_event_with_a_game(&mut self, format: &str, stage: &str) {
        // A removal takes the name away by itself, and leaves the id in the game.
        let [name, line] = [(); 2].map(|()| match stage {
            "removed" => RARE.into(),
            _ => self.rare_text(),
        });
        let (event, mut entrant) = self.enter(format, &name).await;
        let (server, mut bo) = (self.rig.nodes()[1], device(self.rig.nodes()[1], BO).await);
        bo.act(event.entry(json!({"name": "Bo"}))).await;
        event.start(server).await;
        next_game(&mut entrant).await;
        next_game(&mut bo).await;
        entrant.act(json!({"type": "chat", "text": line})).await;
        if stage != "in play" {
            assert_eq!(event.order(server, "POST", "/end").await, 204);
            entrant.act(json!({"type": "resign"})).await;
            event.until(server, "it is over", |it| it["status"] == "over").await;
        }
        if stage == "removed" {
            assert_eq!(event.order(server, "DELETE", "/entrants/1").await, 204);
        }
        self.keep(Table { room: bo.room(), host: entrant, guest: bo });
    }

    async fn events_that_they_organise(&mut self) {
        for is_started in [false, true] {
            let clock = json!({"initial_s": 600, "increment_s": 0});
            let terms = json!({"name": self.rare_text(), "format": "arena", "clock": clock});
            let server = self.rig.nodes()[0];
            let made = server.call("POST", "/api/events", KEY, terms).await.json();
            let code = made["event"].as_str().unwrap();
            if is_started {
                let start = format!("/api/events/{code}/start");
                assert_eq!(server.call("POST", &start, KEY, Value::Null).await.status, 204);
            }
            self.events.push(code.into());
        }
    }

    async fn reports_of_all_that(&mut self) {
        let rooms = self.rooms.iter().map(|room| json!({"room": room}));
        let events = self.events.iter().map(|event| json!({"event": event}));
        for report in rooms.chain(events) {
            let reply = self.rig.nodes()[1].call("POST", "/api/reports", BO, report).await;
            // One of the rooms was cancelled.
            assert!(reply.status == 204 || reply.json()["code"] == "no_room", "{}", reply.text());
        }
    }

    /// Its seat had no key at the time, and only the report has the name and the line now.
    async fn a_report_of_a_room_that_is_gone(&mut self) {
        let (name, line, [first, second]) = (self.rare_text(), self.rare_text(), self.rig.nodes());
        let mut host = first.enter(json!({"type": "create", "name": name})).await;
        host.act(json!({"type": "chat", "text": line})).await;
        self.report(json!({"room": host.room()})).await;
        let seats = json!({"seats": [host.joined]});
        assert_eq!(first.call("POST", "/api/me/seats", KEY, seats).await.status, 200);
        let close = format!("/admin/rooms/{}", host.room());
        assert_eq!(second.call("DELETE", &close, ADMIN, Value::Null).await.status, 204);
    }

    /// It follows a merge, which leaves the player's other names as they are.
    async fn a_restriction(&mut self) {
        const RESTRICTED_KEY: &str = "the-secret-key-of-the-restricted";
        let (table, server) = (self.game_as(RESTRICTED_KEY).await, self.rig.nodes()[1]);
        let path = format!("/admin/rooms/{}/seats/1/restrict", table.room);
        assert_eq!(server.call("POST", &path, ADMIN, json!({"days": 1})).await.status, 204);
        let other = json!({"key": RESTRICTED_KEY});
        assert_eq!(server.call("POST", "/api/me/merge", KEY, other).await.status, 204);
        self.keep(table);
    }

    async fn report(&self, body: Value) {
        assert_eq!(self.rig.nodes()[1].call("POST", "/api/reports", BO, body).await.status, 204);
    }

    async fn device(&self) -> Socket {
        device(self.rig.nodes()[0], KEY).await
    }

    /// A public game against Bo, under a new name.
    async fn game_as(&mut self, key: &str) -> Table {
        let (name, [first, second]) = (self.rare_text(), self.rig.nodes());
        game((first, key, &name), (second, BO, "Bo")).await
    }

    /// Enters a new event, which has chat.
    async fn enter(&mut self, format: &str, name: &str) -> (Event, Socket) {
        let terms = json!({"format": format, "chat": true});
        let (event, mut entrant) =
            (Event::create(self.rig.nodes()[1], terms).await, self.device().await);
        entrant.act(event.entry(json!({"name": name}))).await;
        self.events.push(event.code.clone());
        (event, entrant)
    }

    /// The host is the player.
    fn keep(&mut self, table: Table) {
        self.rooms.push(table.room);
        self.own.push(table.host);
        self.others.push(table.guest);
    }
}
