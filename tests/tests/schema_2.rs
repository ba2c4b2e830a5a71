//! The second schema: its fixtures, the way to it from the first, and copies of it.

use std::path::Path;
use std::process::{Child, Stdio};

use connect4_tests::{PATIENCE, Server, command, eventually, run};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::fixture;
use crate::fixture_files::{self, tables_of};

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    fixture_files::unpack("store-2.db", folder, "UPDATE rooms SET expires_at = 4e9")
}

/// Checks the server against what the release that wrote the store answered.
pub(crate) async fn assert_whole(server: &Server) {
    let expected: Value = serde_json::from_str(include_str!("../fixtures/store-2.json")).unwrap();
    for case in expected["answers"].as_array().unwrap() {
        let (path, key) = (case["path"].as_str().unwrap(), case["key"].as_str().unwrap());
        assert_holds(
            &server.call("GET", path, key, Value::Null).await.json(),
            &case["answer"],
            path,
        );
    }
    for joined in expected["seats"].as_array().unwrap() {
        let room = joined["room"].as_str().unwrap();
        // That release left an erased seat its first token.
        if expected["rooms"]["erased"] == room && joined["seat"] == 1 {
            let join = json!({"type": "join", "room": room, "token": joined["token"]});
            assert_eq!(server.socket().await.refusal(join).await, "bad_token");
            continue;
        }
        let mut socket = server.resume(joined).await;
        assert_eq!(&socket.joined, joined);
        if let Some(lines) = expected["chats"].get(room) {
            assert_eq!(&socket.expect("chat_log").await["lines"], lines);
        }
    }
    for entered in expected["entrants"].as_array().unwrap() {
        let mut socket = server.socket().await;
        let Value::Object(mut entry) = entered.clone() else { panic!("{entered}") };
        entry["type"] = "enter".into();
        socket.send(entry.into()).await;
        assert_eq!(&socket.expect("entered").await, entered);
    }
    for organiser in expected["organisers"].as_array().unwrap() {
        let path = format!("/api/events/{}/organiser", organiser["event"].as_str().unwrap());
        let token = organiser["token"].as_str().unwrap();
        assert_eq!(server.call("GET", &path, token, Value::Null).await.status, 204);
    }
    assert_eq!(server.enter(expected["quick"].clone()).await.room(), expected["rooms"]["seeking"]);
}

#[tokio::test]
async fn the_journal_of_a_killed_server_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (store, journal) = (folder.path().join("store.db"), folder.path().join("store.db-moves-a"));
    std::fs::write(&store, include_bytes!("../fixtures/killed-2.db")).unwrap();
    std::fs::write(journal, include_bytes!("../fixtures/killed-2.db-moves-a")).unwrap();
    // Or the room would rightly have expired by now: the journal has its own dates.
    Connection::open(&store).unwrap().execute("UPDATE service_clock SET calendar = 0", []).unwrap();
    let server = Server::start(&["--store", store.to_str().unwrap()]);
    assert_eq!(server.get("/api/rooms/v59bawqg").await.json()["moves"], "4453");
}

/// A later release may add fields, and countdowns may have run on. A clock that stands may not.
pub(crate) fn assert_holds(actual: &Value, expected: &Value, place: &str) {
    match expected {
        Value::Object(fields) => {
            let mut actual = actual.clone();
            let clock = expected["running"].as_u64().map(|it| format!("/remaining_ms/{}", it - 1));
            for countdown in ["/in_ms", "/ends_in_ms"].into_iter().chain(clock.as_deref()) {
                let Some(then) = expected.pointer(countdown).and_then(Value::as_u64) else {
                    continue;
                };
                let now = std::mem::replace(actual.pointer_mut(countdown).unwrap(), then.into());
                let run_on = u128::from(now.as_u64().unwrap().abs_diff(then));
                assert!(run_on < PATIENCE.as_millis(), "{place} {countdown}: {now}");
            }
            for (name, field) in fields {
                assert_holds(&actual[name], field, &format!("{place} {name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(actual.as_array().map(Vec::len), Some(items.len()), "{place}");
            (0..items.len()).for_each(|index| assert_holds(&actual[index], &items[index], place));
        }
        _ => assert_eq!(actual, expected, "{place}"),
    }
}

/// A server that is not expected to finish starting. Dropping it kills it.
struct Starting(Child);

impl Starting {
    fn on(store: &str) -> Self {
        let mut server = command();
        server.args(["--listen", "127.0.0.1:0", "--store", store]).stdout(Stdio::null());
        Self(server.spawn().unwrap())
    }
}

impl Drop for Starting {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[tokio::test]
async fn its_store_opens_whole_and_a_backup_carries_every_table() {
    let folder = tempfile::tempdir().unwrap();
    let (store, copy) =
        (unpack(folder.path()), folder.path().join("copy.db").display().to_string());
    let server = Server::start(&["--store", &store]);
    assert!(run(&["backup", &copy, "--store", &store]).status.success());
    assert_eq!(tables_of(&copy), tables_of(&store));
    assert_whole(&server).await;
    assert_whole(&Server::start(&["--store", &copy])).await;
}

#[tokio::test]
async fn a_migration_that_is_killed_leaves_the_first_schema_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = fixture::unpack(folder.path());
    let sql =
        |statements: &str| Connection::open(&path).unwrap().execute_batch(statements).unwrap();
    let number =
        |query: &str| Connection::open(&path).unwrap().query_row(query, [], |row| row.get(0));
    // Enough games that changed pages reach the file before the last, at which it hangs.
    sql("WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 30000)
         INSERT INTO games SELECT 0x3232323232323232, n, ended_at, record
         FROM numbers, (SELECT * FROM games LIMIT 1);
         CREATE TRIGGER hang AFTER UPDATE ON games WHEN old.room = 0x3232323232323232 AND old.number = 1
         BEGIN SELECT count(*) FROM games AS a, games AS b, games AS c; END");
    let size = |suffix| std::fs::metadata(format!("{path}{suffix}")).map_or(0, |file| file.len());
    let (before, starting) = (size("") + size("-wal"), Starting::on(&path));
    eventually("it has written a part", async || size("") + size("-wal") > before + 100_000).await;
    drop(starting);

    assert_eq!(number("PRAGMA user_version"), Ok(1));
    sql("DROP TRIGGER hang");
    let server = Server::start(&["--store", &path]);
    fixture::assert_whole(&server).await;
    assert_eq!(number("SELECT count(moves) FROM finished_games"), Ok(30_006));
}

#[cfg(feature = "postgres-tests")]
mod on_postgres {
    use connect4_tests::Database;

    use super::*;
    use crate::events::Event;
    use crate::players::each;

    #[tokio::test]
    async fn its_database_opens_whole() {
        let database = Database::start();
        database.sql(include_str!("../fixtures/postgres-2.sql"));
        database.sql("UPDATE connect4.rooms SET expires_at = 4e9");
        assert_whole(&database.node(&[])).await;
    }

    /// The browser's tests have the same site on SQLite.
    #[tokio::test]
    async fn its_events_go_on_from_the_middle_of_a_round() {
        let database = Database::start();
        database.sql(include_str!("../fixtures/site-2.sql"));
        database.sql("UPDATE connect4.rooms SET expires_at = 4e9");
        let node = database.node(&[]);
        let site: Value = serde_json::from_str(include_str!("../fixtures/site-2.json")).unwrap();
        let (arena, cup) = (&site["facts"]["arena"], &site["facts"]["roundRobin"]);
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let [lunch, club] =
            [arena, cup].map(|it| Event { code: text(&it["code"]), token: text(&it["organiser"]) });
        for (event, then) in [(&lunch, &arena["standing"]), (&club, &cup["standing"])] {
            let games = event.audit(&node).await;
            assert_holds(&games.into(), &then["games"], &event.code);
        }

        let mut flo = node.enter(lunch.entry(json!({"token": arena["opponent"]}))).await;
        assert_eq!(flo.state["moves"], "44");
        assert_eq!(lunch.order(&node, "POST", "/end").await, 204);
        flo.send(json!({"type": "resign"})).await;
        let view = lunch.until(&node, "it is over", |it| it["status"] == "over").await;
        assert_eq!(each(&view["standings"], "/points"), json!([2, 2, 0, 0]));
        assert_eq!(lunch.audit(&node).await.len(), 2);

        let mut sockets = Vec::new();
        for token in cup["entrants"].as_object().unwrap().values() {
            let mut socket = node.socket().await;
            socket.send(club.entry(json!({"token": token}))).await;
            socket.expect("entered").await;
            sockets.push(socket);
        }
        let last = sockets.last_mut().unwrap();
        last.until(|state| state["moves"] == "4453").await;
        last.send(json!({"type": "resign"})).await;
        let is_next_round = |it: &Value| it["round"] == 3 && it["playing"] == 2;
        let view = club.until(&node, "the next round is on", is_next_round).await;
        assert_eq!(each(&view["standings"], "/points"), json!([4, 2, 2, 0]));
        // A new round robin has these two rounds the other way round, which here would repeat a game.
        let pairs = each(&club.audit(&node).await[2..].into(), "/entrants");
        assert_eq!(pairs, json!([[4, 3], [1, 2], [2, 4], [3, 1]]));
    }

    #[tokio::test]
    async fn copy_store_carries_every_table() {
        let (database, folder) = (Database::start(), tempfile::tempdir().unwrap());
        fixture_files::assert_copied(&unpack(folder.path()), &database);
        assert_whole(&database.node(&[])).await;
    }

    #[tokio::test]
    async fn a_migration_that_is_killed_leaves_the_first_schema_whole() {
        const ASLEEP: &str = "FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
        let database = Database::start();
        database.sql(include_str!("../fixtures/postgres-1.sql"));
        database.sql(
            "UPDATE connect4.rooms SET expires_at = 4e9;
             INSERT INTO connect4.games SELECT '22222222', n, ended_at, record
             FROM generate_series(1, 4500) AS n, (TABLE connect4.games LIMIT 1) AS model;
             CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN PERFORM pg_sleep(600); RETURN NULL; END';
             CREATE TRIGGER hang AFTER UPDATE ON connect4.games FOR EACH ROW
             WHEN (old.room = '22222222' AND old.number = 1) EXECUTE FUNCTION hang()",
        );
        let starting = Starting::on(&database.url);
        let hangs = async || database.sql(&format!("SELECT count(*) {ASLEEP}")) == "1";
        eventually("it has reached the last game", hangs).await;
        drop(starting);
        // Wakes its session, which then finds that the node has gone.
        database.sql(&format!("SELECT pg_cancel_backend(pid) {ASLEEP}"));

        database.sql("DROP FUNCTION hang CASCADE");
        assert_eq!(database.sql("TABLE connect4.connect4_version"), "1");
        fixture::assert_whole(&database.node(&[])).await;
        assert_eq!(database.sql("SELECT count(moves) FROM connect4.finished_games"), "4506");
    }
}
