//! A rated PopOut challenge of days a move, over HTTPS, with notices, a merge, a backup and an erasure.

use connect4_tests::run;

use super::*;
use crate::https::Site;

/// The name of the player who is erased.
const RARE: &str = "Quillonette";

on_both_stores! {
    a_challenge_outlasts_new_keys_and_shows_no_restricted_name flags(),
}

#[tokio::test]
async fn a_restored_backup_repeats_the_erasure_and_rates_its_game_once() {
    let (site, folder) = (Site::new(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (store, backups, copy) = (path("store.db"), path("backups"), path("backups/copy.db"));
    let flags = [&flags()[..], &["--store", &store, "--backup-to", &backups]].concat();
    let mut server = serve(&site, &flags).await;
    let room = play_into_a_rematch([&server; 2]).await;
    assert!(run(&["backup", &copy, "--store", &store]).status.success());
    let rating = erase([&server; 2], &room).await;

    server.stop();
    assert!(run(&["restore", &copy, "--store", &store]).status.success());
    assert_eq!(check_erased(&serve(&site, &flags).await, &room).await, rating);
}

#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn two_nodes_go_on_from_a_dump_and_rate_the_erased_players_game_once() {
    let (site, database) = (Site::new(), connect4_tests::Database::start());
    let flags = [&flags()[..], &["--store", &database.url]].concat();
    let nodes = [serve(&site, &flags).await, serve(&site, &flags).await];
    let room = play_into_a_rematch(nodes.each_ref()).await;
    let dump = tempfile::NamedTempFile::new().unwrap();
    let succeeds = |program: &str, arguments: &[&str]| {
        let mut command = std::process::Command::new(program);
        let output = command.args(arguments).arg("-f").arg(dump.path()).arg(&database.url).output();
        assert!(output.as_ref().unwrap().status.success(), "{output:?}");
    };
    succeeds("pg_dump", &["-n", "connect4"]);
    let rating = erase(nodes.each_ref(), &room).await;

    drop(nodes);
    database.sql("DROP SCHEMA connect4 CASCADE");
    succeeds("psql", &["-X", "-v", "ON_ERROR_STOP=1"]);
    let nodes = [serve(&site, &flags).await, serve(&site, &flags).await];
    // A dump knows nothing of later erasures, so this one has to be asked for again.
    assert_eq!(state_of(&nodes[0], &room).await["moves"], "44");
    assert_eq!(erase(nodes.each_ref(), &room).await, rating);
}

async fn serve(site: &Site, flags: &[&str]) -> Server {
    let mut server = site.server(flags);
    site.client().tunnel(&mut server).await;
    server
}

/// Has the two finish a game, so that they can challenge each other, and gives the second's id.
async fn acquaint(nodes: [&Server; 2], keys: [&str; 2]) -> Value {
    let room = open(nodes[0], keys[0], json!({"name": RARE})).await;
    meet(nodes, keys, &room).await.host.act(kind("resign")).await;
    me(nodes[1], keys[1], "").await["player"].take()
}

/// Ada challenges Bo from her phone, links it to her laptop in mid-game, and wins there.
async fn play_into_a_rematch(nodes @ [here, there]: [&Server; 2]) -> String {
    let [phone, laptop, bo] = ["phone", "laptop", "bo"].map(key);
    let opponent = acquaint(nodes, [&phone, &bo]).await;
    let (mut adas, mut bos) = (subscribe(here, &phone).await, subscribe(there, &bo).await);
    let settings = json!({
        "name": RARE, "opponent": opponent, "rated": true, "patient": true, "days": 3,
        "rules": {"pop_out": true},
    });
    let room = open(here, &phone, settings).await;
    assert_eq!(bos.notice().await, json!({"kind": "challenge", "room": room, "name": RARE}));
    let mut guest = sit(there, &bo, &room).await;
    assert_eq!(adas.notice().await["kind"], "joined");

    let mut host = sit(here, &phone, &room).await;
    guest.until(|state| state["players"][0]["connected"] == true).await;
    host.until(|state| state["players"][1]["connected"] == true).await;
    let mut table = Table { room: room.clone(), host, guest };
    assert_eq!(table.play("11a").await["move_by"]["seat"], 2);
    drop(table.host);
    table.guest.until(|state| state["players"][0]["connected"] == false).await;
    Merge { stays: laptop.clone(), goes: phone }.finish(there).await;
    table.guest.act(json!({"type": "move", "column": 1, "pop": true})).await;
    let notice = adas.notice().await;
    assert_eq!(json!([notice["kind"], notice["room"]]), json!(["turn", room]));

    let mut table = meet([there, here], [&laptop, &bo], &room).await;
    let end = table.play(WIN).await;
    assert_eq!(end["moves"], format!("11aa{WIN}"));
    assert_eq!(each(&end["ratings"], "/change"), json!([162, -162]));
    ratings::audit(here, &[laptop, bo], &[(room.clone(), 1)].into()).await;
    table.host.act(kind("restart")).await;
    table.guest.act(kind("restart")).await;
    table.host.until(|state| state["game"] == 2).await;
    table.play("44").await;
    room
}

/// Ada erases herself with the key that was merged away. Gives Bo's rating.
async fn erase([here, there]: [&Server; 2], room: &str) -> Value {
    insist(here, "DELETE", "/api/me", &key("phone"), Value::Null).await;
    check_erased(there, room).await
}

async fn check_erased(server: &Server, room: &str) -> Value {
    for key in ["phone", "laptop"].map(key) {
        assert_eq!(me(server, &key, "/games").await["games"], json!([]));
        assert_eq!(me(server, &key, "/ratings").await["ratings"], json!([]));
        assert_eq!(me(server, &key, "/push").await["devices"], json!([]));
    }
    let found = server.call("GET", &format!("/admin/rooms?name={RARE}"), ADMIN, Value::Null).await;
    assert_eq!(found.json(), json!({"rooms": []}));
    let last = server.get(&format!("/api/rooms/{room}/games/2")).await.json();
    assert_eq!(
        json!([last["moves"], last["result"]["winner"], last["ratings"][1], last["days"]]),
        json!(["44", 1, null, 3])
    );
    let rating = rating_of(server, &key("bo")).await;
    assert_eq!(rating, json!([1338 + last["ratings"][0]["change"].as_i64().unwrap(), 2]));
    rating
}

async fn a_challenge_outlasts_new_keys_and_shows_no_restricted_name(mut rig: Rig) {
    let nodes @ [here, there] = rig.nodes();
    let [ada, bo, laptop, fresh] = ["ada", "bo", "laptop", "fresh"].map(key);
    let opponent = acquaint(nodes, [&ada, &bo]).await;
    let settings = json!({
        "name": RARE, "opponent": opponent, "rated": true, "first": "guest",
        "rules": {"start": "swap"},
    });
    let room = open(here, &ada, settings).await;
    Merge { stays: laptop.clone(), goes: bo.clone() }.finish(here).await;
    insist(there, "POST", "/api/me/key", &laptop, json!({"key": fresh})).await;
    restrict(there, &room, "host").await;
    rig.kill_and_restart();

    let nodes @ [here, there] = rig.nodes();
    let challenges = me(here, &fresh, "").await["challenges"].take();
    assert_eq!(each(&challenges, "/state/room"), json!([room]));
    assert!(!challenges.to_string().contains(RARE), "{challenges}");
    let join = json!({"type": "join", "room": room});
    assert_eq!(device(there, &bo).await.refusal(join).await, "room_full");

    let mut table = meet(nodes, [&ada, &fresh], &room).await;
    table.play("4").await;
    table.host.act(kind("swap")).await;
    table.guest.act(kind("resign")).await;
    assert_eq!(rating_of(there, &ada).await, json!([1662, 1]));
    ratings::audit(here, &[ada, fresh], &[(room, 1)].into()).await;
}
