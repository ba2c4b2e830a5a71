//! A challenge that is made just before a kill, to someone who is away and must be told of it.

use connect4_tests::Server;
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use crate::players::{each, game, me};
use crate::proof::orders::{insist, key};
use crate::slow::push_service::Browser;

pub(super) struct Challenge {
    room: String,
    key: String,
    notice: JoinHandle<Value>,
}

impl Challenge {
    pub(super) async fn make(server: &Server, number: usize) -> Self {
        let [from, to] = ["challenger", "challenged"].map(|it| key(format!("{it}-{number}")));
        let mut table = game((server, &from, "Ada"), (server, &to, "Bo")).await;
        table.guest.act(json!({"type": "resign"})).await;
        let (opponent, mut browser) = (&table.guest.history[0]["player"], Browser::new());
        insist(server, "PUT", "/api/me/push", &to, browser.subscription.clone()).await;
        let create = json!({"type": "create", "opponent": opponent, "patient": true, "days": 2});
        table.host.enter(create).await;
        let notice = tokio::spawn(async move { browser.notice().await });
        Self { room: table.host.room(), key: to, notice }
    }

    /// A server must be running, since a notice that a kill has cut short is sent again.
    pub(super) async fn audit(self, server: &Server) {
        let (room, notice) = (self.room, self.notice.await.unwrap());
        assert_eq!(json!([notice["kind"], notice["room"]]), json!(["challenge", room]));
        let open = me(server, &self.key, "").await["challenges"].take();
        assert_eq!(each(&open, "/state/room"), json!([room]));
    }
}
