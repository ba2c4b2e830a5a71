//! An operator's ordinary slips with a SQLite store lose nothing, or are named.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use connect4_tests::{Server, WIN, eventually, run};
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder for a store, with a name that a URI would misread.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("a b?c#d%41 é").tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn serve(&self, name: &str) -> Server {
        Server::start(&["--store", self.path(name).to_str().unwrap()])
    }

    /// Runs a command in which each word with a dot is a file here. Gives all that it prints.
    fn connect4(&self, line: &str) -> Result<String, String> {
        let word = |it: &str| {
            if it.contains('.') { self.path(it).display().to_string() } else { it.into() }
        };
        let words = Vec::from_iter(line.split(' ').map(word));
        let output = run(&Vec::from_iter(words.iter().map(String::as_str)));
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        match output.status.code() {
            Some(0) => Ok(said),
            Some(1) => Err(said),
            other => panic!("{line} ended with {other:?}: {said}"),
        }
    }

    #[track_caller]
    fn assert_refuses(&self, line: &str, cause: &str) {
        let said = self.connect4(line).expect_err(line);
        assert!(said.contains(cause), "{line}: {said}");
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.0.path())
    }

    /// A stopped store with a finished game and a line of chat. Gives their room, and a seat in it.
    async fn with_a_game(&self) -> (String, Value) {
        let mut server = self.serve("store.db");
        let mut table = server.table(json!({})).await;
        table.play(WIN).await;
        table.host.act(json!({"type": "chat", "text": "good game"})).await;
        let held = (table.room.clone(), table.guest.joined.clone());
        drop(table);
        server.stop();
        held
    }

    /// Its journal has the moves of its one room.
    fn with_a_killed_store_of_schema_2(&self) {
        fs::write(self.path("store.db"), include_bytes!("../fixtures/killed-2.db")).unwrap();
        fs::write(self.path("store.db-moves-a"), include_bytes!("../fixtures/killed-2.db-moves-a"))
            .unwrap();
    }

    fn number(&self, store: &str, query: &str) -> u32 {
        Connection::open(self.path(store)).unwrap().query_row(query, [], |row| row.get(0)).unwrap()
    }

    /// Overwrites the first page of a table.
    fn damage(&self, table: &str) {
        let root = format!("SELECT rootpage FROM sqlite_schema WHERE name = '{table}'");
        let [page, size] =
            [&root, "PRAGMA page_size"].map(|it| self.number("store.db", it) as usize);
        let mut bytes = fs::read(self.path("store.db")).unwrap();
        bytes[(page - 1) * size..page * size].fill(0xA5);
        fs::write(self.path("store.db"), bytes).unwrap();
    }

    /// Kills a server that has a room in SQLite's log and a move in its journal. Gives that room.
    async fn play_and_kill(&self) -> String {
        let mut server = self.serve("store.db");
        let mut table = server.table(json!({})).await;
        table.play(WIN).await;
        assert_eq!(server.get(&format!("/api/rooms/{}/games/1", table.room)).await.status, 200);
        table.restart().await;
        table.play("12").await;
        server.kill();
        table.room
    }
}

pub(crate) fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    files.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap())).collect()
}

/// Gives the status instead if the room is not served.
pub(crate) async fn moves_in(server: &Server, room: &str) -> Value {
    let reply = server.get(&format!("/api/rooms/{room}")).await;
    if reply.status == 200 { reply.json()["moves"].take() } else { reply.status.into() }
}

#[tokio::test]
async fn a_copy_that_is_put_over_a_killed_store_gets_none_of_its_side_files() {
    for kind in ["a backup", "a copy at rest", "a copy at rest that has been served since"] {
        let home = Home::new();
        let (_, earlier) = home.with_a_game().await;
        if kind == "a backup" {
            home.connect4("backup copy.db --store store.db").unwrap();
        } else {
            fs::copy(home.path("store.db"), home.path("copy.db")).unwrap();
        }
        if kind.ends_with("since") {
            home.serve("copy.db").stop();
        }
        let later = home.play_and_kill().await;
        fs::copy(home.path("copy.db"), home.path("store.db")).unwrap();

        home.assert_refuses("check --store store.db", "store.db-wal belongs to another state");
        home.assert_refuses("backup new.db --store store.db", "belongs to another state");
        let server = home.serve("store.db");
        assert!(server.log().contains("belong to another state"), "{kind}");
        assert_eq!(moves_in(&server, &later).await, 404, "{kind}");
        let chat = server.resume(&earlier).await.expect("chat_log").await;
        assert_eq!(chat["lines"][0]["text"], "good game", "{kind}");
        assert!(
            home.connect4("check --store store.db").unwrap().contains("1 room and 1 finished game")
        );
        assert!(home.files().keys().any(|it| it.contains("-apart-") && it.ends_with("-wal")));
    }
}

#[tokio::test]
async fn a_journal_alone_is_not_applied_to_another_state_either() {
    let home = Home::new();
    home.with_a_game().await;
    fs::copy(home.path("store.db"), home.path("copy.db")).unwrap();
    let later = home.play_and_kill().await;
    fs::rename(home.path("copy.db"), home.path("store.db")).unwrap();
    fs::remove_file(home.path("store.db-wal")).unwrap();
    home.assert_refuses("check --store store.db", "its journal belongs to another state");
    assert_eq!(moves_in(&home.serve("store.db"), &later).await, 404);
}

#[tokio::test]
async fn a_killed_store_without_its_journal_opens_and_says_what_may_be_missing() {
    let home = Home::new();
    home.play_and_kill().await;
    fs::remove_file(home.path("store.db-moves-a")).unwrap();
    assert!(home.connect4("check --store store.db").unwrap().contains("last moves may be missing"));
    assert!(home.serve("store.db").log().contains("last moves may be missing"));
}

#[tokio::test]
async fn check_passes_a_whole_store_in_any_state_and_changes_nothing() {
    let home = Home::new();
    let check = |expected: &str| {
        let before = home.files();
        let said = home.connect4("check --store store.db").unwrap();
        assert!(said.ends_with(&format!("is whole: {expected}\n")), "{said}");
        assert!(home.files() == before, "{:?}", home.files().keys());
    };
    home.with_a_game().await;
    check("1 room and 1 finished game");
    for name in ["store.db-wal", "store.db-shm", "store.db-lock"] {
        fs::remove_file(home.path(name)).unwrap();
    }
    check("1 room and 1 finished game");
    let room = home.play_and_kill().await;
    check("2 rooms and 2 finished games");
    home.connect4("backup copy.db --store store.db").unwrap();
    assert_eq!(moves_in(&home.serve("copy.db"), &room).await, "12");
    let _server = home.serve("store.db");
    home.connect4("check --store store.db").unwrap();
    home.assert_refuses("check --store absent.db", "No such file");
    assert!(!home.path("absent.db").exists());
}

#[tokio::test]
async fn check_backup_and_restore_name_each_kind_of_damage() {
    let home = Home::new();
    let (room, _) = home.with_a_game().await;
    let whole = fs::read(home.path("store.db")).unwrap();
    let spoil = |table| {
        fs::write(home.path("bad.db"), &whole).unwrap();
        let sql = format!("UPDATE {table} SET record = CAST(record || 'x' AS BLOB)");
        Connection::open(home.path("bad.db")).unwrap().execute(&sql, []).unwrap();
        fs::read(home.path("bad.db")).unwrap()
    };
    let mut overwritten = whole.clone();
    overwritten[1024..2048].fill(0xA5);
    for (bytes, cause, can_be_copied) in [
        (spoil("games"), format!("game 1 of room {room}: a stored record is damaged"), true),
        (spoil("rooms"), format!("room {room}: a stored record is damaged"), true),
        (spoil("chats"), format!("the chat of room {room}"), true),
        (overwritten, "it is damaged".into(), true),
        (whole[..whole.len() / 2].into(), "malformed".into(), false),
        (vec![], "the file is empty".into(), false),
        (b"moves,winner\n".into(), "not a connect4 store".into(), false),
    ] {
        fs::write(home.path("bad.db"), bytes).unwrap();
        for line in [
            "check --store bad.db",
            "backup copy.db --store bad.db",
            "restore bad.db --store store.db",
        ] {
            home.assert_refuses(line, &cause);
        }
        assert!(!home.path("copy.db").exists());
        assert_eq!(fs::remove_file(home.path("copy.db.damaged")).is_ok(), can_be_copied, "{cause}");
        assert!(fs::read(home.path("store.db")).unwrap() == whole);
    }
}

#[tokio::test]
async fn restore_refuses_a_store_in_use_and_keeps_the_old_one_whole_and_its_owner() {
    let home = Home::new();
    let (earlier, _) = home.with_a_game().await;
    home.connect4("backup copy.db --store store.db").unwrap();
    let server = home.serve("store.db");
    home.assert_refuses("restore copy.db --store store.db", "locked by another connect4");
    drop(server);
    home.assert_refuses("restore copy.db --store copy.db", "another than the copy");

    let later = home.play_and_kill().await;
    fs::set_permissions(home.path("store.db"), fs::Permissions::from_mode(0o640)).unwrap();
    // Only root can give it away. For anyone else the owner is their own before and after.
    _ = std::os::unix::fs::chown(home.path("store.db"), Some(4242), Some(4243));
    let owner =
        |name| fs::metadata(home.path(name)).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let (before, copy) = (owner("store.db"), fs::read(home.path("copy.db")).unwrap());
    let said = home.connect4("restore copy.db --store store.db").unwrap();
    assert_eq!((owner("store.db"), owner("store.db-lock").0), (before, before.0));
    assert!(fs::read(home.path("copy.db")).unwrap() == copy);

    let server = home.serve("store.db");
    assert!(!server.log().contains("WARN"), "{}", server.log());
    assert_eq!(moves_in(&server, &earlier).await, WIN);
    assert_eq!(moves_in(&server, &later).await, 404);
    let apart = said.trim().rsplit('/').next().unwrap();
    assert_eq!(moves_in(&home.serve(apart), &later).await, "12");

    home.connect4("restore copy.db --store new/machine.db").unwrap();
    assert_eq!(moves_in(&home.serve("new/machine.db"), &earlier).await, WIN);
}

#[tokio::test]
async fn a_second_server_is_refused_without_the_lock_file_and_through_a_hard_link() {
    let home = Home::new();
    let server = home.serve("store.db");
    let mut table = server.table(json!({})).await;
    fs::remove_file(home.path("store.db-lock")).unwrap();
    fs::hard_link(home.path("store.db"), home.path("link.db")).unwrap();
    for line in ["--store store.db", "--store link.db"] {
        home.assert_refuses(line, "locked by another connect4");
    }
    table.play("44").await;
}

#[tokio::test]
async fn an_upgrade_keeps_the_old_schema_with_its_journal_for_a_week() {
    let home = Home::new();
    home.with_a_killed_store_of_schema_2();
    let mut server = home.serve("store.db");
    let way_back = home.path("store.db-before-upgrade");
    let log = server.log();
    assert!(log.contains(way_back.to_str().unwrap()) && log.contains("after 7 days"), "{log}");
    server.stop();

    home.connect4("restore store.db-before-upgrade --store back.db").unwrap();
    let facts = "SELECT user_version, (SELECT max(version) FROM rooms) FROM pragma_user_version";
    let read =
        |name| Connection::open(home.path(name)).unwrap().query_row(facts, [], |it| it.try_into());
    let [(old, in_old), (new, in_new)]: [(u32, u32); 2] =
        ["back.db", "store.db"].map(|it| read(it).unwrap());
    assert_eq!((old, in_old), (2, in_new));
    assert!(new > old);

    for (days, stays) in [(6, true), (8, false)] {
        let made = SystemTime::now() - Duration::from_secs(days * 86_400);
        File::open(&way_back).unwrap().set_modified(made).unwrap();
        let mut server = home.serve("store.db");
        eventually("it goes", async || stays || !way_back.exists()).await;
        server.stop();
        assert_eq!(way_back.exists(), stays);
    }
}

#[tokio::test]
async fn a_store_with_a_damaged_page_is_upgraded_and_has_its_way_back() {
    let home = Home::new();
    home.with_a_killed_store_of_schema_2();
    // Or the room would rightly have expired by now.
    home.number("store.db", "UPDATE service_clock SET calendar = 0 RETURNING 0");
    home.damage("games");
    let mut server = home.serve("store.db");
    assert_eq!(moves_in(&server, "v59bawqg").await, "4453");
    assert!(server.log().contains("malformed") && server.log().contains("connect4 check"));
    server.stop();

    let copies = home.files().into_keys().filter(|it| it.contains("before-upgrade"));
    assert_eq!(Vec::from_iter(copies), ["store.db-before-upgrade"]);
    assert_eq!(home.number("store.db-before-upgrade", "PRAGMA user_version"), 2);
    assert_eq!(moves_in(&home.serve("store.db-before-upgrade"), "v59bawqg").await, "4453");
}

#[test]
fn damage_that_stops_an_upgrade_is_named_with_its_cure_and_leaves_the_old_schema() {
    let home = Home::new();
    home.with_a_killed_store_of_schema_2();
    home.damage("events");
    for said in ["malformed", "the earlier release still opens it", "restore a backup"] {
        home.assert_refuses("--store store.db", said);
    }
    assert_eq!(home.number("store.db", "PRAGMA user_version"), 2);
}
