//! What a process leaves at each step of the journal's life, and what the next one makes of it.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::domain::room::Access;
use crate::domain::room::tests::Bench;
use crate::domain::seal::seal;
use crate::metrics::Metrics;
use crate::store::sqlite::{FileError, OwnedFile, Sqlite, SyncMode, back_up, key};
use crate::store::{HealthStore, RoomStore, Write};

const FILES: [&str; 4] = ["store.db", "store.db-wal", "store.db-moves-a", "store.db-moves-b"];

/// A store that folds only when it is told to.
struct Rig {
    folder: TempDir,
    store: Sqlite,
    journal: Arc<Journal>,
}

impl Rig {
    /// Its one room is at version 1.
    async fn start() -> Self {
        let (folder, metrics) = (tempfile::tempdir().unwrap(), Metrics::new().commits);
        let path = folder.path().join(FILES[0]);
        let store = Sqlite::open(&path, SyncMode::Second, metrics, &Supervisor::default()).unwrap();
        store.file.as_ref().unwrap().stop_syncing.notify_one();
        let rig = Self { journal: store.journal.clone().unwrap(), folder, store };
        rig.play(1..=1).await;
        rig.journal.recent.lock().open_until = Some(Instant::now() + Duration::from_secs(3600));
        rig
    }

    async fn play(&self, versions: std::ops::RangeInclusive<i64>) {
        for version in versions {
            assert_eq!(self.store.commit(write(version)).await.unwrap(), Commit::Stored);
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What a process that was killed just now would leave.
    fn remains(&self) -> TempDir {
        let copy = tempfile::tempdir().unwrap();
        for name in FILES {
            files::unless_missing(fs::copy(self.path(name), copy.path().join(name))).unwrap();
        }
        copy
    }
}

fn write(version: i64) -> Write {
    let room = Bench::waiting(Access::Private, None).room;
    let row = RoomRow::new(RoomCode::from_random(1), &room, Timestamp::MAX);
    let mut write = Write::new(row.code, None, &room, Timestamp::UNIX_EPOCH);
    write.room = RoomRow { version, record: format!("version {version}").into(), ..row };
    write
}

fn version_in(connection: &Connection) -> i64 {
    let row = connection.query_row("SELECT version, record FROM rooms", [], |row| row.try_into());
    let (version, record): (i64, Vec<u8>) = row.unwrap();
    assert_eq!(record, write(version).room.record);
    version
}

fn recovered(folder: &TempDir) -> i64 {
    let version = version_in(&OwnedFile::open(&folder.path().join(FILES[0])).unwrap().connection);
    assert!(FILES[2..].iter().all(|name| !folder.path().join(name).exists()));
    version
}

#[tokio::test]
async fn a_kill_at_any_step_of_a_fold_loses_nothing() {
    let rig = Rig::start().await;
    let in_sqlite = async || rig.store.writer.run(|it| Ok(version_in(it))).await.unwrap();
    let mut version = 1;
    // The second round has the files the other way round.
    for _ in 0..2 {
        for step in 0..4 {
            match step {
                1 => rig.journal.files.run(Files::begin_fold).await.unwrap(),
                2 => rig.journal.fold().await.unwrap(),
                3 => rig.journal.files.run(Files::end_fold).await.unwrap().unwrap(),
                _ => {}
            }
            assert_eq!(recovered(&rig.remains()), version, "step {step}");
            version += 1;
            rig.play(version..=version).await;
            assert!(in_sqlite().await < version, "the move went past the journal");
            assert_eq!(recovered(&rig.remains()), version, "step {step}, and a move");
        }
    }
}

#[tokio::test]
async fn a_torn_tail_costs_only_its_own_entry() {
    let rig = Rig::start().await;
    rig.play(2..=4).await;
    let whole = fs::read(rig.path(FILES[2])).unwrap();
    let entry_bytes = whole.len() / 3;
    for length in 0..=whole.len() {
        // A disk can also have made room for bytes that it never got.
        for torn in [&whole[..length], &[&whole[..length], &[0xA5; 64]].concat()] {
            assert_eq!(entry::read(torn).unwrap().len(), length / entry_bytes, "{length}");
        }
    }
    let remains = rig.remains();
    fs::write(remains.path().join(FILES[2]), &whole[..whole.len() - 1]).unwrap();
    assert_eq!(recovered(&remains), 3);
}

#[tokio::test]
async fn entries_after_a_commit_that_a_power_failure_took_do_not_count() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    let before = rig.remains();
    // As at the end of a game, this version goes to SQLite, and the next to the journal again.
    assert_eq!(rig.store.commits.submit(write(3)).await.unwrap(), Commit::Stored);
    rig.play(4..=4).await;
    assert_eq!(recovered(&rig.remains()), 4);
    fs::copy(rig.path(FILES[2]), before.path().join(FILES[2])).unwrap();
    assert_eq!(recovered(&before), 2);
}

#[tokio::test]
async fn reads_and_backups_have_the_moves_that_are_not_folded_yet() {
    let rig = Rig::start().await;
    let (mut next, time) = (write(2), ServiceTime::from_micros(5));
    next.room.deadline = Some(time);
    rig.store.commit(next.clone()).await.unwrap();
    assert_eq!(rig.store.room(next.room.code).await.unwrap().unwrap().record, next.room.record);
    assert_eq!(rig.store.due(time).await.unwrap(), [(next.room.code, time)]);
    back_up(&rig.path(FILES[0]), &rig.path("copy.db")).unwrap();
    assert_eq!(version_in(&Connection::open(rig.path("copy.db")).unwrap()), 2);
}

#[tokio::test]
async fn the_journal_and_sqlite_never_both_take_a_version() {
    let rig = Rig::start().await;
    for version in 2..200 {
        let (one, other) = tokio::join!(
            rig.store.commit(write(version)),
            rig.store.commits.submit(write(version))
        );
        assert_ne!(one.unwrap(), other.unwrap(), "{version}");
    }
}

#[tokio::test]
async fn a_room_that_has_expired_takes_no_move() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    assert_eq!(rig.store.expire_rooms(Timestamp::MAX).await.unwrap(), 0);
    assert_eq!(rig.store.commit(write(3)).await.unwrap(), Commit::Conflict);
}

#[tokio::test]
async fn sqlite_takes_the_moves_that_the_journal_cannot() {
    let rig = Rig::start().await;
    fs::create_dir(rig.path(FILES[2])).unwrap();
    rig.play(2..=3).await;
    fs::remove_dir(rig.path(FILES[2])).unwrap();
    assert_eq!(recovered(&rig.remains()), 3);
}

#[tokio::test]
async fn a_file_that_turns_up_again_is_cleared_away() {
    let rig = Rig::start().await;
    fs::write(rig.path(FILES[2]), "folded long ago").unwrap();
    rig.journal.empty().await.unwrap();
    rig.play(2..=2).await;
    assert_eq!(entry::read(&fs::read(rig.path(FILES[2])).unwrap()).unwrap().len(), 1);
}

#[tokio::test]
async fn a_lease_does_not_outweigh_a_refusal() {
    let rig = Rig::start().await;
    rig.store.close().await.unwrap();
    rig.journal.renew_lease();
    assert!(rig.store.commit(write(2)).await.is_err());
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
    let checkpoint =
        |it: &Connection| it.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
    rig.store.writer.run(checkpoint).await.unwrap();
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

    let connection = OwnedFile::open(&path).unwrap().connection;
    for number in 2..10 {
        let code = key(RoomCode::from_random(number));
        let sql = "SELECT version FROM rooms WHERE code = ?";
        let version: Option<i64> = connection.query_row(sql, [code], |row| row.get(0)).ok();
        assert_eq!(version, (number != 5).then_some(2), "{number}");
    }
}

#[tokio::test]
async fn the_heartbeat_fails_while_moves_cannot_be_folded() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    let run = async |sql| rig.store.writer.run(move |it| it.execute_batch(sql)).await.unwrap();
    run("CREATE TRIGGER full BEFORE UPDATE ON rooms BEGIN SELECT raise(FAIL, 'full'); END").await;
    assert!(rig.journal.empty().await.is_err());
    assert!(rig.store.advance_clock(Duration::ZERO).await.is_err());
    run("DROP TRIGGER full").await;
    assert_eq!(recovered(&rig.remains()), 2);
    rig.store.advance_clock(Duration::ZERO).await.unwrap();
}

#[tokio::test]
async fn a_store_that_was_closed_has_no_journal() {
    let rig = Rig::start().await;
    rig.play(2..=2).await;
    rig.journal.files.run(Files::begin_fold).await.unwrap();
    rig.play(3..=3).await;
    rig.store.close().await.unwrap();
    assert!(FILES[2..].iter().all(|name| !rig.path(name).exists()));
    assert_eq!(recovered(&rig.remains()), 3);
}

#[tokio::test]
async fn a_journal_of_a_newer_release_is_refused_and_kept() {
    let remains = Rig::start().await.remains();
    let (path, sealed) = (remains.path().join(FILES[2]), seal(2, &()));
    fs::write(&path, [&(sealed.len() as u32).to_le_bytes(), &sealed[..]].concat()).unwrap();
    let outcome = OwnedFile::open(&remains.path().join(FILES[0]));
    assert!(matches!(outcome, Err(FileError::Journal(_))) && path.exists());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_bytes_harm_the_entries_before_them(bytes: Vec<u8>) {
        entry::fuzz_journal(&bytes);
    }
}
