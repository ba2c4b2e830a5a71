//! A bot is marked as one wherever its name shows.

use super::*;

on_both_stores!(a_bot_is_marked_wherever_its_name_shows []);

async fn a_bot_is_marked_wherever_its_name_shows(rig: Rig) {
    let [near, far] = rig.nodes();
    let mut bot = near.socket().await;
    bot.send(json!({"type": "hello", "key": BO, "bot": true})).await;
    bot.expect("welcome").await;
    bot.enter(json!({"type": "create", "name": "Bo", "public": true})).await;
    let room = bot.room();

    let mut person = device(near, ADA).await;
    person.send(json!({"type": "lobby"})).await;
    let lobby = loop {
        let lobby = person.expect("lobby").await;
        if lobby["rooms"] != json!([]) {
            break lobby;
        }
    };
    assert_eq!(lobby["rooms"][0]["bots"], json!([true, false]));
    assert_eq!(near.get("/api/rooms").await.json()["rooms"], lobby["rooms"]);
    assert!(far.get(&format!("/r/{room}")).await.text().contains("Connect Four with Bo [bot]"));

    person.enter(json!({"type": "join", "room": room, "name": "Ada"})).await;
    bot.until(|state| state["status"] == "playing").await;
    let mut table = Table { room: room.clone(), host: bot, guest: person };
    table.play(connect4_tests::WIN).await;
    table.restart().await;
    table.play(connect4_tests::WIN).await;

    let (replay, picture) =
        (format!("/api/rooms/{room}/games/2"), format!("/api/rooms/{room}/games/2/board.svg"));
    assert_eq!(far.get(&replay).await.json()["bots"], json!([false, true]));
    assert!(far.get(&picture).await.text().contains(">BOT<"));
    assert!(far.get(&format!("/r/{room}/2")).await.text().contains("Ada vs Bo [bot]"));
    let games = me(far, ADA, "/games").await;
    assert_eq!(each(&games["games"], "/bots"), json!([[false, true], [true, false]]));
    assert_eq!(me(far, ADA, "").await["opponents"][0]["bot"], true);
    let csv = far.call("GET", "/api/me/games.csv", ADA, json!(null)).await;
    assert_eq!(csv.text().matches(",true,7x6,").count(), 2);
    assert_eq!(me(far, BO, "").await["opponents"][0].get("bot"), None);

    assert_eq!(far.call("DELETE", "/api/me", BO, Value::Null).await.status, 204);
    assert_eq!(far.get(&replay).await.json().get("bots"), None);
    assert!(!far.get(&picture).await.text().contains(">BOT<"));
}
