//! Health is true: whatever keeps a move from lasting on SQLite stops play, and is said.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use connect4_tests::{Disk, Server, Table, eventually, on_one_core, run};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::slips::moves_in;

const BOTH: &[&str] = &[Disk::MAIN, Disk::LOG];

async fn assert_stops(server: &Server, table: &mut Table, cause: &str) {
    server.wait_for_health(503).await;
    eventually(&format!("the log says `{cause}`"), async || server.log().contains(cause)).await;
    assert_eq!(table.host.refusal(json!({"type": "resign"})).await, "unavailable");
    assert_eq!(table.guest.drain().await, [] as [Value; 0]);
}

/// Holds checkpoints back at this moment, as a running backup does.
fn reader(store: &Path) -> Connection {
    let reader = Connection::open(store).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM rooms").unwrap();
    reader
}

/// Plays moves that are shown but not yet synced, and then fails their sync.
async fn fail_a_sync(disk: &Disk, server: &Server) -> Table {
    let mut table = server.table(json!({})).await;
    table.play("4").await;
    disk.catch_a_sync(Disk::LOG).await;
    table.play("455").await;
    disk.begin("fail", BOTH);
    disk.end("hang", &[Disk::LOG]);
    assert_stops(server, &mut table, "cannot sync the store").await;
    table
}

#[tokio::test]
async fn a_clean_stop_logs_no_failure_however_long_the_store_takes_to_close() {
    let disk = Disk::create();
    let mut server = disk.serve(&[]);
    server.table(json!({})).await.play("44").await;
    disk.begin("hang", &[Disk::MAIN]);
    server.signal("TERM");
    eventually("it is stopping", async || server.log().contains("shutting down")).await;
    // A heartbeat meanwhile finds the store closed.
    tokio::time::sleep(Duration::from_millis(1500)).await;
    disk.end("hang", &[Disk::MAIN]);
    assert!(server.wait_for_exit().success());
    assert!(!server.log().contains("ERROR"), "{}", server.log());
}

#[tokio::test]
async fn a_failing_or_hanging_sync_stops_play_until_it_works() {
    // Setting up blocks the thread, so it is over before any trial is amid a handshake.
    let rigs = ["second", "always", "second", "always"].map(|sync| {
        let disk = Disk::create();
        (disk.serve(&["--sync", sync]), disk)
    });
    let trial = async |(server, disk): &(Server, Disk), fault, cause| {
        let mut table = server.table(json!({})).await;
        table.play("44").await;
        disk.begin(fault, BOTH);
        server.wait_for_health(503).await;
        eventually("the cause is logged", async || server.log().contains(cause)).await;
        let first = json!({"type": "move", "column": 1, "ply": 2});
        assert_eq!(table.host.refusal(first).await, "unavailable");
        assert_eq!(table.guest.drain().await, [] as [Value; 0]);
        disk.end(fault, BOTH);
        eventually("it takes a room", async || {
            server.socket().await.attempt(json!({"type": "create"})).await.is_null()
        })
        .await;
        server.wait_for_health(200).await;
    };
    tokio::join!(
        trial(&rigs[0], "fail", "Input/output error"),
        trial(&rigs[1], "fail", "Input/output error"),
        trial(&rigs[2], "hang", "the disk has not answered"),
        trial(&rigs[3], "hang", "the disk has not answered"),
    );
}

#[tokio::test]
async fn a_journal_that_hangs_shows_no_move_and_stops_play_until_it_works() {
    let (first, second) = (Disk::create(), Disk::create());
    let (free, pinned) = (first.serve(&[]), second.serve_from(on_one_core(second.command()), &[]));
    tokio::join!(hang_the_journal(&first, free), hang_the_journal(&second, pinned));
}

async fn hang_the_journal(disk: &Disk, mut server: Server) {
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    disk.begin("hang", &[Disk::JOURNAL]);
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 1})).await, "unavailable");
    server.wait_for_health(503).await;
    assert!(server.log().contains("the disk has not answered"));
    let states = table.guest.drain().await;
    assert!(states.iter().all(|state| state["moves"] == "44"), "{states:?}");
    disk.end("hang", &[Disk::JOURNAL]);
    server.wait_for_health(200).await;
    eventually("the move that landed late is shown", async || {
        moves_in(&server, &table.room).await == "441"
    })
    .await;

    // It stops when it is told to, even while a write hangs.
    table.host.until(|state| state["moves"] == "441").await;
    table.play("2").await;
    disk.begin("hang", &[Disk::JOURNAL]);
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 1})).await, "unavailable");
    server.signal("TERM");
    assert!(server.wait_for_exit().success());
}

#[tokio::test]
async fn what_a_failed_sync_dropped_is_written_again_before_play_goes_on() {
    let disk = Disk::create();
    let mut server = disk.serve(&["--sync", "second"]);
    // With no checkpoint to copy them, the moves can last only in the log.
    let reader = reader(&disk.path(Disk::MAIN));
    let table = fail_a_sync(&disk, &server).await;
    disk.end("fail", BOTH);
    server.wait_for_health(200).await;
    drop(reader);
    disk.cut_power(&mut server);
    assert_eq!(moves_in(&disk.serve(&[]), &table.room).await, "4455");
}

#[tokio::test]
async fn what_a_half_done_checkpoint_lost_is_written_again_too() {
    let disk = Disk::create();
    let (mut server, main) = (disk.serve(&[]), disk.path(Disk::MAIN));
    let before = reader(&main);
    let room = server.enter(json!({"type": "create", "name": "Checkpointed"})).await.room();
    let count = |row: &rusqlite::Row| row.get::<_, i64>(0);
    let is_folded =
        async || reader(&main).query_row("SELECT count(*) FROM rooms", [], count) == Ok(1);
    eventually("the room is in the log", is_folded).await;
    let after = reader(&main);
    // A later commit keeps the checkpoint from being complete, and so from syncing.
    Connection::open(&main).unwrap().execute_batch("CREATE TABLE later (x)").unwrap();
    drop(before);
    // To close it would drop the locks of `after`.
    let mut file = File::open(&main).unwrap();
    eventually("the room is in the main file", async || {
        file.rewind().unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).contains("Checkpointed")
    })
    .await;
    disk.begin("fail", &[Disk::MAIN]);
    drop(after);
    server.wait_for_health(503).await;
    disk.end("fail", &[Disk::MAIN]);
    server.wait_for_health(200).await;
    disk.cut_power(&mut server);
    assert_eq!(moves_in(&disk.serve(&[]), &room).await, "");
}

#[tokio::test]
async fn a_move_whose_sync_fails_is_not_shown_and_takes_no_later_move_with_it() {
    let disk = Disk::create();
    let mut server = disk.serve(&[]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    disk.begin("fail", &[Disk::JOURNAL]);
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 1})).await, "unavailable");
    assert_stops(&server, &mut table, "cannot write the journal: Input/output error").await;
    disk.end("fail", &[Disk::JOURNAL]);
    server.wait_for_health(200).await;
    table.play("55").await;
    disk.cut_power(&mut server);
    assert_eq!(moves_in(&disk.serve(&[]), &table.room).await, "4455");
}

#[tokio::test]
async fn a_journal_that_is_deleted_is_made_again() {
    let mut server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    let files =
        ["store.db-moves-a", "store.db-moves-b"].map(|it| server.store_path().with_file_name(it));
    files.iter().for_each(|file| fs::remove_file(file).unwrap());
    eventually("both files are back", async || files.iter().all(|file| file.exists())).await;
    table.play("5").await;
    server.restart();
    assert_eq!(moves_in(&server, &table.room).await, "445");
}

#[test]
fn a_store_that_is_deleted_replaced_or_cut_short_stops_play() {
    let (gone, overwritten) = ("was deleted, moved or replaced", "was cut short or overwritten");
    // Each with the cause in the log, and the file that still has every move.
    let cases = [
        ("rm store.db", gone, Some("store.db-rescued")),
        ("rm store.db-wal", gone, Some("store.db")),
        ("mv older.db store.db", gone, Some("store.db-rescued")),
        ("rm -r \"$PWD\"", gone, None),
        ("truncate -s 0 store.db", overwritten, None),
        ("truncate -s 2048 store.db", overwritten, None),
        ("dd if=older.db of=store.db conv=notrunc status=none", overwritten, None),
        ("truncate -s 0 store.db-wal", "store.db-wal has lost", None),
        ("truncate -s 100 store.db-wal", "store.db-wal has lost", None),
    ];
    // Starting and stopping a server blocks, so each case has a thread.
    std::thread::scope(|scope| {
        for (damage, cause, survivor) in cases {
            scope.spawn(move || damage_a_store(damage, cause, survivor));
        }
    });
}

#[tokio::main(flavor = "current_thread")]
async fn damage_a_store(damage: &str, cause: &str, survivor: Option<&str>) {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("data");
    let serve = |name| Server::start(&["--store", folder.join(name).to_str().unwrap()]);
    let mut earlier = serve("store.db");
    earlier.signal("TERM");
    earlier.wait_for_exit();
    fs::copy(folder.join("store.db"), folder.join("older.db")).unwrap();

    let mut server = serve("store.db");
    // A log whose every page is in the main file has nothing to lose.
    let reader = damage.ends_with("-wal").then(|| reader(&folder.join("store.db")));
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    let mut shell = Command::new("sh");
    assert!(shell.args(["-c", damage]).current_dir(&folder).status().unwrap().success());
    assert_stops(&server, &mut table, cause).await;
    let room = table.room.clone();
    drop((reader, table));
    server.signal("TERM");
    server.wait_for_exit();
    if let Some(name) = survivor {
        assert_eq!(moves_in(&serve(name), &room).await, "44", "{damage}");
    }
}

#[tokio::test]
async fn a_store_that_is_put_back_serves_again() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    let (store, aside) = (server.store_path(), server.store_path().with_file_name("aside"));
    fs::rename(&store, &aside).unwrap();
    assert_stops(&server, &mut table, "put it back").await;
    fs::rename(&aside, &store).unwrap();
    server.wait_for_health(200).await;
    assert_eq!(table.play("5").await["moves"], "445");
}

#[tokio::test]
async fn another_programs_checkpoint_or_vacuum_is_no_trouble() {
    let server = Server::start(&[]);
    let (mut table, other) = (server.table(json!({})).await, server.open_store());
    for (statements, column) in [
        ("CREATE TABLE big AS SELECT zeroblob(200000); PRAGMA wal_checkpoint(TRUNCATE)", "1"),
        ("DROP TABLE big; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)", "2"),
    ] {
        other.execute_batch(statements).unwrap();
        table.play(column).await;
        eventually("the server has made a checkpoint", async || {
            let is_copied =
                |row: &rusqlite::Row| Ok(row.get::<_, i64>(1)? == row.get::<_, i64>(2)?);
            other.query_row("PRAGMA wal_checkpoint(NOOP)", [], is_copied).unwrap()
        })
        .await;
    }
    assert_eq!(table.play("3").await["moves"], "123");
}

#[tokio::test]
async fn a_backup_that_was_interrupted_does_not_block_the_next() {
    let (server, disk) = (Server::start(&[]), Disk::create());
    let table = server.table(json!({})).await;
    let folder = tempfile::tempdir().unwrap();
    let (store, copy) = (server.store_path(), folder.path().join("copy.db"));
    let arguments = ["backup", copy.to_str().unwrap(), "--store", store.to_str().unwrap()];

    disk.begin("hang", &["other"]);
    let mut first = disk.command().args(arguments).spawn().unwrap();
    eventually("it has begun", async || folder.path().join("copy.db.partial").exists()).await;
    let second = run(&arguments);
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("another backup"), "{second:?}");

    assert!(run(&arguments).status.success());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(moves_in(&Server::start(&["--store", arguments[1]]), &table.room).await, "");
}
