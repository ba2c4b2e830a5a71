//! Blocking someone from a room, and what they can no longer do.

use super::*;

on_both_stores!(whoever_is_blocked_is_not_heard_or_met FLAGS);

async fn block(by: Visitor, server: &Server, room: &str, seat: u8) -> u16 {
    by.call(server, "PUT", &format!("/api/rooms/{room}/seats/{seat}/block"), Value::Null)
        .await
        .status
}

async fn whoever_is_blocked_is_not_heard_or_met(rig: Rig) {
    let [first, second] = rig.nodes();
    let (mut table, fan) = (game(&rig, TROLL, BO).await, Visitor("fan", HOME));
    table.host.act(chat("Before")).await;
    let keyless = game(&rig, Visitor("", SCHOOL), BO).await.room;
    for (by, room, seat, status) in [
        (BO, &table.room, 1, 204),
        (fan, &table.room, 1, 204),
        (BO, &table.room, 2, 400),
        (BO, &keyless, 1, 404),
    ] {
        assert_eq!(block(by, second, room, seat).await, status);
    }
    table.host.act(chat("Oaf")).await;
    table.guest.act(chat("Bye")).await;
    for (socket, node, expected) in [
        (&mut table.host, second, json!(["Before", "Oaf", "Bye"])),
        (&mut table.guest, first, json!(["Before", "Bye"])),
    ] {
        while !socket.history.iter().any(|it| it["text"] == "Bye") {
            socket.next().await;
        }
        let heard = socket.history.iter().filter(|it| it["type"] == "chat").cloned().collect();
        assert_eq!(each(&heard, "/text"), expected);
        let log = node.resume(&socket.joined).await.expect("chat_log").await;
        assert_eq!(each(&log["lines"], "/text"), expected);
    }
    assert_eq!(BO.report(second, json!({"room": table.room})).await, 204);
    assert_eq!(read(first, "/reports").await["reports"][0]["lines"][1]["text"], "Oaf");

    let (mut troll, mut fans) = (TROLL.on(first).await, fan.on(second).await);
    for socket in [&mut troll, &mut fans] {
        assert_eq!(socket.enter(json!({"type": "quick"})).await["status"], "waiting");
    }
    assert_eq!(troll.refusal(json!({"type": "join", "room": fans.room()})).await, "room_full");
    assert_eq!(fans.refusal(json!({"type": "join", "room": troll.room()})).await, "not_allowed");

    let id = me(first, &BO.key(), "").await["blocked"][0].as_str().unwrap().to_owned();
    assert_eq!(
        BO.call(first, "DELETE", &format!("/api/me/blocked/{id}"), Value::Null).await.status,
        204
    );
    table.host.act(chat("Sorry")).await;
    assert_eq!(table.guest.expect("chat").await["text"], "Sorry");
}
