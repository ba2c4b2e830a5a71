//! Expiring, erasing and merging more games than one step or one request should hold.

use connect4_tests::{WIN, eventually};

use super::*;

const KEEP_A_DAY: [&str; 2] = ["--keep-games-days", "1"];

on_both_stores!(the_old_games_of_one_room_go_and_those_between_them_stay KEEP_A_DAY);

/// Copies the store's one game up to number 2,500. Those that meet the condition are two days old.
async fn fill_a_room(rig: &Rig, is_old: &str) {
    let [server, _] = rig.nodes();
    game((server, ADA, "Ada"), (server, BO, "Bo")).await.play(WIN).await;
    rig.run(&format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2500)
        INSERT INTO games SELECT room, n, ended_at - CASE WHEN {is_old} THEN 2 * 86400 ELSE 0 END,
            record, ended_at_us, name_1, name_2, player_1, player_2, host_seat, moves, winner, reason,
            setup
        FROM games, numbers;
        UPDATE tallies SET won = 2500 * sign(won), lost = 2500 * sign(lost)"
    ));
}

async fn the_old_games_of_one_room_go_and_those_between_them_stay(mut rig: Rig) {
    fill_a_room(&rig, "n % 100 <> 1").await;
    rig.kill_and_restart();
    let none_is_old = async || rig.query(&["count(*)"], "games WHERE number % 100 <> 1") == ["0"];
    eventually("the old games are deleted", none_is_old).await;
    assert_eq!(rig.query(&["count(*)"], "games"), ["25"]);
    assert_eq!(me(rig.nodes()[0], ADA, "").await["record"], record(25, 0, 0));
}

#[tokio::test]
async fn the_games_of_one_room_expire_in_short_steps() {
    let mut rig = Rig::alone(&KEEP_A_DAY);
    fill_a_room(&rig, "true").await;
    // What the failure undoes is one step.
    rig.run(
        "CREATE TRIGGER last_game BEFORE DELETE ON games WHEN old.number = 2500
        BEGIN SELECT raise(ABORT, 'the last game'); END",
    );
    rig.kill_and_restart();
    eventually("the sweep fails", async || rig.logs().contains("the last game")).await;
    let undone: u32 = rig.query(&["count(*)"], "games WHERE number > 1")[0].parse().unwrap();
    assert!(undone <= 100, "{undone}");
}

#[tokio::test]
async fn an_erasure_a_merge_or_a_closing_is_answered_while_it_goes_on() {
    const HEIR: &str = "the-secret-key-of-the-heir";
    let rig = Rig::alone(&["--admin-token", ADMIN]);
    let [server, _] = rig.nodes();
    let mut table = game((server, ADA, "Zebedee"), (server, BO, "Bo")).await;
    table.play(WIN).await;
    let mut other = game((server, CY, "Cy"), (server, BO, "Bo")).await;
    other.play(WIN).await;
    let mut closed = server.table(json!({})).await;
    closed.play(WIN).await;
    // Each game that changes or goes uncovers another, so no history has an end.
    for change in ["UPDATE", "DELETE"] {
        rig.run(&format!(
            "CREATE TRIGGER endless_{change} AFTER {change} ON games BEGIN
                INSERT INTO games VALUES (old.room, old.number + 1, old.ended_at, old.record,
                    old.ended_at_us - 1, old.name_1, old.name_2, old.player_1, old.player_2,
                    old.host_seat, old.moves, old.winner, old.reason, old.setup);
            END"
        ));
    }
    let statuses = async || {
        let (erasure, merge) = tokio::join!(
            server.call("DELETE", "/api/me", ADA, Value::Null),
            server.call("POST", "/api/me/merge", HEIR, json!({"key": CY}))
        );
        [erasure.status, merge.status]
    };
    let path = format!("/admin/rooms/{}", closed.room);
    let (begun, closing) =
        tokio::join!(statuses(), server.call("DELETE", &path, ADMIN, Value::Null));
    assert_eq!((begun, closing.status), ([202; 2], 202));
    closed.host.expect("left").await;
    server.table(json!({})).await.play(WIN).await;

    rig.run("DROP TRIGGER endless_UPDATE; DROP TRIGGER endless_DELETE");
    let its_games = format!("finished_games WHERE room = '{}'", closed.room);
    eventually("the room's games go", async || rig.query(&["count(*)"], &its_games) == ["0"]).await;
    eventually("both end unasked", async || {
        !rig.stores("Zebedee") && me(server, CY, "").await == me(server, HEIR, "").await
    })
    .await;
    assert_eq!(statuses().await, [204; 2]);
    let games = rig.query(&["count(*)"], "games WHERE name_1 = 'Cy'")[0].parse().unwrap();
    assert_eq!(me(server, HEIR, "").await["record"], record(games, 0, 0));
}
