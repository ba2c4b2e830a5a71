//! Several keys of one player, and their replacement.

use connect4_tests::WIN;
use futures_util::future::join_all;

use super::*;

const DI: &str = "the-secret-key-of-the-fourth";
const NEW: &str = "the-secret-key-that-replaces";

on_both_stores!(
    devices_that_are_linked_in_any_order_are_one_player [],
    links_that_are_made_at_once_all_hold [],
    a_new_key_ends_the_others_with_their_tokens_and_sockets ["--log-level", "trace"],
    a_replaced_key_never_leads_back [],
);

async fn merge(server: &Server, other: &str, heir: &str) -> u16 {
    server.call("POST", "/api/me/merge", heir, json!({"key": other})).await.status
}

async fn replace(server: &Server, old: &str, new: &str) -> u16 {
    server.call("POST", "/api/me/key", old, json!({"key": new})).await.status
}

async fn erase(server: &Server, key: &str) {
    assert_eq!(server.call("DELETE", "/api/me", key, Value::Null).await.status, 204);
}

async fn id_of(server: &Server, key: &str) -> String {
    me(server, key, "").await["player"].as_str().unwrap().to_owned()
}

async fn win(server: &Server, key: &str) {
    game((server, key, "Zebedee"), (server, BO, "Bo")).await.play(WIN).await;
}

async fn devices_that_are_linked_in_any_order_are_one_player(mut rig: Rig) {
    const KEYS: [&str; 3] = [ADA, CY, DI];
    for links in [[(ADA, CY), (CY, DI)], [(ADA, CY), (ADA, DI)], [(ADA, CY), (DI, ADA)]] {
        let [first, second] = rig.nodes();
        let (mut phone, mut ids) = (device(second, ADA).await, Vec::new());
        for key in KEYS {
            win(first, key).await;
            ids.push(id_of(first, key).await);
        }
        for (other, heir) in links {
            assert_eq!(
                [merge(first, other, heir).await, merge(second, heir, other).await],
                [204; 2]
            );
        }

        // The socket has said hello before the merge, and on another node.
        phone.enter(json!({"type": "create", "name": "Zebedee"})).await;
        let (join, mut tokens) = (json!({"type": "join", "room": phone.room()}), Vec::new());
        rig.kill_and_restart();
        let [first, second] = rig.nodes();
        for key in KEYS {
            assert_eq!(me(second, key, "").await["record"], record(3, 0, 0));
            let mut socket = device(first, key).await;
            assert_eq!(socket.history[0]["player"], id_of(second, DI).await);
            assert_eq!(socket.enter(join.clone()).await["status"], "waiting");
            tokens.push(socket.joined["token"].clone());
        }
        assert!(tokens.iter().all(|token| *token == tokens[0]), "no device puts another out");

        erase(second, ADA).await;
        for key in KEYS {
            assert_eq!(me(first, key, "/games").await["games"], json!([]));
        }
        assert!(!rig.stores("Zebedee") && ids.iter().all(|id| !rig.stores(id)));
        assert_eq!(rig.query(&["count(*)"], "keys"), ["0"]);
    }
}

async fn links_that_are_made_at_once_all_hold(rig: Rig) {
    let (nodes, keys) = (rig.nodes(), Vec::from_iter((0..4).map(|it| it.to_string().repeat(22))));
    for key in &keys {
        win(nodes[0], key).await;
    }
    let links = (1..4).map(|index| merge(nodes[index % 2], &keys[index - 1], &keys[index]));
    assert_eq!(join_all(links).await, [204; 3]);
    for key in &keys {
        assert_eq!(me(nodes[1], key, "").await["record"], record(4, 0, 0));
    }
}

async fn a_new_key_ends_the_others_with_their_tokens_and_sockets(rig: Rig) {
    let [first, second] = rig.nodes();
    win(first, ADA).await;
    assert_eq!(merge(first, CY, ADA).await, 204);
    let mut table = game((second, ADA, "Ada"), (first, BO, "Bo")).await;
    table.play("44").await;
    let join = json!({"type": "join", "room": table.room});
    let (mut seated, mut idle) = (device(first, CY).await, device(second, ADA).await);
    seated.enter(join.clone()).await;
    let (id, tokens) =
        (id_of(first, ADA).await, [&table.host, &seated].map(|it| it.joined.clone()));

    let terms =
        json!({"name": "Cup", "format": "arena", "clock": {"initial_s": 60, "increment_s": 0}});
    let made = first.call("POST", "/api/events", ADA, terms).await.json();
    let office = format!("/api/events/{}/organiser", made["event"].as_str().unwrap());
    let opens = async |secret| second.call("GET", &office, secret, Value::Null).await.status;
    assert_eq!(opens(made["token"].as_str().unwrap()).await, 204);

    assert_eq!([replace(first, ADA, BO).await, replace(first, DI, BO).await], [409; 2]);
    assert_eq!(replace(first, ADA, "short").await, 400);
    // The second is the repeat of someone who has had no answer.
    assert_eq!([replace(first, CY, NEW).await, replace(second, CY, NEW).await], [204; 2]);
    for socket in [&mut table.host, &mut seated] {
        socket.expect("left").await;
        assert_eq!(socket.refusal(json!({"type": "resign"})).await, "not_in_room");
    }
    for mut joined in tokens {
        joined["type"] = "join".into();
        assert_eq!(second.socket().await.refusal(joined).await, "bad_token");
    }
    assert_eq!(idle.refusal(join.clone()).await, "room_full");
    for old in [ADA, CY] {
        let shown = me(second, old, "").await;
        assert_eq!((&shown["rooms"], &shown["record"]), (&json!([]), &record(0, 0, 0)));
        assert_ne!(shown["player"], id);
        erase(second, old).await;
    }
    for (key, replaced) in [(ADA, true), (CY, true), (NEW, false), (DI, false)] {
        assert_eq!(me(second, key, "/key").await, json!({"replaced": replaced}));
    }
    assert_eq!([opens(made["token"].as_str().unwrap()).await, opens(NEW).await], [401, 204]);
    idle.enter(json!({"type": "create"})).await;

    let kept = me(second, NEW, "").await;
    assert_eq!((&kept["player"], &kept["record"]), (&json!(id), &record(1, 0, 0)));
    assert_eq!(each(&kept["rooms"], "/state/room"), json!([table.room]));
    let mut owner = device(second, NEW).await;
    owner.enter(join).await;
    assert_ne!(owner.joined["token"], seated.joined["token"]);
    owner.act(json!({"type": "move", "column": 5})).await;
    table.guest.until(|state| state["moves"] == "445").await;
    assert!([ADA, CY, NEW].iter().all(|key| !rig.stores(key) && !rig.logs().contains(key)));
}

async fn a_replaced_key_never_leads_back(rig: Rig) {
    let [first, second] = rig.nodes();
    let wins = async |key| me(second, key, "").await["record"]["won"].clone();
    win(first, ADA).await;
    let id = id_of(first, ADA).await;
    assert_eq!(replace(first, ADA, NEW).await, 204);
    erase(first, NEW).await;
    assert!(!rig.stores(&id));
    assert_eq!(rig.query(&["count(*)"], "keys"), ["0"]);

    win(first, ADA).await;
    assert_eq!(replace(first, ADA, NEW).await, 204);
    // Whoever has the old key is a new player, who can do all that players do.
    assert_eq!([merge(second, CY, ADA).await, replace(second, ADA, DI).await], [204; 2]);
    erase(second, DI).await;
    assert_eq!([wins(ADA).await, wins(CY).await, wins(NEW).await], [0, 0, 1]);
    win(first, ADA).await;
    win(first, ADA).await;
    erase(first, NEW).await;
    assert_eq!([wins(ADA).await, wins(NEW).await], [2, 0]);
    erase(first, ADA).await;
    assert_eq!(rig.query(&["count(*)"], "keys"), ["0"]);
}

#[tokio::test]
async fn what_a_merge_has_passed_over_is_found_by_a_repeat_and_by_an_erasure() {
    let rig = Rig::alone(&[]);
    let [server, _] = rig.nodes();
    win(server, ADA).await;
    let former = id_of(server, ADA).await;
    let leave_behind = || rig.change(&format!("games SET player_1 = x'{former}'"));
    assert_eq!(merge(server, ADA, CY).await, 204);
    leave_behind();
    assert_eq!(merge(server, ADA, CY).await, 204);
    assert_eq!(me(server, ADA, "").await["record"], record(1, 0, 0));
    leave_behind();
    erase(server, CY).await;
    assert!(!rig.stores("Zebedee") && !rig.stores(&former));
}

#[tokio::test]
async fn a_player_has_a_hundred_keys_at_most_and_each_is_charged() {
    let key = |number: u32| format!("{number:022}");
    let roomy = Server::start(&["--store", "memory"]);
    for number in 1..100 {
        assert_eq!(merge(&roomy, &key(number), ADA).await, 204);
    }
    let refused = roomy.call("POST", "/api/me/merge", ADA, json!({"key": key(100)})).await;
    assert_eq!((refused.status, &refused.json()["code"]), (409, &json!("too_many_keys")));
    assert_eq!([replace(&roomy, ADA, NEW).await, merge(&roomy, &key(100), NEW).await], [204; 2]);

    let strict = Server::start(&["--limit-exempt", "none", "--storage-rate", "1000/24h"]);
    assert_eq!([merge(&strict, CY, ADA).await, replace(&strict, ADA, NEW).await], [204; 2]);
    assert_eq!([merge(&strict, DI, NEW).await, replace(&strict, NEW, DI).await], [429; 2]);
    erase(&strict, NEW).await;
}

#[tokio::test]
async fn a_merge_is_charged_for_each_game_that_it_moves() {
    let server = crate::limits::behind_a_proxy(&["--request-rate", "40/9999h"]);
    for _ in 0..3 {
        win(&server, ADA).await;
    }
    let statuses = async |address: &str, other: &str| {
        let headers = [("x-forwarded-for", address), ("authorization", &format!("Bearer {CY}"))];
        let body = json!({"key": other}).to_string();
        let merged = server.send("POST", "/api/me/merge", &headers, &body).await;
        [merged.status, server.request("GET", "/api/me/key", &headers).await.status]
    };
    assert_eq!(statuses("192.0.2.1", DI).await, [204, 200]);
    assert_eq!(statuses("192.0.2.2", ADA).await, [204, 429]);
}
