//! A damaged record keeps nobody from removing what is in it.

use connect4_tests::WIN;

use super::*;

on_both_stores!(a_damaged_room_can_be_closed_erased_and_merged_away ["--admin-token", ADMIN]);

async fn a_damaged_room_can_be_closed_erased_and_merged_away(mut rig: Rig) {
    const HEIR: &str = "the-secret-key-of-the-heir";
    let [first, second] = rig.nodes();
    let mut tables = Vec::new();
    for (key, name) in [(ADA, "Zebedee"), (BO, "Rude"), (CY, "Cy")] {
        let mut table = game((first, key, name), (second, ADMIN, "Di")).await;
        table.host.act(json!({"type": "chat", "text": "Balderdash"})).await;
        table.play(WIN).await;
        table.restart().await;
        tables.push(table);
    }
    // Now only the table has these rooms: no node has them in memory or in its journal.
    rig.kill_and_restart();
    rig.change("rooms SET record = substr(record, 1, length(record) - 1)");
    let [first, second] = rig.nodes();
    let status =
        async |method, path: &str, key, body| first.call(method, path, key, body).await.status;
    let room_status =
        async |table: &Table| second.get(&format!("/api/rooms/{}", table.room)).await.status;

    let sound = game((first, ADA, "Zebedee"), (second, BO, "Bo")).await;
    assert_eq!(each(&me(first, ADA, "").await["rooms"], "/state/room"), json!([sound.room]));
    let seats = json!({"seats": [tables[0].host.joined, sound.host.joined]});
    assert_eq!(
        first.call("POST", "/api/me/seats", ADA, seats).await.json()["rooms"],
        json!([sound.room])
    );
    for table in &tables {
        assert_eq!(room_status(table).await, 503, "looking deletes nothing");
    }

    assert_eq!(status("DELETE", "/api/me", ADA, Value::Null).await, 204);
    assert_eq!(
        status("DELETE", &format!("/admin/rooms/{}", tables[1].room), ADMIN, Value::Null).await,
        204
    );
    assert_eq!(status("POST", "/api/me/merge", HEIR, json!({"key": CY})).await, 204);
    for table in &tables {
        assert_eq!(room_status(table).await, 404);
    }
    assert!(["Zebedee", "Rude", "Balderdash"].iter().all(|text| !rig.stores(text)));
    assert_eq!(me(second, HEIR, "").await["record"], record(1, 0, 0));
}
