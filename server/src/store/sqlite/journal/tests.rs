//! What a process leaves at each step of the journal's life, and what the next one makes of it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use connect4_protocol::RoomCode;
use jiff::Timestamp;
use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::domain::room::Access;
use crate::domain::room::tests::Bench;
use crate::domain::seal::seal;
use crate::domain::time::ServiceTime;
use crate::metrics::Metrics;
use crate::store::sqlite::Sqlite;
use crate::store::sqlite::change::{Chat, Row};
use crate::store::sqlite::codes::key;
use crate::store::sqlite::file::unless_missing;
use crate::store::sqlite::keeper::Keeper;
use crate::store::sqlite::owned::OwnedFile;
use crate::store::{GameRow, HealthStore, Queries, RoomRow, RoomStore, Write};

const FILES: [&str; 4] = ["store.db", "store.db-wal", "store.db-moves-a", "store.db-moves-b"];

/// A store that folds only when it is told to.
struct Rig {
    folder: TempDir,
    store: Sqlite,
    keeper: Arc<Keeper>,
}

impl Rig {
    /// Its one room is at version 1.
    async fn start() -> Self {
        let (folder, metrics) = (tempfile::tempdir().unwrap(), Metrics::new().commits);
        let path = folder.path().join(FILES[0]);
        let store = Sqlite::open(&path, SyncMode::Always, metrics, &Supervisor::default()).unwrap();
        let keeper = store.keeper.clone().unwrap();
        keeper.stop_syncing.notify_one();
        let rig = Self { folder, store, keeper };
        rig.play(1..=1).await;
        rig
    }

    async fn play(&self, versions: std::ops::RangeInclusive<i64>) {
        for version in versions {
            assert_eq!(self.store.commit(write(version)).await.unwrap(), Commit::Stored);
        }
    }

    async fn turn(&self) {
        self.keeper.turns.lock().await.turn(false).await.unwrap();
    }

    async fn tend(&self) {
        self.keeper.turns.lock().await.tend().await;
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What a process that was killed just now would leave.
    fn remains(&self) -> TempDir {
        let copy = tempfile::tempdir().unwrap();
        for name in FILES {
            unless_missing(fs::copy(self.path(name), copy.path().join(name))).unwrap();
        }
        copy
    }
}

fn code() -> RoomCode {
    RoomCode::from_random(1)
}

fn write(version: i64) -> Write {
    let room = Bench::waiting(Access::Private, None).room;
    let row = RoomRow::new(code(), &room, Timestamp::UNIX_EPOCH);
    let mut write = Write::new(row.code, None, &room, Timestamp::UNIX_EPOCH);
    write.room = RoomRow { version, record: format!("version {version}").into(), ..row };
    write
}

fn ending(version: i64) -> Write {
    let (ended_at, record) = (Timestamp::UNIX_EPOCH, "game".into());
    let game =
        GameRow { code: code(), number: 1, ended_at, record, players: [None; 2], host_seat: None };
    Write { game: Some(Box::new(game)), ..write(version) }
}

fn reopen(folder: &TempDir) -> Connection {
    OwnedFile::open(&folder.path().join(FILES[0])).unwrap().connection
}

fn count(connection: &Connection, table: &str) -> i64 {
    connection.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
}

fn recovered(folder: &TempDir) -> i64 {
    let row = reopen(folder).query_row("SELECT version, record FROM rooms", [], |it| it.try_into());
    let (version, record): (i64, Vec<u8>) = row.unwrap();
    assert_eq!(record, write(version).room.record);
    version
}

fn holds(file: &Path, text: &str) -> bool {
    String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text)
}

#[tokio::test]
async fn a_kill_at_any_step_of_a_fold_loses_nothing() {
    let rig = Rig::start().await;
    let mut version = 1;
    // The second round has the files the other way round.
    for step in [0, 1, 2, 3, 0, 1, 2, 3] {
        match step {
            1 => rig.store.writer.run(|_| Ok(())).await.unwrap(),
            2 => rig.store.writer.fold().await.unwrap(),
            3 => rig.turn().await,
            _ => {}
        }
        assert_eq!(recovered(&rig.remains()), version, "step {step}");
        version += 1;
        rig.play(version..=version).await;
        assert!(!rig.keeper.journal.ledger.unfolded().is_empty());
        assert_eq!(recovered(&rig.remains()), version, "step {step}, and a move");
    }
}

#[tokio::test]
async fn a_result_and_a_chat_line_are_replayed_once() {
    let rig = Rig::start().await;
    rig.store.commit(ending(2)).await.unwrap();
    rig.store.commit_chat(code(), 1, "good game".into()).await.unwrap();
    rig.play(3..=3).await;
    let store = reopen(&rig.remains());
    assert_eq!([count(&store, "games"), count(&store, "chats")], [1, 1]);

    // What SQL has deleted since does not come back, although the journal still has it.
    rig.store.purge(code(), Timestamp::MIN, 10).await.unwrap();
    rig.play(4..=4).await;
    let store = reopen(&rig.remains());
    assert_eq!([count(&store, "games"), count(&store, "chats")], [0, 0]);
    assert_eq!(recovered(&rig.remains()), 4);
}

#[tokio::test]
async fn an_earlier_rooms_moves_are_not_replayed_onto_the_next_with_its_code() {
    let rig = Rig::start().await;
    rig.play(2..=5).await;
    rig.store.discard(code(), write(5).room.record).await.unwrap();
    assert_eq!(count(&reopen(&rig.remains()), "rooms"), 0);
    rig.play(1..=1).await;
    rig.store.writer.run(|_| Ok(())).await.unwrap();
    assert_eq!(recovered(&rig.remains()), 1);
}

#[test]
fn a_torn_tail_costs_only_its_own_batch() {
    let line = Change::Chat(Chat { room: 1, said: 1, record: vec![7; 40] });
    let whole = Vec::from_iter((1..=3).flat_map(|number| frame::write(number, &[&line])));
    for length in 0..=whole.len() {
        // A disk can also have made room for bytes that it never got.
        for torn in [&whole[..length], &[&whole[..length], &[0xA5; 64]].concat()] {
            assert_eq!(frame::read(torn, 0).len(), length / (whole.len() / 3), "{length}");
        }
    }
}

#[tokio::test]
async fn batches_after_one_that_is_lost_are_set_apart_and_not_applied() {
    let rig = Rig::start().await;
    rig.play(2..=4).await;
    let remains = rig.remains();
    let (store, file) = (remains.path().join(FILES[0]), remains.path().join(FILES[2]));
    let mut bytes = fs::read(&file).unwrap();
    let place = bytes.windows(9).position(|it| it == b"version 3").unwrap();
    bytes[place] ^= 1;
    fs::write(file, bytes).unwrap();
    let replay = Remains::beside(&store).unwrap().onto(&file::connect(&store).unwrap());
    assert_eq!(replay.unwrap().flaw, Some(Flaw::Gap));
    assert_eq!(recovered(&remains), 2);
    let mut files = fs::read_dir(&remains).unwrap().map(|it| it.unwrap().path());
    assert!(files.any(|it| it.to_string_lossy().contains("-apart-") && holds(&it, "version 4")));
}

#[tokio::test]
async fn batches_of_any_size_are_read_back_and_a_turn_wipes_them() {
    let rig = Rig::start().await;
    let sizes = [1, 4000, 4096, 50, 9000, 300_000, 3, 700_000, 10];
    for (version, size) in (2..).zip(sizes) {
        let mut next = write(version);
        next.room.record = "secret".repeat(size).into_bytes()[..size].into();
        rig.store.commit(next).await.unwrap();
    }
    rig.play(11..=11).await;
    assert_eq!(recovered(&rig.remains()), 11);
    assert!(holds(&rig.path(FILES[2]), "secret"));
    rig.turn().await;
    let wiped = fs::read(rig.path(FILES[2])).unwrap();
    assert!(wiped.len() > 2_000_000 && wiped.iter().all(|&byte| byte == 0));
    // It shrinks again when the rush is over.
    rig.turn().await;
    rig.turn().await;
    assert_eq!(fs::metadata(rig.path(FILES[2])).unwrap().len(), 256 << 10);
}

#[tokio::test]
async fn reads_have_what_is_not_folded_yet() {
    let rig = Rig::start().await;
    let (mut next, time) = (write(2), ServiceTime::from_micros(5));
    next.room.deadline = Some(time);
    rig.store.commit(next.clone()).await.unwrap();
    rig.store.commit_chat(code(), 1, "hello".into()).await.unwrap();
    let room = rig.store.room(code()).await.unwrap().unwrap();
    assert_eq!((room.record, room.said), (next.room.record, 1));
    assert_eq!(rig.store.due(time).await.unwrap(), [(code(), time)]);
    assert_eq!(rig.store.chat(code()).await.unwrap(), Some("hello".into()));
    rig.store.commit(ending(3)).await.unwrap();
    assert_eq!(rig.store.due(time).await.unwrap(), []);
    assert_eq!(rig.store.game(code(), 1).await.unwrap(), Some("game".into()));
}

#[tokio::test]
async fn a_room_is_either_moved_in_or_deleted_but_never_both() {
    let rig = Rig::start().await;
    for round in 0..100 {
        let discard = rig.store.discard(code(), write(1).room.record);
        let (moved, discarded) = tokio::join!(rig.store.commit(write(2)), discard);
        discarded.unwrap();
        let is_there = rig.store.room(code()).await.unwrap().is_some();
        assert_eq!(moved.unwrap() == Commit::Stored, is_there, "{round}");
        rig.store.discard(code(), write(2).room.record).await.unwrap();
        rig.play(1..=1).await;
    }
}

#[tokio::test]
async fn a_move_waits_for_sql_that_is_changing_its_room() {
    let rig = Arc::new(Rig::start().await);
    let (began, has_begun) = tokio::sync::oneshot::channel();
    let (gate, held) = std::sync::mpsc::channel::<()>();
    let writer = rig.store.writer.clone();
    let job = move |_: &_| Ok((began.send(()), held.recv()));
    tokio::spawn(async move { writer.run_on_rooms([code()], job).await });
    has_begun.await.unwrap();
    let verdict = rig.keeper.journal.batches.submit(write(2).into()).await.unwrap();
    assert!(matches!(verdict, Verdict::Held(_)));
    let (stored, ()) = tokio::join!(biased; rig.store.commit(write(2)), async { drop(gate) });
    assert_eq!(stored.unwrap(), Commit::Stored);
}

#[tokio::test]
async fn a_room_that_has_expired_takes_no_move() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    assert_eq!(rig.store.expire_rooms(Timestamp::MAX).await.unwrap(), 0);
    assert_eq!(rig.store.commit(write(3)).await.unwrap(), Commit::Conflict);
}

#[tokio::test]
async fn a_room_that_was_forgotten_plays_on() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    rig.store.writer.fold().await.unwrap();
    rig.keeper.journal.ledger.forget_up_to(u64::MAX);
    assert_eq!(rig.store.commit(write(2)).await.unwrap(), Commit::Conflict);
    rig.play(3..=3).await;
}

#[tokio::test]
async fn a_file_that_is_deleted_is_made_again() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    FILES[2..].iter().for_each(|name| fs::remove_file(rig.path(name)).unwrap());
    rig.tend().await;
    rig.play(3..=3).await;
    assert_eq!(recovered(&rig.remains()), 3);
    assert!(FILES[2..].iter().all(|name| rig.path(name).exists()));
}

#[tokio::test]
async fn a_damaged_page_keeps_no_other_rooms_moves_out() {
    let rig = Rig::start().await;
    // Each of these rooms fills most of a page.
    let large = |number: u64, version| {
        let (mut write, code) = (write(version), RoomCode::from_random(number));
        let record = format!("<room {number}>").repeat(90).into();
        write.room = RoomRow { code, record, ..write.room };
        write
    };
    for number in 2..10 {
        rig.store.commit(large(number, 1)).await.unwrap();
    }
    rig.store.writer.fold().await.unwrap();
    let checkpoint =
        |it: &Connection| it.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
    rig.store.writer.worker.query(checkpoint).await.unwrap();
    for number in 2..10 {
        rig.store.commit(large(number, 2)).await.unwrap();
    }
    let remains = rig.remains();
    let path = remains.path().join(FILES[0]);
    let mut bytes = fs::read(&path).unwrap();
    let holds_room_5 =
        |page: &&mut [u8]| String::from_utf8_lossy(page).contains("<room 5><room 5>");
    bytes.chunks_mut(1024).filter(holds_room_5).for_each(|page| page.fill(0xA5));
    fs::write(&path, bytes).unwrap();

    let connection = reopen(&remains);
    for number in 2..10 {
        let code = key(RoomCode::from_random(number));
        let sql = "SELECT version FROM rooms WHERE code = ?";
        let version: Option<i64> = connection.query_row(sql, [code], |row| row.get(0)).ok();
        assert_eq!(version, (number != 5).then_some(2), "{number}");
    }
}

#[tokio::test]
async fn play_and_the_heartbeat_stop_while_moves_cannot_be_folded() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    rig.store.faults.set_down(true).await;
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(60)).await;
    tokio::time::resume();
    rig.tend().await;
    rig.store.faults.set_down(false).await;
    assert!(rig.store.advance_clock(Duration::ZERO).await.is_err());
    assert!(rig.store.commit(write(3)).await.is_err());
    assert_eq!(recovered(&rig.remains()), 2);
    rig.tend().await;
    rig.store.advance_clock(Duration::ZERO).await.unwrap();
    rig.play(3..=3).await;
    assert_eq!(recovered(&rig.remains()), 3);
}

#[tokio::test]
async fn a_store_that_was_closed_has_no_journal_and_takes_nothing() {
    let rig = Rig::start().await;
    rig.play(2..=3).await;
    rig.store.close().await.unwrap();
    assert!(rig.store.commit(write(4)).await.is_err());
    assert!(FILES[2..].iter().all(|name| !rig.path(name).exists()));
    assert_eq!(fs::metadata(rig.path(FILES[1])).unwrap().len(), 0);
    assert_eq!(ledger::progress(&reopen(&rig.remains())), Ok(None));
    assert_eq!(recovered(&rig.remains()), 3);
}

#[tokio::test]
async fn a_row_of_schema_2_counts_only_on_the_version_before() {
    let rig = Rig::start().await;
    let file = [2, 4].map(|version| {
        let Change::Move(row) = write(version).into() else { panic!("it is a move") };
        let sealed = seal(1, &row);
        [&(sealed.len() as u32).to_le_bytes(), &sealed[..]].concat()
    });
    let rows: Vec<Row> = schema_2::read(&file.concat());
    let remains = rig.remains();
    schema_2::replay(&reopen(&remains), rows.iter().rev().collect()).unwrap();
    assert_eq!((rows.len(), recovered(&remains)), (2, 2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_bytes_harm_the_batches_before_them(bytes: Vec<u8>) {
        fuzz::fuzz_journal(&bytes);
    }
}
